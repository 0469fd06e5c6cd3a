"""What MDS and MMS scripts share: a model in one ASC, and animations that are cut from others."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ....changes import Changes
from ....errors import FormatError
from ....report import Report
from ....scene import Animation, Ints, Node, Scene
from ....text import TakenNames
from ...codecs.script import Definition, Script
from ...compiled_properties import LAYER, NEXT
from ...folders import source_name
from ...properties import SCRIPT_FIELDS
from ..asc.nodes import ModelWriter
from ..asc.samples import Clock
from ..names import unique, writable
from .sources import Sources

D = TypeVar("D", bound=Definition)

MAX_SCRIPT_POSES = 20_000_000
"""Frames times nodes or vertices, over all of a script's animations."""


def placeholder(name: str) -> Scene:
    """What stands for a script whose model is missing, so that it can still be exported."""
    return Scene(name, {1: Node(1, name)})


def in_force(definitions: Iterable[D]) -> dict[int, D]:
    """By their animations' ids. Of two with one name, the later counts."""
    last = {each.name.upper(): (id, each) for id, each in enumerate(definitions, 1)}
    return dict(sorted(last.values(), key=lambda pair: pair[0]))


def cut(name: str, first: int, last: int, clock: Clock, report: Report) -> Ints:
    """The frames from `first` to `last` that the source has. A negative `last` is its end."""
    start, end = clock.frames[[0, -1]].tolist() if len(clock.frames) else (clock.first_frame,) * 2
    if len(clock.frames) and (max(first, last) > end or 0 <= last < first):
        report.warn(f'"{name}" asks for frames {first} to {last}, but there are {start} to {end}')
    first = min(max(first, start), end)
    return np.arange(first, (end if last < 0 else min(max(last, first), end)) + 1)


def read_properties(definition: Definition) -> dict[str, Any]:
    values = definition.values()
    return {each.key: values[name] for name, each in SCRIPT_FIELDS.items() if name in values}


def write_properties(
    definition: Definition, new: Animation, old: Animation | None, report: Report
) -> None:
    compiled = {"layer": LAYER.of(new.properties), "next": NEXT.of(new.properties)}
    for name, each in SCRIPT_FIELDS.items():
        value = each.of(new.properties)
        if old is None and value == each.default:
            value = compiled.get(name, value)
        if value == each.of(old.properties if old else {}):
            continue
        if name not in definition.FIELDS:
            report.warn(f'"{new.name}" has a value for {each.label}, which this script cannot hold')
        elif name == "flags":
            setattr(definition, name, re.sub("[^A-Z]", "", value.upper()))
        elif name == "next" and value:
            setattr(definition, name, writable(_without_spaces(value), report))
        else:
            setattr(definition, name, value)


def _without_spaces(name: str) -> str:
    return re.sub(r"[ \t]+", "_", name.strip(" \t"))


def animation_name(wanted: str, taken: TakenNames, report: Report) -> str:
    if (name := _without_spaces(wanted)) != wanted:
        report.note(f'"{wanted}" is written as "{name}": the game allows no space in its name')
    return unique(name, taken, report)


def write_names(
    script: Script, definitions: Mapping[int, Definition], changes: Changes, report: Report
) -> dict[int, str]:
    """Rename and remove definitions. Returns the name that each animation has in the script."""
    before, after = changes.before.animations, changes.after.animations
    removed = {id: before[id] for id in before.keys() - after.keys()}
    for id, animation in removed.items():
        script.remove(definitions[id])
        report.note(f'"{animation.name}" is removed from the script, since its action is gone')
    named = [id for id, each in after.items() if id not in before or each.name != before[id].name]
    renamed = [definitions[id] for id in named if id in before]
    taken = TakenNames(each.name for each in script.all(Definition) if each not in renamed)
    names = {id: animation_name(after[id].name, taken, report) for id in named}
    follows = {before[id].name.upper(): name for id, name in names.items() if id in before}
    gone = {each.name.upper() for each in removed.values() if each.name not in taken}
    for statement in script.statements:
        for field, value in statement.values().items():
            refers = field in ("next", "original")
            defines = field == "name" and isinstance(statement, Definition)
            if (refers or defines) and str(value).upper() in follows:
                setattr(statement, field, follows[str(value).upper()])
            elif refers and str(value).upper() in gone:
                user = statement.values().get("name", statement.keyword)
                report.warn(f'"{user}" still refers to "{value}", which is removed')
    return {id: each.name for id, each in after.items()} | names


def without_morphs(scene: Scene) -> Scene:
    nodes = {
        id: replace(node, mesh=replace(node.mesh, morphs=[])) if node.mesh else node
        for id, node in scene.nodes.items()
    }
    return replace(scene, nodes=nodes, animations={})


def write_model(changes: Changes, sources: Sources) -> None:
    """Put edits of nodes, meshes and materials in the ASC that was shown."""
    report = sources.context.report
    before, after = changes.before, changes.after
    same_nodes = before.nodes.keys() == after.nodes.keys() and all(
        _same_at_rest(node, before.nodes[id]) for id, node in after.nodes.items()
    )
    if same_nodes and all(before.materials.get(id) is each for id, each in after.materials.items()):
        return
    source = sources.model()
    document = sources.get(source) if source else None
    if document is None:
        raise FormatError(
            "the model was edited, but its ASC was missing when the script was opened. Export the "
            "model as an ASC, or put that file back and open the script again"
        )
    if sources.may_write(source, "Edits to the model"):
        at_rest = Changes(without_morphs(before), without_morphs(after))
        ModelWriter(document, at_rest, report).write()
        sources.write(source)


def _same_at_rest(new: Node, old: Node) -> bool:
    if new.kind != "armature" and (new.name, new.parent) != (old.name, old.parent):
        return False
    if new.mesh is None or old.mesh is None:
        return new.matrix is old.matrix and new.mesh is old.mesh
    parts = (name for name in vars(new.mesh) if name != "morphs")
    same_mesh = all(getattr(new.mesh, name) is getattr(old.mesh, name) for name in parts)
    return same_mesh and new.matrix is old.matrix


def report_shared(name: str, others: Iterable[str], source: str, report: Report) -> None:
    if sharing := ", ".join(others):
        report.warn(
            f'The edited frames of "{name}" in {source_name(source)} also play in {sharing}'
        )
