name: Frozen forfeits
seed: the-second-release-forfeits
ruleset: contest
table_size: 2
deals: 1
compress: true
report: false
bots: [random, ../bots/east.py, ../bots/west.py]
