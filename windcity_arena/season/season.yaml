# A season's settings. Edits take effect from the next batch, and go into the journal.
name: Wind City season
table_size: 2               # seats at a table, 2 to 5
house: [greedy, search]     # always on the ladder; the first is rated 1500 for good
batch: 200                  # about this many games in a batch
entries_a_day: 5            # uploads for each team in any 24 hours; `season enter` has no limit
ruleset: contest            # or classic, or a file; fixed once a game is played
isolation: auto             # for strangers' bots: sandbox

# closes: 2027-02-01 18:00 Europe/Amsterdam
# final: {format: halving, games: 20000}     # any format or stages of a tournament
# limits: {move: 1s, bank: 10s, startup: 10s, idle: 5s, game_idle: 30s, memory: 512MB}
