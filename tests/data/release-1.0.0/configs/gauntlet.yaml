name: Frozen gauntlet
seed: the-first-release-gauntlet
format: gauntlet
table_size: 2
deals: 1
report: false
bots: [search, random, ../bots/quitter.py, ../bots/caller]
