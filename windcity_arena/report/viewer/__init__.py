"""The page that replays one game."""
