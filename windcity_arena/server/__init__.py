"""The contest server: accounts, uploads, pages and an HTTP API around a season, which holds every rule."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .address import is_loopback, parse_address
    from .backup import back_up
    from .carrying_over import carry_accounts
    from .folders import Folders
    from .invitations import invite
    from .serving import Options, Started, serve
    from .team_list import invited_teams
else:
    __getattr__, __dir__ = lazy_face(__name__)
