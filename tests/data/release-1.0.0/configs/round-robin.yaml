name: Frozen round-robin
seed: the-first-release-round-robin
table_size: 3
deals: 1
bots: [greedy, random, {bot: search, options: {rollouts: 20}}, ../bots/surveyor]
