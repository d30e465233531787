# A Swiss: in each round, bots with close scores meet. It ranks a large field in few games.
name: Swiss open
format: swiss
rounds: 4              # default: from the size of the field
deals: 5
bots:
  - random
  - greedy
  - {name: search-20, bot: search, options: {rollouts: 20}}
  - ../bots/thrifty.py
  - ../bots/careful.py
  - ../bots/surveyor
  - ../bots/breeze     # a NumPy policy
limits:
  move: 500ms          # CPU time for a decision
  bank: 5s             # what decisions may take beyond `move`, in a whole game
  memory: 256MB
# There is no seed, so a secret one is drawn, committed to, and revealed in the manifest at the end.
isolation: auto        # these example bots are trusted, so they may also play where there is no sandbox
