# What `windcity run` plays when it is given no config.
name: Demo
table_size: 3
deals: 3
seed: a-public-seed-for-the-demo
bots:
  - random
  - greedy
  - {name: search-quick, bot: search, options: {rollouts: 8}}
  - {name: search-deeper, bot: search, options: {rollouts: 32}}
