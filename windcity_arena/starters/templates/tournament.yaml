# `windcity run` plays this tournament. Paths start at this file.
# Other keys, such as `format`, `ruleset`, `table_size`, `deals` and `limits`: docs/organiser/config.md
name: Wind City tournament
bots:
  - ../bots   # every entry in that folder
  - greedy
  - random
