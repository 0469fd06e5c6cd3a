"""The code of each of Morrowind's formats."""

from ..game.roles import AnimationRole, GameCode, ModelRole
from . import texture_targets, textures
from .adapter import kf as kf_adapter
from .adapter import nif as nif_adapter
from .adapter.creature_files.file_set import animation_path
from .adapter.materials.textures import TEXTURE_SLOTS
from .checks import nif as nif_checks
from .codecs import nif
from .differences import block_changes

CODE = GameCode(
    {
        ".nif": ModelRole(
            nif,
            nif_adapter,
            nif_checks,
            animated=True,
            has_morphs=True,
            has_text_keys=True,
            takes_parts=True,
            moves_materials=True,
            texture_slots=TEXTURE_SLOTS,
            faces_plus_y=True,
            animation_files=nif_adapter.animation_files,
            animation_path=animation_path,
            differences=block_changes,
        ),
        ".kf": AnimationRole(
            nif,
            kf_adapter,
            nif_checks,
            has_text_keys=True,
            faces_plus_y=True,
            differences=block_changes,
        ),
    },
    find_texture=textures.find,
    texture_target=texture_targets.target,
)
