seed: the-second-release-expert-contest
ruleset: contest
deals: 1
compress: true
report: false
bots: [expert, greedy]
