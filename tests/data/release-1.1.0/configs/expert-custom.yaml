seed: the-second-release-expert-custom
ruleset: house-rules.yaml
deals: 1
compress: true
report: false
bots: [expert, greedy, random]
