# A season's settings. An edit counts at once, or from the next batch if it changes how games are played.
# A key that is left out has its default. The lines after the name are examples.
name: Wind City season

# opens: 2027-01-10 09:00 Europe/Amsterdam
# closes: 2027-02-01 18:00 Europe/Amsterdam
# table_size: 4                # seats at a table, 2 to 5
# house: [search, mine.py]     # yardsticks that are always on the ladder; the first is rated 1500
# batch: 500                   # about this many games in a batch
# entries_a_day: 10            # uploads for each team in any 24 hours
# challenges: false            # no unranked games, and no "Try" in the editor
# challenge_games_an_hour: 100 # for each team
# ruleset: standard            # or a file; fixed once a game is played
# allow_builtin: [random]      # the built-in bots that an entry may build on
# final: {format: knockout}    # any format or stages of a tournament
# limits: {move: 2s, memory: 1GB}
# isolation: process           # on a machine with no sandbox: bots then run with all your rights
