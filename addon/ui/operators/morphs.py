"""Copy Morphs."""

from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Object, Operator

from ....core.errors import FormatError
from ...animation.switching import model_of
from ...morphs.copying import copy_morphs, has_morphs
from .. import dialogs
from ..active_model import forget
from ..sections import split_labels


def main_mesh(obj: Object | None) -> Object | None:
    """The object if it is a mesh, or else its model's morphing or largest mesh."""
    if obj is not None and obj.type == "MESH":
        return obj
    meshes = (each for each in model_of(obj) if each.type == "MESH")
    return max(meshes, key=lambda each: (has_morphs(each), len(each.data.vertices)), default=None)


def mesh_named(name: str) -> Object:
    obj = bpy.context.scene.objects.get(name)
    if obj is None or obj.type != "MESH":
        raise FormatError(f'there is no mesh "{name}"' if name else "choose a mesh")
    return obj


def mesh_names(operator: Any, context: Any, typed: str) -> list[str]:
    return [obj.name for obj in context.scene.objects if obj.type == "MESH"]


def _morphing_names(operator: Any, context: Any, typed: str) -> list[str]:
    return [obj.name for obj in context.scene.objects if has_morphs(obj)]


class MorphOperator:
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls: Any, context: Any) -> bool:
        cls.poll_message_set("Go to Object Mode")
        return context.mode == "OBJECT"


class CopyMorphs(MorphOperator, Operator):
    """Give a mesh the morphs, keys and text keys of another, even one with other vertices"""

    bl_idname = "oldbones.copy_morphs"
    bl_label = "Copy Morphs"
    __annotations__ = {
        "source": StringProperty(
            name="From",
            description="The mesh that has the morphs",
            search=_morphing_names,
            options={"SKIP_SAVE"},
        ),
        "target": StringProperty(
            name="To",
            description="The mesh that gets them. Its shape keys of the same names are replaced",
            search=mesh_names,
            options={"SKIP_SAVE"},
        ),
        "fit": BoolProperty(
            name="Match Size and Place",
            description="Line the two up first. Turn this off if you have lined them up yourself",
            default=True,
        ),
        "curves": BoolProperty(
            name="Keys", description="Also copy the keys that play the morphs", default=True
        ),
        "text_keys": BoolProperty(
            name="Text Keys", description="Also copy text keys, such as Talk: Start", default=True
        ),
    }

    def _choose(self, context: Any) -> None:
        """From selected to active, as with Blender's own copying."""
        target = main_mesh(context.view_layer.objects.active)
        self.target = self.properties.target or getattr(target, "name", "")
        others = [obj for obj in context.scene.objects if obj.name != self.target]
        source = max(filter(has_morphs, others), key=lambda obj: obj.select_get(), default=None)
        self.source = self.properties.source or getattr(source, "name", "")

    def invoke(self, context: Any, event: Any) -> set[str]:
        self._choose(context)
        return context.window_manager.invoke_props_dialog(self, width=420, confirm_text="Copy")

    def draw(self, context: Any) -> None:
        for name in ("source", "target", "fit", "curves", "text_keys"):
            split_labels(self.layout).prop(self, name)

    def execute(self, context: Any) -> set[str]:
        self._choose(context)
        context.view_layer.update()
        try:
            if not self.source:
                raise FormatError("no other mesh has morphs. Import one that has")
            source, target = mesh_named(self.source), mesh_named(self.target)
            report = copy_morphs(
                source, target, fit=self.fit, keys=self.curves, text_keys=self.text_keys
            )
        except FormatError as error:
            return dialogs.refuse(self, "Could not copy morphs", [f"Cannot copy: {error}"])
        forget()
        dialogs.tell(self, f'Copied morphs to "{target.name}"', report.findings)
        return {"FINISHED"}


def _entry(menu: Any, context: Any) -> None:
    menu.layout.separator()
    menu.layout.operator_context = "INVOKE_DEFAULT"
    menu.layout.operator(CopyMorphs.bl_idname, text="Copy Morphs...")


CLASSES = (CopyMorphs,)
MENUS = (("MESH_MT_shape_key_context_menu", _entry),)
