# For grading: each bot plays the same deals against the references, and never meets a classmate.
# `windcity grade` turns the marks into grades: see docs/organiser/course.md.
name: Assignment
format: benchmark
references: [greedy, expert]
deals: 5               # a real course wants 400 or so
bots: [../bots/thrifty.py, ../bots/careful.py, ../bots/surveyor]
grading:
  scale: {0.25: 0, 0.45: 14, 0.6: 20}   # mark: grade
isolation: auto        # these example bots are trusted, so they may also play where there is no sandbox
