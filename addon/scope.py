"""Which objects an export takes, and which imported file they came from."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import bpy
from bpy.types import Collection, Object, Text

from ..core.formats import FileType
from ..core.game.roles import SlotsRole
from ..core.report import Report
from .blender.objects import SHAPED_TYPES, armature_of, objects_in, selected_objects
from .stored.source import Source

ScopeName = Literal["AUTO", "SELECTED", "SCENE"]
_EXPORTED_TYPES = {*SHAPED_TYPES, "EMPTY", "ARMATURE"}


@dataclass(eq=False)
class Scope:
    objects: list[Object]
    """With their descendants and armatures."""
    left_out: list[Object]
    """Cameras, lights and the like."""
    record: Text | None

    @property
    def source(self) -> Source | None:
        return Source(self.record) if self.record else None

    def with_lights(self) -> "Scope":
        """Also the lights that hang on its objects. The others only light the scene."""
        taken = set(self.objects)
        lights = [obj for obj in self.left_out if obj.type == "LIGHT" and obj.parent in taken]
        taken.update(lights)
        left_out = [obj for obj in self.left_out if obj not in taken]
        return replace(self, objects=self.objects + lights, left_out=left_out)

    def report_omissions(self, report: Report) -> None:
        taken = set(self.objects)
        if any(obj.oldbones.shows_sprites for obj in taken):
            taken.add(bpy.context.scene.camera)  # It is how sprites are looked at.
        selected = [obj for obj in selected_objects() if obj not in taken]
        if selected:
            report.warn(f"Selected, but not exported: {_names(selected)}")
        if others := [obj for obj in self.left_out if obj not in selected and obj not in taken]:
            report.note(f"Left out, as neither mesh, empty nor armature: {_names(others)}")
        if instancers := [obj for obj in self.objects if obj.is_instancer]:
            report.warn(
                f"The instances of {_names(instancers)} are not exported. "
                "Use Object > Apply > Make Instances Real"
            )


def _names(objects: list[Object]) -> str:
    return ", ".join(f'"{obj.name}"' for obj in objects)


def _is_empty(collection: Collection) -> bool:
    return not any(each.objects for each in (collection, *collection.children_recursive))


def imported_collections() -> list[Collection]:
    collections = bpy.context.scene.collection.children_recursive
    return [each for each in collections if each.oldbones.source and not _is_empty(each)]


def home_of(obj: Object | None) -> Collection | None:
    """The imported collection that holds `obj`. Without an object, the only one."""
    imported = imported_collections()
    if obj is None and len(imported) == 1:
        return imported[0]
    while obj is not None:
        homes = set(obj.users_collection)
        if holding := [each for each in imported if homes & {each, *each.children_recursive}]:
            return holding[-1]
        obj = obj.parent
    return None


def default_collection() -> Collection | None:
    """The only imported collection, else the one that holds the active object."""
    return home_of(None) or home_of(bpy.context.view_layer.objects.active)


def _bare_collection(kind: FileType | None) -> Collection | None:
    """That of a file with nothing to show, if it is active or no model could be meant instead."""
    bare = [
        each
        for each in bpy.context.scene.collection.children_recursive
        if each.oldbones.is_bare and each.oldbones.source and _is_empty(each)
        if kind is None or Source(each.oldbones.source).kind.shares_codec(kind)
    ]
    layer = bpy.context.view_layer
    if layer.objects.active is not None and layer.objects.active.type in _EXPORTED_TYPES:
        return None
    if layer.active_layer_collection.collection in bare:
        return layer.active_layer_collection.collection
    return bare[0] if len(bare) == 1 and not imported_collections() else None


def choose_scope(
    name: ScopeName = "AUTO", collection: Collection | None = None, kind: FileType | None = None
) -> Scope:
    """`kind` is the type of the file that is to be written, where that is known."""
    if collection is None and name == "AUTO":
        active = bpy.context.view_layer.objects.active
        if kind and isinstance(kind.role, SlotsRole) and active and active.material_slots:
            return Scope([active], [], active.oldbones.source)
        collection = _bare_collection(kind) or default_collection()
    if collection is not None:
        return scope_of(objects_in(collection), collection.oldbones.source)
    if name == "SELECTED":
        return scope_of(selected_objects())
    return scope_of(bpy.context.scene.objects)


def scope_of(objects: Iterable[Object], record: Text | None = None) -> Scope:
    children = defaultdict(list)
    for obj in bpy.context.scene.objects:
        children[obj.parent].append(obj)
    queue = list(objects)
    found = dict.fromkeys(queue)
    for obj in queue:
        new = [child for child in children.get(obj, ()) if child not in found]
        found |= dict.fromkeys(new)
        queue += new
    found |= dict.fromkeys(filter(None, (armature_of(obj) for obj in queue if obj.type == "MESH")))
    # The glTF importer and Rigify leave meshes in the scene that only draw bones.
    for rig in [obj for obj in found if obj.type == "ARMATURE" and obj.pose]:
        for bone in rig.pose.bones:
            if (shape := bone.custom_shape) and not shape.oldbones.source:
                found.pop(shape, None)
    taken = [obj for obj in found if obj.type in _EXPORTED_TYPES]
    left_out = [obj for obj in found if obj.type not in _EXPORTED_TYPES]
    return Scope(taken, left_out, record or _main_record(taken))


def _main_record(objects: list[Object]) -> Text | None:
    """Appended objects leave their collection behind, but each still points to its record."""
    counts = Counter(filter(None, (obj.oldbones.source for obj in objects)))
    active = bpy.context.view_layer.objects.active
    if active is not None and active.oldbones.source in counts:
        return active.oldbones.source
    return max(counts, key=counts.__getitem__, default=None)
