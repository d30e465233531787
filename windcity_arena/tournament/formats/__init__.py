"""The built-in tournament formats."""
