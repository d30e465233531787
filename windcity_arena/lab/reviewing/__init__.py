"""Finds a seat's costliest decisions in a log, judging only by what that seat could know."""
