"""Set Up Talk and Blink, for a Morrowind head."""

from typing import Any

import numpy as np
from bpy.props import StringProperty
from bpy.types import Object, Operator

from ....core.errors import FormatError
from ....core.report import Report
from ....core.scene import Curve, Marker
from ...animation.switching import clip_to_edit, model_of, show_frames
from ...blender.linked import require_local
from ...build.curves import fill_fcurves
from ...capture.animation import rate_of
from ...capture.mesh import read_shape_keys
from ...morphs.keying import basis_name, empty_curve, morph_action, put_text_keys, shape_key
from ...ui import dialogs
from ...ui.active_model import forget
from ...ui.operators.morphs import MorphOperator, main_mesh, mesh_named, mesh_names
from ...ui.sections import split_labels

# Seconds and weights. Loudness picks the time within Talk, so the mouth only opens there.
_TALK = {0: 0, 4 / 3: 1, 1.4: 0}
_BLINK = {0: 0, 1.4: 0, 5 / 3: 1, 2: 0}
_TEXT_KEYS = {"Talk: Start": 0, "Talk: Stop": 4 / 3, "Blink: Start": 1.4, "Blink: Stop": 2}


def set_up_head(head: Object, talk: str = "Talk", blink: str = "Blink") -> Report:
    """Key the two shape keys as the game expects. Those that are missing are made."""
    if len({talk, blink} - {"", basis_name(head)}) < 2:
        raise FormatError("talk and blink each need a shape key of their own, other than the Basis")
    require_local(head, head.data)
    keys = [shape_key(head, name) for name in (talk, blink)]
    clip = clip_to_edit(model_of(head))
    action = morph_action(head, clip)
    for key, weights in zip(keys, (_TALK, _BLINK), strict=True):
        curve = Curve(np.array([*weights], float), np.array([*weights.values()], float)[:, None])
        fill_fcurves([empty_curve(key, action)], curve, rate_of(action))
    put_text_keys(clip, [Marker(time, text) for text, time in _TEXT_KEYS.items()])
    show_frames(clip_to_edit(model_of(head)))
    report = Report()
    still = [morph.name for morph in read_shape_keys(head, head.data)[1] if not morph.offsets.any()]
    for key, shape in zip(keys, ("the open mouth", "the closed eyes"), strict=True):
        if key.name in still:
            report.note(f'Now shape {shape} in the shape key "{key.name}"', head.name)
    return report


def _key_names(operator: Any, context: Any, typed: str) -> list[str]:
    head = context.scene.objects.get(operator.head)
    keys = head and getattr(head.data, "shape_keys", None)
    return keys.key_blocks.keys()[1:] if keys else []


def _key_property(name: str, shape: str) -> Any:
    return StringProperty(
        name=name,
        description=f"The shape key with {shape}. It is made if there is none of this name",
        default=name,
        search=_key_names,
        options={"SKIP_SAVE"},
    )


class SetUpHead(MorphOperator, Operator):
    """Give a Morrowind head the shape keys, keys and text keys with which it talks and blinks"""

    bl_idname = "oldbones.set_up_head"
    bl_label = "Set Up Talk and Blink"
    __annotations__ = {
        "head": StringProperty(
            name="Head",
            description="The mesh with the mouth and the eyelids",
            search=mesh_names,
            options={"SKIP_SAVE"},
        ),
        "talk": _key_property("Talk", "the mouth wide open"),
        "blink": _key_property("Blink", "the eyes closed"),
    }

    def _choose(self, context: Any) -> None:
        if not self.properties.head:
            self.head = getattr(main_mesh(context.view_layer.objects.active), "name", "")

    def invoke(self, context: Any, event: Any) -> set[str]:
        self._choose(context)
        return context.window_manager.invoke_props_dialog(self, width=420, confirm_text="Set Up")

    def draw(self, context: Any) -> None:
        for name in ("head", "talk", "blink"):
            split_labels(self.layout).prop(self, name)

    def execute(self, context: Any) -> set[str]:
        self._choose(context)
        try:
            report = set_up_head(mesh_named(self.head), self.talk, self.blink)
        except FormatError as error:
            return dialogs.refuse(self, "Could not set up", [f"Cannot set up the head: {error}"])
        forget()
        dialogs.tell(self, f'Set up talk and blink on "{self.head}"', report.findings)
        return {"FINISHED"}


def _entry(menu: Any, context: Any) -> None:
    menu.layout.operator(SetUpHead.bl_idname, text="Set Up Talk and Blink...")


CLASSES = (SetUpHead,)
MENUS = (("MESH_MT_shape_key_context_menu", _entry),)
