name: Frozen benchmark
seed: the-second-release-benchmark
format: benchmark
references: [random, greedy]
ruleset: contest
deals: 2
store: packed
report: false
bots: [../bots/picky.py, {name: Föhn, bot: ../bots/picky.py, options: {whim: 0.9}}]
