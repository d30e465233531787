seed: the-second-release-expert-classic
deals: 1
compress: true
report: false
bots: [expert, greedy]
