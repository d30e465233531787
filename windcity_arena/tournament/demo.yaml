# What `windcity run` plays when it is given no config.
name: Demo
table_size: 3
deals: 3
seed: a-public-seed-for-the-demo
bots:
  - builtin:random
  - builtin:greedy
  - {name: search-quick, bot: "builtin:search", options: {rollouts: 8}}
  - {name: search-deeper, bot: "builtin:search", options: {rollouts: 32}}
