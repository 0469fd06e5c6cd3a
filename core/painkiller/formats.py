"""The code of each of Painkiller's formats."""

from ..game.roles import AnimationRole, GameCode, ModelRole
from . import texture_targets, textures
from .adapter import ani as ani_adapter
from .adapter import pkmdl as pkmdl_adapter
from .checks import ani as ani_checks
from .checks import pkmdl as pkmdl_checks
from .codecs import ani, pkmdl

CODE = GameCode(
    {
        ".pkmdl": ModelRole(
            pkmdl,
            pkmdl_adapter,
            pkmdl_checks,
            texture_slots=texture_targets.MODEL_SLOTS,
            animation_files=pkmdl_adapter.animation_files,
            animation_path=pkmdl_adapter.animation_path,
        ),
        ".ani": AnimationRole(ani, ani_adapter, ani_checks),
    },
    find_texture=textures.find,
    texture_target=texture_targets.target,
)
