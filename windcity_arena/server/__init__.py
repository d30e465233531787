"""The contest server: accounts, uploads, pages and an HTTP API around a season, which holds every rule."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .accounts import LINK_DAYS, make_link, organiser
    from .address import Address, is_loopback, parse_address
    from .backup import back_up
    from .database import explaining_database_errors, open_database
    from .folders import Folders
    from .invitations import invite_teams
    from .models import Setting
    from .serving import Options, Started, serve
else:
    __getattr__, __dir__ = lazy_face(__name__)
