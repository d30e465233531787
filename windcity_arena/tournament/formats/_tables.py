"""Dividing a field into tables."""


def even_sizes(bots: int, table_size: int) -> list[int]:
    """The fewest tables that seat `bots`, differing by at most one seat, the larger first."""
    tables = -(-bots // table_size)
    size, larger = divmod(bots, tables)
    return [size + 1] * larger + [size] * (tables - larger)
