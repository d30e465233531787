"""Finds a seat's costliest decisions in one log or many, judging only by what that seat could know."""
