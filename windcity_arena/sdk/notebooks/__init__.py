"""Reads the bot out of a Jupyter notebook, as one Python module."""
