# Two groups, whose best two go on to a seeded knockout. It is one tournament, under one commitment.
name: Cup with a final
deals: 3
stages:
  - {name: Groups, groups: 2, advance: 2}  # advance: from each group
  - {name: Final, format: knockout, deals: 5}
bots:
  - random
  - greedy
  - {name: search-20, bot: search, options: {rollouts: 20}}
  - ../bots/thrifty.py
  - ../bots/careful.py
  - ../bots/surveyor
isolation: auto        # these example bots are trusted, so they may also play where there is no sandbox
