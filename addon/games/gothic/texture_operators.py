"""Looking at the other textures of a Gothic material's set. None of this is an edit of its file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import Material, Operator

from ....core.context import Context
from ....core.errors import FormatError
from ....core.gothic import GAME
from ....core.gothic.compiled_properties import TEXTURE_FPS
from ....core.gothic.texture_names import FRAME, channels, game_name, set_member
from ....core.text import code_page
from ...blender.linked import is_local
from ...blender.transaction import Transaction
from ...build import flipbook
from ...build.flipbook import texture_node
from ...build.images import Images
from ...stored.images import is_repainted, name_in_file, stand_for
from ...stored.preferences import code_page_of, data_folders
from ...stored.source import Source
from ...ui.operators.base import ReportsErrors
from ...ui.operators.materials import active_material


def shown_path(node: Any) -> str:
    """The member of the set that is on show."""
    return bpy.path.abspath(node.image.filepath_raw, library=node.image.library) or node.image.name


def _exported_name(node: Any) -> str:
    return name_in_file(node.image) or game_name(shown_path(node))


@contextmanager
def _images(material: Material) -> Iterator[Images]:
    """Looks where the import did, and then beside the image."""
    record, shown = material.oldbones.source, Path(shown_path(texture_node(material)))
    folders = [*data_folders(GAME), *([shown.parent] if shown.is_file() else [])]
    context = Context(Source(record).path if record else shown, data_folders=folders)
    page = Source(record).encoding if record else code_page_of(GAME)
    with code_page.using(page), Transaction() as transaction:
        yield Images(GAME, context, transaction)


def _members(name: str, letter: str, images: Images) -> list[str]:
    from ....core.gothic.textures import members  # Enabling the add-on loads no codec.

    found = members(name, letter, images.context)
    if not found:
        raise FormatError(
            f'"{set_member(name, letter, 0)}" was not found, and a set starts with it. '
            "Choose Gothic's Game Folder in the preferences"
        )
    return found


def step_texture(material: Material, letter: str, step: int) -> None:
    """Show the next or an earlier texture of one channel, going round at the ends."""
    node = texture_node(material)
    name = shown_path(node)
    if letter not in channels(name):
        raise FormatError(f'"{game_name(name)}" has no _{letter} with a number in its name')
    with _images(material) as images:
        members = _members(name, letter, images)
        image = images.get(members[(channels(name)[letter] + step) % len(members)])
    was_playing = flipbook.is_playing(node)
    flipbook.stop(node)
    stand_for(image, _exported_name(node))
    old, node.image = node.image, image
    if not old.users and not is_repainted(old):
        bpy.data.images.remove(old)
    if was_playing and letter != FRAME:
        play_texture(material)


def play_texture(material: Material) -> None:
    node = texture_node(material)
    flipbook.stop(node)
    own = {TEXTURE_FPS.key: getattr(material.oldbones, TEXTURE_FPS.key)}
    from ....core.gothic.textures import frame_rate

    rate = frame_rate(own)
    with _images(material) as images:
        frames = _members(shown_path(node), FRAME, images)
        flipbook.play(node, frames, rate, _exported_name(node), images)


class _OnTexture(ReportsErrors):
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        node = texture_node(material := active_material(context))
        return node is not None and is_local(material) and bool(channels(shown_path(node)))


class StepTexture(_OnTexture, Operator):
    """Show another texture of this one's set. The file goes on naming its own"""

    bl_idname = "oldbones.gothic_step_texture"
    bl_label = "Switch Texture"
    __annotations__ = {
        "channel": StringProperty(name="Channel", default="V"),
        "step": IntProperty(name="Step", default=1),
    }

    def run(self: Any, context: Any) -> None:
        step_texture(active_material(context), self.channel, self.step)


class PlayTexture(_OnTexture, Operator):
    """Let the frames _A0, _A1 and so on follow the timeline, or stop them"""

    bl_idname = "oldbones.gothic_play_texture"
    bl_label = "Play Frames"

    def run(self, context: Any) -> None:
        material = active_material(context)
        node = texture_node(material)
        if flipbook.is_playing(node):
            flipbook.stop(node)
        else:
            play_texture(material)


CLASSES = (StepTexture, PlayTexture)
