"""Checking a results folder: `verify` recomputes it, and `reproduce` runs its bots again."""
