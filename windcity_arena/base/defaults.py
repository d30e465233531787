"""The defaults, which are the same in a config, a season, an author's commands and the Python API."""

RULESET = "classic"
