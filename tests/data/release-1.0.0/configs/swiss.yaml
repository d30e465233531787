name: Frozen swiss
seed: the-first-release-swiss
format: swiss
table_size: 2
deals: 1
rounds: 3
report: false
bots: [greedy, random, ../bots/thrifty.py, ../bots/careful.py, ../bots/surveyor]
