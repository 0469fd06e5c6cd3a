"""The code of each of Gothic's formats."""

from functools import partial
from typing import Any

from ..game.protocols import Adapter, Checks, Codec, D
from ..game.roles import AnimationRole, GameCode, ModelRole, Role
from ..scene.material import DRAWING_SETTINGS
from . import texture_targets, textures
from .adapter import asc as asc_adapter
from .adapter import man as man_adapter
from .adapter import mdh as mdh_adapter
from .adapter import mdl as mdl_adapter
from .adapter import mdm as mdm_adapter
from .adapter import mds as mds_adapter
from .adapter import mmb as mmb_adapter
from .adapter import mms as mms_adapter
from .adapter import mrm as mrm_adapter
from .adapter import msh as msh_adapter
from .adapter import tex as tex_adapter
from .adapter import three_ds as three_ds_adapter
from .adapter import zen as zen_adapter
from .adapter.compiled.hierarchy import animation_files
from .adapter.man.paths import animation_path, borrowed_animation_path
from .checks import asc as asc_checks
from .checks import man as man_checks
from .checks import mdh as mdh_checks
from .checks import mdl as mdl_checks
from .checks import mdm as mdm_checks
from .checks import mds as mds_checks
from .checks import mmb as mmb_checks
from .checks import mms as mms_checks
from .checks import mrm as mrm_checks
from .checks import msh as msh_checks
from .checks import tex as tex_checks
from .checks import three_ds as three_ds_checks
from .checks import zen as zen_checks
from .codecs import asc, man, mdh, mdl, mdm, mds, mmb, mms, mrm, msh, tex, three_ds, zen
from .differences import chunk_differences, zen_differences


def _source(codec: Codec[D], adapter: Adapter[D], checks: Checks[D], **more: Any) -> ModelRole[D]:
    """What a modder gives to the game's compiler."""
    slots = texture_targets.SOURCE_SLOTS
    return ModelRole(codec, adapter, checks, texture_slots=slots, lacks=DRAWING_SETTINGS, **more)


def _compiled(codec: Codec[D], adapter: Adapter[D], checks: Checks[D], **more: Any) -> ModelRole[D]:
    """What the compiler makes of it, and takes edits."""
    slots = texture_targets.COMPILED_SLOTS
    return ModelRole(codec, adapter, checks, texture_slots=slots, lacks=("wireframe",), **more)


_animated_text = partial(_source, is_text=True, animated=True)
_figure = partial(_compiled, faces_plus_y=True, animation_files=animation_files)

CODE = GameCode(
    {
        ".asc": _animated_text(
            asc, asc_adapter, asc_checks, has_morphs=True, animation_path=borrowed_animation_path
        ),
        ".mds": _animated_text(
            mds, mds_adapter, mds_checks, has_text_keys=True, animation_path=borrowed_animation_path
        ),
        ".mms": _animated_text(mms, mms_adapter, mms_checks, has_morphs=True),
        ".3ds": _source(three_ds, three_ds_adapter, three_ds_checks, differences=chunk_differences),
        ".msh": ModelRole(
            msh, msh_adapter, msh_checks, texture_slots=texture_targets.COMPILED_SLOTS
        ),
        ".mrm": _compiled(mrm, mrm_adapter, mrm_checks),
        ".mdh": ModelRole(
            mdh,
            mdh_adapter,
            mdh_checks,
            animation_files=animation_files,
            animation_path=animation_path,
        ),
        ".mdm": _figure(mdm, mdm_adapter, mdm_checks, animation_path=borrowed_animation_path),
        ".mdl": _figure(mdl, mdl_adapter, mdl_checks, animation_path=animation_path),
        ".man": AnimationRole(man, man_adapter, man_checks, faces_plus_y=True),
        ".mmb": _compiled(mmb, mmb_adapter, mmb_checks, animated=True, has_morphs=True),
        ".tex": Role(tex, tex_adapter, tex_checks, to_image_file=tex.to_image_file),
        ".zen": ModelRole(zen, zen_adapter, zen_checks, is_text=True, differences=zen_differences),
    },
    find_texture=textures.find,
    texture_target=texture_targets.target,
    texture_frames=textures.frames,
)
