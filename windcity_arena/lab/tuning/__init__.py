"""Searching a bot's numeric options."""
