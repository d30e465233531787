"""The database's history. A released migration never changes."""
