"""The code of each of Painkiller's formats."""

from ..game.roles import AnimationRole, GameCode, ModelRole
from ..scene.material import DRAWING_SETTINGS
from . import texture_targets, textures
from .adapter import ani as ani_adapter
from .adapter import dat as dat_adapter
from .adapter import mpk as mpk_adapter
from .adapter import pkmdl as pkmdl_adapter
from .checks import ani as ani_checks
from .checks import dat as dat_checks
from .checks import mpk as mpk_checks
from .checks import pkmdl as pkmdl_checks
from .codecs import ani, dat, mpk, pkmdl

CODE = GameCode(
    {
        ".pkmdl": ModelRole(
            pkmdl,
            pkmdl_adapter,
            pkmdl_checks,
            texture_slots=texture_targets.MODEL_SLOTS,
            lacks=(*DRAWING_SETTINGS, "opacity"),
            animation_files=pkmdl_adapter.animation_files,
            animation_path=pkmdl_adapter.animation_path,
        ),
        ".ani": AnimationRole(ani, ani_adapter, ani_checks),
        ".mpk": ModelRole(
            mpk,
            mpk_adapter,
            mpk_checks,
            texture_slots=texture_targets.MPK_SLOTS,
            lacks=("wireframe",),
        ),
        ".dat": ModelRole(
            dat,
            dat_adapter,
            dat_checks,
            texture_slots=texture_targets.DAT_SLOTS,
            lacks=("wireframe",),
        ),
    },
    find_texture=textures.find,
    texture_target=texture_targets.target,
)
