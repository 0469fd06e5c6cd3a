"""Which objects an export takes, and which imported file they came from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import bpy
from bpy.types import Collection, Object, Text

from ..core.errors import FormatError
from ..core.formats import GAMES, FileType
from ..core.game.declaration import Game
from ..core.report import Report
from .blender.objects import (
    SHAPED_TYPES,
    armature_of,
    cuts_of,
    is_drawn_solid,
    is_stamp,
    objects_in,
    only_cuts,
    selected_objects,
)
from .blender.versions import fcurves
from .stored.declared import declared, read_values
from .stored.names import file_name
from .stored.other_addons import READERS
from .stored.source import Source

ScopeName = Literal["AUTO", "SELECTED", "VISIBLE", "SCENE"]
_EXPORTED_TYPES = {*SHAPED_TYPES, "EMPTY", "ARMATURE"}


@dataclass(eq=False)
class Scope:
    objects: list[Object]
    """With their descendants and armatures."""
    left_out: list[Object]
    """Cameras, lights and the like."""
    record: Text | None
    unseen: list[Object] = field(default_factory=list)
    """Their shapes are left out. Those that others hang on stay among `objects`, as empties."""
    animations: bool = True

    @cached_property
    def source(self) -> Source | None:
        return Source(self.record) if self.record else None

    def tables(self) -> dict[Text, Object]:
        """The records of the files that named the slots of a mesh, each with that mesh."""
        return {obj.oldbones.slots_source: obj for obj in self.objects if obj.oldbones.slots_source}

    def with_lights(self) -> "Scope":
        """Also the lights that hang on its objects. The others only light the scene."""
        taken = set(self.objects)
        lights = [obj for obj in self.left_out if obj.type == "LIGHT" and obj.parent in taken]
        taken.update(lights)
        left_out = [obj for obj in self.left_out if obj not in taken]
        return replace(self, objects=self.objects + lights, left_out=left_out)

    def for_game(self, game: Game) -> "Scope":
        """What another game's file hides, such as damaged parts, would show in this one."""
        shapes = [obj for obj in self.objects if obj.type in SHAPED_TYPES]
        records = {obj.oldbones.source for obj in shapes} - {None}
        sources = (self.source if each == self.record else Source(each) for each in records)
        foreign = {each.record for each in sources if each and each.kind.game is not game}
        if not foreign:
            return self
        hidden = _hidden_by_files(obj for obj in shapes if obj.oldbones.source in foreign)
        # One that the user has hung on something else, such as a collision node, is meant to go.
        hidden = {obj for obj in hidden if not _hides_by_keys(obj) and not _was_moved(obj)}
        if not hidden or hidden.issuperset(shapes):
            return self
        rest = _scope(dict.fromkeys(self.objects), self.record, hidden | set(self.unseen))
        unseen = list(dict.fromkeys(self.unseen + rest.unseen))
        return replace(self, objects=rest.objects, unseen=unseen)

    def report_omissions(self, report: Report) -> None:
        taken = {*self.objects, *self.unseen}
        if any(obj.oldbones.shows_sprites for obj in taken):
            taken.add(bpy.context.scene.camera)  # It is how sprites are looked at.
        selected = [obj for obj in selected_objects() if obj not in taken]
        if selected:
            report.warn(f"Selected, but not exported: {_names(selected)}")
        if others := [obj for obj in self.left_out if obj not in selected and obj not in taken]:
            report.note(f"Left out, as neither mesh, empty nor armature: {_names(others)}")
        self.report_unseen(report)
        self._report_solid_cutters(report)

    def _report_solid_cutters(self, report: Report) -> None:
        """Blender draws them, so the user may have meant the other."""
        own = [obj for obj in (*self.objects, *self.unseen) if not obj.oldbones.source]
        cuts = (cut for obj in (self.objects if own else ()) for cut in cuts_of(obj))
        cutters = {cutter for cutter, modifier in cuts if modifier.show_viewport}
        solid = [obj for obj in dict.fromkeys(own) if obj in cutters and is_drawn_solid(obj)]
        if left := [obj for obj in solid if obj in self.unseen]:
            report.warn(
                f"Taken for Boolean cutters, and left out: {_names(left)}. To export one as well, "
                "make a copy of it with Alt+D"
            )
        if kept := [obj for obj in solid if obj not in left]:
            report.warn(
                f"Boolean cutters with a material of their own are exported: {_names(kept)}. "
                "To leave one out, display it as Wire"
            )

    def report_unseen(self, report: Report) -> None:
        if unseen := [obj for obj in self.unseen if not is_stamp(obj)]:
            report.note(f"Left out, as not shown or only cutting others: {_names(unseen)}")


def _names(objects: list[Object] | list[Collection]) -> str:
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
    scope = _chosen(name, collection, kind)
    return scope.for_game(kind.game) if kind else scope


def _chosen(name: ScopeName, collection: Collection | None, kind: FileType | None) -> Scope:
    if collection is None and name == "AUTO":
        active = bpy.context.view_layer.objects.active
        if kind and active and active.material_slots and _takes_only_slots(kind, active):
            return Scope([active], [], active.oldbones.source)
        collection = _bare_collection(kind) or default_collection()
        if collection is None and len(models := imported_collections()) > 1:
            raise FormatError(
                f"several models are open, and none is active: {_names(models)}. "
                "Click a part of the one that you mean, or choose which Objects to export"
            )
    if collection is not None:
        return scope_of(objects_in(collection), collection.oldbones.source)
    if name == "SELECTED":
        return scope_of(selected_objects())
    scene = bpy.context.scene
    if name == "VISIBLE":
        bpy.context.view_layer.update()
        visible = [obj for obj in scene.objects if obj.visible_get()]
        # A file's hidden parts, such as its collision, go with the part that they hang on.
        hidden = set(scene.objects).difference(visible)
        return scope_of(visible, hidden=hidden - _hidden_by_files(hidden))
    return scope_of(scene.objects, hidden=_in_unrendered_collections())


