"""Kept until `play` imports `gzipped` from `logs`."""

from windcity_arena.results.logs import gzipped

packed = gzipped
