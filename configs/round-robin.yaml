# What `make demo` plays: every table of three that these five bots can form.
# Only `bots` is required; docs/organiser/config.md has every key. Paths start at this file.
name: Demo cup
table_size: 3                     # 2 to 5
deals: 5                          # for each table; each is played once in each rotation of the seats
seed: a-public-seed-for-the-demo  # leave it out for a real contest, to get a fresh secret one
bots:
  - greedy                        # built in
  - {name: search-20, bot: search, options: {rollouts: 20}}
  - ../bots/thrifty.py            # a file with the hook `windcity_bots`
  - ../bots/careful.py            # a file with one Bot class
  - ../bots/surveyor              # a folder with a bot.py, its modules and its data
isolation: auto        # these example bots are trusted, so they may also play where there is no sandbox
