# Finds the winner with few games: round by round, they go to the bots that can still win.
name: Who is best?
format: halving
games: 120             # the budget; about 100 for each bot suits a real field
store: packed          # many logs to a file
bots: [random, greedy, ../bots/thrifty.py, ../bots/careful.py, ../bots/surveyor]
isolation: auto        # these example bots are trusted, so they may also play where there is no sandbox