def _takes_only_slots(kind: FileType, obj: Object) -> bool:
    own = Source(obj.oldbones.source).kind if obj.oldbones.source else None
    is_model = own is not None and own.game is kind.game and own.role.has_geometry
    return kind.role.takes_only_slots(is_model)


def active_source() -> Source | None:
    """That of the default scope. None while it is open which model is meant."""
    is_open = default_collection() is None and len(imported_collections()) > 1
    if is_open:
        return None
    scope = choose_scope()
    return scope.source or next(map(Source, scope.tables()), None)


def _hidden_by_files(objects: Iterable[Object]) -> set[Object]:
    """By collection, since `users_collection` searches the whole file for each object."""
    collections = (bpy.context.scene.collection, *bpy.data.collections)
    rendered = {obj for each in collections if not each.hide_render for obj in each.objects}
    imported = (obj for obj in objects if obj.oldbones.source)
    return {obj for obj in imported if obj.hide_render or obj not in rendered}


def _was_moved(obj: Object) -> bool:
    return obj.parent is not None and obj.parent.oldbones.source != obj.oldbones.source


def _in_unrendered_collections() -> set[Object]:
    """The user's own objects there, such as the originals of collection instances."""
    rendered: set[Object] = set()
    waiting = [bpy.context.view_layer.layer_collection]
    for entry in waiting:
        if entry.collection.oldbones.source:
            rendered.update(objects_in(entry.collection))
        elif not entry.collection.hide_render:
            rendered.update(() if entry.exclude else entry.collection.objects)
            waiting += entry.children
    others = (obj for obj in bpy.context.scene.objects if obj not in rendered)
    return {obj for obj in others if not obj.oldbones.source}


def scope_of(
    objects: Iterable[Object], record: Text | None = None, hidden: Set[Object] = frozenset()
) -> Scope:
    """With their descendants and armatures. Of `hidden`, only what others need is taken."""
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
    return _scope(found, record, hidden)


def instanced_scope(collection: Collection) -> Scope:
    """What an instance of the collection shows."""
    waiting, found = [collection], []
    for each in waiting:
        found += each.objects
        waiting += [child for child in each.children if not child.hide_render]
    return _scope(dict.fromkeys(found), None, frozenset())


def _scope(found: dict[Object, None], record: Text | None, hidden: Set[Object]) -> Scope:
    taken = [obj for obj in found if obj.type in _EXPORTED_TYPES]
    left_out = [obj for obj in found if obj.type not in _EXPORTED_TYPES]
    unseen = _unseen(taken) | hidden
    if unseen:
        needed = {obj for obj in taken if obj not in unseen}
        for obj in (queue := list(needed)):
            new = {obj.parent, armature_of(obj)} - {None} - needed
            needed |= new
            queue += new
        named = [obj for obj in taken if obj in unseen and (_draws(obj) or obj not in needed)]
        taken = [obj for obj in taken if obj in needed]
        return Scope(taken, left_out, record or _main_record(taken), named)
    return Scope(taken, left_out, record or _main_record(taken))


def _draws(obj: Object) -> bool:
    return obj.type in SHAPED_TYPES or obj.instance_type == "COLLECTION"


def _unseen(objects: list[Object]) -> set[Object]:
    """The user's own shapes that are no part of the picture."""
    own = [obj for obj in objects if not obj.oldbones.source and _draws(obj)]
    cuts = [cut for obj in (objects if own else ()) for cut in cuts_of(obj)]
    cutters = {cutter for cutter, modifier in cuts if only_cuts(cutter, modifier)}
    return {
        obj
        for obj in own
        if is_stamp(obj)
        or obj in cutters
        or (obj.hide_render and not _hides_by_keys(obj) and not _serves_the_game(obj))
    }


def _hides_by_keys(obj: Object) -> bool:
    animation = obj.animation_data
    curves = fcurves(animation.action, obj) if animation and animation.action else []
    return any(curve.data_path == "hide_render" for curve in curves) or bool(
        animation and animation.drivers.find("hide_render")
    )


def _serves_the_game(obj: Object) -> bool:
    """Collision shapes and the like are not rendered in the game either."""
    stored = obj.oldbones
    if stored.is_box or stored.shows_sprites or read_values(stored, declared("node")):
        return True
    if any(addon.exports(obj) for addon in READERS):
        return True
    parent = obj.parent
    names = {file_name(each).lower() for each in (obj, parent) if each}
    if any(names.intersection(game.unrendered_names) for game in GAMES.values()):
        return True
    if parent is None or parent.type != "EMPTY":
        return False
    if parent.oldbones.source and parent.hide_render:
        return True
    return obj.display_type == "WIRE" and bool(read_values(parent.oldbones, declared("node")))


def _main_record(objects: list[Object]) -> Text | None:
    """Appended objects leave their collection behind, but each still points to its record."""
    counts = Counter(filter(None, (obj.oldbones.source for obj in objects)))
    active = bpy.context.view_layer.objects.active
    if active is not None and active.oldbones.source in counts:
        return active.oldbones.source
    return max(counts, key=counts.__getitem__, default=None)
