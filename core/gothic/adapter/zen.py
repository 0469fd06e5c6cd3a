"""lensFlare.zen as one node an effect, and a world as its mesh. Other archives show nothing."""

from collections import Counter
from collections.abc import Mapping
from copy import deepcopy
from math import ceil, sqrt
from typing import Any

import numpy as np

from ...changes import Changes
from ...context import Context
from ...errors import FormatError
from ...report import Report
from ...scene import Floats, Node, Scene
from ...scene.transforms import affine
from ...text import shown
from ..codecs import zen
from ..flare_properties import FLARES
from .msh import check_unedited, polygon_scene

MAX_EFFECTS = 500
MAX_FLARES = 2000
"""Of all effects together."""

_SPACING = 150.0
"""Centimetres between effects. The file gives them no place."""


def to_scene(document: zen.Document, context: Context) -> Scene:
    if isinstance(document, zen.World):
        context.report.note("Of a world only the mesh is shown, without its objects and lighting")
        return polygon_scene(document.mesh, document.drawn_polygons(), context.path.stem)
    effects = zen.effects(document)
    flares = sum(len(effect.flares) for effect in effects)
    if len(effects) > MAX_EFFECTS or flares > MAX_FLARES:
        raise FormatError(
            f"the archive has {len(effects):,} effects with {flares:,} flares; "
            f"Oldbones shows at most {MAX_EFFECTS:,} with {MAX_FLARES:,}"
        )
    if not effects:
        context.report.note(
            f"{context.path.name} holds no lens flares, so there is nothing to show or edit. "
            "It exports as it is, and `oldbones info` lists its objects"
        )
    scene = Scene(context.path.stem)
    for index, effect in enumerate(effects):
        node = Node(index + 1, effect.name, "sprites", matrix=_place(index, len(effects)))
        node.properties[FLARES.key] = [
            {"id": id, **{column.key: getattr(flare, column.key) for column in FLARES.columns}}
            for id, flare in enumerate(effect.flares, 1)
        ]
        scene.add(node)
    return scene


def _place(index: int, count: int) -> Floats:
    row, column = divmod(index, ceil(sqrt(count)))
    return affine(np.eye(3), _SPACING * np.array([column, 0, row + 1]))


def apply(changes: Changes, document: zen.Document | None, context: Context) -> zen.Document:
    if isinstance(document, zen.World):
        check_unedited(changes, "A world's mesh", "the Spacer")
        return document
    report = context.report
    holds_flares = not (document and document.instances and zen.effect_list(document) is None)
    nodes = [node for node in changes.after.nodes.values() if node.kind == "sprites"]
    if document is None and not nodes:
        raise FormatError("there is no lens flare to export. Use Add > Gothic Lens Flare")
    document = document or zen.Document()
    why = "it is no lens flare" if holds_flares else "this archive is not one of lens flares"
    for node in changes.after.nodes.values():
        if node.kind != "bone" and not (node.kind == "sprites" and holds_flares):
            report.warn(f'"{node.label or node.name}" is left out: {why}', node.name)
    old = dict(enumerate(zen.effects(document), 1))
    if holds_flares and (old or nodes):
        # Copies are taken before their originals are edited.
        effects = [_starting_point(node, old) for node in nodes]
        for node, effect in zip(nodes, effects, strict=True):
            if node is not changes.was(node):
                _edit(effect, node)
        zen.set_effects(document, effects)
        _report_namesakes(nodes, changes.before, report)
    return document


def _starting_point(node: Node, old: Mapping[int, zen.Effect]) -> zen.Effect:
    if node.id in old:
        return old[node.id]
    return deepcopy(old[node.origin]) if node.origin in old else zen.Effect.new(node.name)


def _edit(effect: zen.Effect, node: Node) -> None:
    if effect.name != node.name:
        effect.name = node.name
    old = dict(enumerate(effect.flares, 1))
    flares = []
    for row in FLARES.of(node.properties):
        flare = deepcopy(old[row["id"]]) if row.get("id") in old else zen.Flare.new("")
        _set_fields(flare, row)
        flares.append(flare)
    effect.flares = flares


def _set_fields(flare: zen.Flare, row: Mapping[str, Any]) -> None:
    for column in FLARES.columns:
        value = column.of(row)
        if value != getattr(flare, column.key):
            # Blender holds 123.4 as 123.400002.
            setattr(flare, column.key, float(f"{value:.7g}") if type(value) is float else value)


def _report_namesakes(nodes: list[Node], before: Scene, report: Report) -> None:
    had = Counter(node.name.upper() for node in before.nodes.values())
    for name, count in Counter(node.name.upper() for node in nodes).items():
        if count > max(had[name], 1):
            report.warn(
                f"{count} effects are called {shown(name)}, and a light finds its effect by name. "
                "Rename the copies"
            )
