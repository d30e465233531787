"""What one seat may know, as its bot sees it. The fields are in `view_fields`."""

from windcity_arena.game.game import View as View
