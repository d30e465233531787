# Play it with `windcity run configs/tournament.yaml`. Paths start at this file.
name: Wind City tournament
format: round-robin   # or swiss, for a large field
ruleset: contest      # or classic, or a file of your own; `play`, `check` and `compare` follow this
table_size: 2         # 2 to 5
deals: 10             # for each table; each deal is played once in each rotation of the seats
same_deals: true      # every table of a round plays the same deals, so luck favours nobody
bots:
  - ../bots           # every entry in that folder
  - greedy
  - random
limits: {move: 1s, bank: 10s, startup: 10s, game_idle: 30s, memory: 512MB}
isolation: auto       # for strangers' bots write `sandbox`, which refuses to run without one
