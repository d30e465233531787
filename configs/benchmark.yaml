# For grading: each bot plays the same deals against the references, and never meets a classmate.
# The marks are in marks.csv.
name: Assignment
format: benchmark
references: [random, greedy]
deals: 5               # 100 puts a mark within about 0.07
bots: [../bots/thrifty.py, ../bots/careful.py, ../bots/surveyor]
isolation: auto        # these example bots are trusted, so they may also play where there is no sandbox
