"""Surveyor's own helpers. Another bot may have a `utils` too: the two never meet."""


def features(view, cell):
    """What there is to say about a plot, under the names that `weights.json` uses."""
    board = view.ruleset.board
    inland = cell.row - board.sea_rows
    own = [home for home, house in view.houses.items() if house.owner == view.seat]
    return {
        "on_the_beach": inland == 0,
        "rows_into_its_strip": inland % board.strip_rows,
        # Cards go east and west by even steps, so the stone stops in these columns only by wrapping.
        "odd_columns_from_the_stone": (cell.column - view.stone.column) % 2,
        "own_houses_in_its_row": sum(home.row == cell.row for home in own),
    }


def damage(view, order):
    """The value of the rivals' houses that these moves would wreck, less that of our own."""
    houses = [view.houses[cell] for cell in view.preview(order).lost]
    return sum(
        view.ruleset.house_value.of(house) * (-1 if house.owner == view.seat else 1) for house in houses
    )
