"""Finding, unpacking, naming, storing, building and checking bots."""
