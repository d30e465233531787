"""What runs beside a bot: its base class, the hooks, the plugin loader and its end of the wire."""

from typing import TYPE_CHECKING

from windcity_arena.faces import lazy_face

if TYPE_CHECKING:
    from .answers import NotData, as_data, as_offered, describe_failure
    from .bot import Actions, Bot, create
    from .builtin_watch import BORROWS
    from .bytecode import precompile
    from .hooks import BOT_GROUP, ORGANISER_GROUP, PROJECT, OrganiserHooks, hookimpl
    from .host import Greeting, encode_message, play, serve
    from .import_hooks import after_import
    from .libraries import BUILTIN_MODULE, EXPERT, MODULES, PRELOADABLE
    from .loader import MAX_BOTS_IN_A_PLUGIN, load_bot, load_bots, main_file, plugin_name, preload_plugin
    from .notebooks.cells import MAX_NOTEBOOK
    from .notebooks.reader import read_notebook
    from .notes import MAX_TEXT, as_cells, has_note, take_note
    from .own_modules import FILE_MODULE, OwnModules
    from .profiler import MARK
    from .seeding import OwnGenerators
else:
    __getattr__, __dir__ = lazy_face(__name__)
