"""The code of each of Parkan's formats."""

from ..game.roles import GameCode, LibraryRole, ModelRole, SlotsRole
from ..scene.material import DRAWING_SETTINGS
from . import textures
from .adapter import msh as msh_adapter
from .adapter import nres as nres_adapter
from .adapter import wear as wear_adapter
from .checks import msh as msh_checks
from .checks import nres as nres_checks
from .checks import wear as wear_checks
from .codecs import msh, nres, wear
from .describing import describe_archive, describe_table

CODE = GameCode(
    {
        ".msh": ModelRole(
            msh,
            msh_adapter,
            msh_checks,
            animated=True,
            texture_slots={},
            lacks=(*DRAWING_SETTINGS, "opacity", "colour", "emission"),
        ),
        ".wea": SlotsRole(wear, wear_adapter, wear_checks, is_text=True, describe=describe_table),
        ".lib": LibraryRole(
            nres,
            nres_adapter,
            nres_checks,
            describe=describe_archive,
            merge=nres_adapter.merge,
            entry_to_open=nres_adapter.entry_to_open,
            entry_to_write=nres_adapter.entry_to_write,
            with_files=nres.with_files,
        ),
    },
    find_texture=textures.find,
)
