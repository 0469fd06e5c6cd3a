"""Opening a model's files again, in place of what Blender holds of them."""

import re
from pathlib import Path
from typing import Any

import bpy
from bpy.types import ID, Collection, Object, Text

from ...core.errors import FormatError
from ...core.files.lookup import Lookup
from ...core.report import Report
from ..animation.clips import Clip, find_clips
from ..blender.linked import require_local
from ..build.collections import switch_off
from ..exporting.sources import saved_path
from ..scope import Scope
from ..stored.history import key_of
from ..stored.images import name_in_file
from ..stored.names import without_suffix
from ..stored.source import Source
from .files import Imported, activate, import_file


def reload(scope: Scope, path: Path | None = None) -> Report:
    """The whole model, or just the animation or table in `path`. A failure changes nothing."""
    tables = {record: obj for record, obj in scope.tables().items() if record != scope.record}
    named = {
        at: obj for at, obj in tables.items() if path and key_of(path) in _places_of(Source(at))
    }
    if named or (tables and scope.record is None):
        return _reload_tables(named or tables)
    if scope.record is None:
        raise FormatError("these objects came from no game file")
    require_local(scope.record, *scope.objects)
    clips = [clip for clip in find_clips(scope.objects) if clip.record]
    own = (clip for clip in clips if clip.has_own_file)
    alone = [clip for clip in own if path and key_of(path) in _places_of(Source(clip.record))]
    if alone:
        bpy.context.view_layer.objects.active = next(iter(alone[0].actions)).owner
        imported = _import_again(alone[0].record)
        _remove(_imported_actions(alone))
        return imported.report
    return _reload_model(scope, scope.record, clips)


def _places_of(source: Source) -> set[str]:
    return {key_of(source.path), key_of(saved_path(source))}


def _import_again(record: Text) -> Imported:
    source = Source(record)
    path = saved if Lookup().is_file(saved := saved_path(source)) else source.path
    return import_file(path, scale=source.scale, **source.options)


def _reload_tables(tables: dict[Text, Object]) -> Report:
    """They go onto the user's own meshes again, which stay."""
    report = Report()
    for record, obj in tables.items():
        bpy.context.view_layer.objects.active = obj
        report.add(*_import_again(record).report.findings)
        _remove_unused_materials(record)
    return report


def _remove_unused_materials(record: Text) -> None:
    own = [each for each in bpy.data.materials if each.oldbones.source == record and not each.users]
    nodes = (node for each in own if each.node_tree for node in each.node_tree.nodes)
    shown = {node.image for node in nodes if node.type == "TEX_IMAGE" and node.image}
    _remove(own)
    # In Blender 4.2 an image's count of users does not drop to 0.
    users = bpy.data.user_map(subset=[image for image in shown if name_in_file(image)])
    _remove([image for image, its in users.items() if not its and not image.use_fake_user])


def _reload_model(scope: Scope, record: Text, clips: list[Clip]) -> Report:
    scope = scope.with_lights() if Source(record).kind.game.has_lights else scope
    names = {
        action: _plain(clip.name)
        for clip in find_clips(scope.objects)
        for action in clip.actions.values()
    }
    imported = _import_again(record)
    # A new animation that was exported has now come back from its file.
    back = {_plain(clip.name) for clip in find_clips(imported.objects) if clip.record}
    twins = (
        action for action, name in names.items() if action and name in back and not action.library
    )
    old: list[ID] = [*scope.objects, *{*_imported_actions(clips), *twins}]
    homes = (each for each in bpy.data.collections if each.oldbones.source == record)
    if imported.collection and (home := next(homes, None)):
        old += _move_into(home, imported.collection, scope)
        activate(home, imported.objects)
    parts = {obj.data for obj in scope.objects if obj.data}
    _remove(old)
    _remove([each for each in parts if not each.users])
    _remove_unused_materials(record)
    return imported.report


def _plain(name: str) -> str:
    """Without what a game's files may change in an animation's name."""
    return re.sub(r"\W", "_", name.lower())


def _move_into(home: Collection, new: Collection, scope: Scope) -> list[Collection]:
    """The old collection keeps its place and its exporters. Returns those that are left over."""
    going = set(scope.objects)
    emptied = [
        each
        for each in home.children_recursive
        if not each.children and each.objects and going.issuperset(each.objects)
    ]
    for obj in new.objects:
        home.objects.link(obj)
    for child in new.children:
        home.children.link(child)
        if child.hide_render:
            switch_off(child)
    home.oldbones.source, home.oldbones.is_bare = new.oldbones.source, new.oldbones.is_bare
    return [new, *emptied]


def _imported_actions(clips: list[Clip]) -> list[ID]:
    """Those that the user made may be in no file yet, and stay."""
    actions = (action for clip in clips if clip.id > 0 for action in clip.actions.values())
    return [
        action for action in set(actions) if action and action.oldbones.given_name == action.name
    ]


def _remove(datablocks: list[ID]) -> None:
    """Their successors, which had to take a suffix, get the names."""
    freed = {(each.id_type, each.name) for each in datablocks}
    bpy.data.batch_remove(datablocks)
    for kind in ("objects", "meshes", "lights", "materials", "images", "actions", "collections"):
        for each in list(getattr(bpy.data, kind)):
            name = each.id_type, without_suffix(each.name)
            if name in freed and each.is_editable:
                freed.remove(name)
                stored: Any = getattr(each, "oldbones", None)
                if kind != "images" and getattr(stored, "given_name", None) == each.name:
                    stored.given_name = name[1]  # Or it would count as renamed by the user.
                each.name = name[1]
    bpy.context.view_layer.update()
