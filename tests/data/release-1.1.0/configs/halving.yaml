name: Frozen halving
seed: the-second-release-halving
format: halving
games: 16
ruleset: contest
table_size: 2
same_deals: true
store: packed
report: false
bots: [greedy, random, ../bots/picky.py, {name: dice, bot: random}]
