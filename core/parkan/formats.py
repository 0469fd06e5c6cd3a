"""The code of each of Parkan's formats."""

from ..game.roles import GameCode, SlotsRole
from . import textures
from .adapter import nres as nres_adapter
from .adapter import wear as wear_adapter
from .checks import nres as nres_checks
from .checks import wear as wear_checks
from .codecs import nres, wear
from .library import describe_archive, describe_table

CODE = GameCode(
    {
        ".wea": SlotsRole(wear, wear_adapter, wear_checks, is_text=True, describe=describe_table),
        ".lib": SlotsRole(
            nres, nres_adapter, nres_checks, describe=describe_archive, merge=nres_adapter.merge
        ),
    },
    find_texture=textures.find,
)
