"""A bot's own process: starting it, talking to it and holding it to its limits."""
