name: Frozen compressed
seed: the-first-release-compressed
table_size: 5
deals: 1
compress: true
report: false
limits: {move: 2s, memory: 256MB}
bots: [greedy, random, ../bots/thrifty.py, ../bots/careful.py, ../bots/surveyor]
