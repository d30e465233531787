"""Plays one game: seats, clocks, faults, the launcher and the sandbox."""
