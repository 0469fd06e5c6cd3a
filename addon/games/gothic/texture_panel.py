"""What a Gothic texture's name and path mean, and the other textures of its set."""

from typing import Any

from bpy.types import Panel

from ....core.gothic import GAME
from ....core.gothic.texture_names import CHANNEL_LABELS, FRAME, channels, game_name, hints
from ...build import flipbook
from ...ui.sections import PropertiesPanel, game_of
from .texture_operators import PlayTexture, StepTexture, shown_path


class GothicTexturePanel(PropertiesPanel, Panel):
    bl_idname = "OLDBONES_PT_gothic_texture"
    bl_label = "Gothic Texture"
    bl_context = "material"

    @classmethod
    def poll(cls, context: Any) -> bool:
        node = flipbook.texture_node(context.material)
        if node is None:
            return False
        game, path = game_of(context.material), shown_path(node)
        return game is GAME or (game is None and bool(channels(path) or hints(path)))

    def draw(self, context: Any) -> None:
        layout, node = self.layout, flipbook.texture_node(context.material)
        path, is_playing = shown_path(node), flipbook.is_playing(node)
        layout.label(text=game_name(path), icon="TEXTURE")
        for letter, number in channels(path).items():
            if not (is_playing and letter == FRAME):
                _draw_channel(layout, letter, number)
        if FRAME in channels(path):
            text, icon = ("Stop Frames", "PAUSE") if is_playing else ("Play Frames", "PLAY")
            layout.operator(PlayTexture.bl_idname, text=text, icon=icon)
        for hint in hints(path):
            layout.label(text=hint, icon="INFO")


def _draw_channel(layout: Any, letter: str, number: int) -> None:
    row = layout.row(align=True)
    row.label(text=f"{CHANNEL_LABELS.get(letter, f'Channel {letter}')} {number}")
    for step, icon in ((-1, "TRIA_LEFT"), (1, "TRIA_RIGHT")):
        button = row.operator(StepTexture.bl_idname, text="", icon=icon)
        button.channel, button.step = letter, step


CLASSES = (GothicTexturePanel,)
