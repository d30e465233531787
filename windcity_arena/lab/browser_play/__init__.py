"""A person plays a game in the browser: at home with `play --browser`, or on a contest's `/play`."""
