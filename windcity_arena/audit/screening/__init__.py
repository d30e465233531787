"""Screens a field for copies and for collusion. It gives evidence, and never a verdict."""
