"""The code of each of GTA III's formats."""

from ..game.roles import GameCode, ModelRole
from ..scene.material import DRAWING_SETTINGS, TextureSlot
from . import textures
from .adapter import a3d as a3d_adapter
from .adapter import col as col_adapter
from .adapter import dff as dff_adapter
from .adapter import ide as ide_adapter
from .adapter import ipl as ipl_adapter
from .adapter import txd as txd_adapter
from .checks import a3d as a3d_checks
from .checks import col as col_checks
from .checks import dff as dff_checks
from .checks import ide as ide_checks
from .checks import ipl as ipl_checks
from .checks import txd as txd_checks
from .codecs import a3d, col, dff, ide, ipl, txd
from .codecs.txd_pixels import image_files
from .differences import of_dictionaries, of_models
from .merging import col as col_merging
from .merging import ide as ide_merging
from .merging import ipl as ipl_merging
from .merging import txd as txd_merging

_SLOTS = {"base": TextureSlot()}

CODE = GameCode(
    {
        ".a3d": ModelRole(a3d, a3d_adapter, a3d_checks, is_text=True, lacks=DRAWING_SETTINGS),
        ".ide": ModelRole(ide, ide_adapter, ide_checks, is_text=True, merge=ide_merging.merge),
        ".ipl": ModelRole(
            ipl,
            ipl_adapter,
            ipl_checks,
            is_text=True,
            merge=ipl_merging.merge,
            lacks=DRAWING_SETTINGS,
        ),
        ".col": ModelRole(col, col_adapter, col_checks, merge=col_merging.merge),
        ".dff": ModelRole(
            dff,
            dff_adapter,
            dff_checks,
            texture_slots=_SLOTS,
            lacks=DRAWING_SETTINGS,
            differences=of_models,
        ),
        ".txd": ModelRole(
            txd,
            txd_adapter,
            txd_checks,
            lacks=DRAWING_SETTINGS,
            merge=txd_merging.merge,
            differences=of_dictionaries,
            image_files=image_files,
        ),
    },
    find_texture=textures.find,
)
