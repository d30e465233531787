"""What answers each route. `urls.py` says who may ask."""
