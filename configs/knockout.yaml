# A cup: the winner of each table goes on, until one bot is left.
name: Knockout cup
format: knockout
compress: true         # gzip the logs
report: false          # leave out the site; `windcity report DIR` can build it later
bots:
  - random
  - greedy
  - {name: search-20, bot: search, options: {rollouts: 20}}
  - ../bots/thrifty.py
  - ../bots/careful.py
  - ../bots/surveyor
isolation: auto        # these example bots are trusted, so they may also play where there is no sandbox
