name: Frozen stages
seed: the-second-release-stages
ruleset: contest
table_size: 2
deals: 1
store: packed
stages:
  - {name: Groups, format: round-robin, groups: 2, advance: 2}
  - {name: Final, format: knockout}
bots: [greedy, random, ../bots/picky.py, ../bots/reader.py, {name: whim, bot: ../bots/picky.py, options: {whim: 0.9}}, {name: dice, bot: random}]
