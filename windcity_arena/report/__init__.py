"""The results site, the replay viewer, and the reporters that write a run's files."""
