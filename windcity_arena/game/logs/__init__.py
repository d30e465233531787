"""A game's log: writing it, reading it, refereeing it again, and telling what happened in it."""
