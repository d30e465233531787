name: Frozen knockout
seed: the-first-release-knockout
format: knockout
table_size: 2
deals: 1
report: false
bots: [greedy, random, ../bots/thrifty.py, ../bots/careful.py, ../bots/surveyor]
