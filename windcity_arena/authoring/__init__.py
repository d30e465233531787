"""From an empty folder to an entry: setting up, checking, debugging and submitting a bot."""
