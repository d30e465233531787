"""The contest server: accounts, uploads, pages and an HTTP API around a season, which holds every rule."""
