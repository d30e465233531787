"""Statistics on plain arrays: the rating fit, intervals and sequential tests. It knows no file or game."""
