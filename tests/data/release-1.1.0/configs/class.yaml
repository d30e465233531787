name: Frozen class
seed: the-second-release-class
format: gauntlet
challenger: random
ruleset: house-rules.yaml
table_size: 2
deals: 1
isolation: auto
compress: true
report: false
bots: [random, ../class/bots, ../bots/deep.c]
