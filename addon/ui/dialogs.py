"""What the import and export dialogs share."""

from collections.abc import Iterable
from pathlib import Path
from textwrap import fill
from typing import Any

import bpy
from bpy.props import FloatProperty, StringProperty
from bpy.types import Operator

from ...core.formats import GAMES, FileType, code_of, possible_types
from ...core.game.declaration import Game
from ...core.game.roles import LibraryRole
from ...core.report import Finding, errors_first
from ..blender.versions import RELATIVE_PATH
from ..options import Direction, all_options
from ..stored.declared import annotations
from . import messages
from .code_pages import code_page_property
from .sections import draw_properties, split_labels

TRANSIENT = {"HIDDEN", "SKIP_SAVE"}
_LINE = 110


def extensions(game: Game | None = None) -> list[str]:
    """Of the files that open in Blender."""
    return list(dict.fromkeys(each for kind in file_types(game) for each in kind.format.extensions))


def file_types(game: Game | None = None) -> list[FileType]:
    games = [game] if game else GAMES.values()
    return [FileType(each, format) for each in games for format in each.formats]


def file_properties(direction: Direction, usual: str) -> dict[str, Any]:
    return {
        "filepath": StringProperty(
            name="File Path", subtype="FILE_PATH", options={"SKIP_SAVE", *RELATIVE_PATH}
        ),
        "filter_glob": StringProperty(options=TRANSIENT),
        "game": StringProperty(options=TRANSIENT),
        "scale": FloatProperty(
            name="Scale",
            description=f"Blender units for each unit of the file. 0 takes {usual}",
            min=0,
            precision=4,
        ),
        **code_page_property("encoding", usual),
        **annotations(all_options(direction).values(), []),
    }


def forget_last_call(operator: Operator, names: Iterable[str]) -> None:
    """Blender fills in what the last call was given, without counting it as set."""
    given = operator.properties
    for name in set(names).intersection(given.keys()):
        if not given.is_property_set(name):
            given.property_unset(name)


def given_options(operator: Operator, direction: Direction, own: list[str]) -> dict[str, Any]:
    """Keyword arguments. Only a dialog, where they can be seen, keeps those of the last call."""
    names, call, given = [*own, *all_options(direction)], operator.options, operator.properties
    if not call.is_invoke and not call.is_repeat:
        forget_last_call(operator, names)
    return {name: getattr(given, name) for name in names}


def browse(operator: Operator, context: Any) -> set[str]:
    operator.filter_glob = ";".join(f"*{each}" for each in extensions(GAMES.get(operator.game)))
    context.window_manager.fileselect_add(operator)
    return {"RUNNING_MODAL"}


def draw_options(
    operator: Operator, own: list[str], direction: Direction, paths: Iterable[Path]
) -> None:
    """The operator's own options, then its game's. Both as far as the files have use for them."""
    layout = split_labels(operator.layout)
    kinds = [kind for path in paths for kind in possible_types(path)]
    kinds = [kind for kind in kinds if kind.game.key == operator.game] or kinds
    if not kinds and operator.game in GAMES:
        kinds = file_types(GAMES[operator.game])
    games = [game for game in GAMES.values() if any(kind.game is game for kind in kinds)]
    for name in own:
        if name == "animations" and kinds and not any(map(_may_animate, kinds)):
            continue
        if name == "replace_tables" and games and not any(map(_has_tables, games)):
            continue
        row = layout.row()
        # A tick box's label is too long for half of a file browser's sidebar.
        row.use_property_split = not isinstance(getattr(operator, name), bool)
        row.prop(operator, name)
        if name == "scale" and not operator.scale:
            hint = layout.row()
            hint.active, hint.alignment = False, "RIGHT"
            hint.label(text="0 is automatic")
    named = {each for kind in kinds for each in kind.format.extensions}
    for game in games:
        options = getattr(game, direction)
        options = [each for each in options if named.intersection(each.extensions or named)]
        if options:
            layout.separator()
            column = layout.column()
            column.use_property_split = False
            draw_properties(column, operator, options)


def _may_animate(kind: FileType) -> bool:
    is_library = isinstance(kind.role, LibraryRole)
    return any(
        each.role.has_animation for each in (file_types(kind.game) if is_library else [kind])
    )


def _has_tables(game: Game) -> bool:
    return any(role.merge for role in code_of(game).roles.values())


def tell(operator: Operator, job: str, findings: list[Finding]) -> None:
    """Report a job that was done. The status bar shows only the last line, so that is a summary."""
    for finding in findings:
        level = "INFO" if finding.severity == "note" else "WARNING"
        operator.report({level}, _wrapped(str(finding)))
    faults = messages.tally(findings)
    messages.write("messages", f"{job}: {faults}" if faults else job, errors_first(findings), job)
    if faults:
        operator.report({"WARNING"}, f"{job}, with {faults}. See Sidebar > Oldbones > Messages")
    else:
        operator.report({"INFO"}, job)


def record_refusal(job: str, reasons: list[str]) -> None:
    messages.write("messages", job, [Finding("error", reason) for reason in reasons], job)


def refuse(operator: Operator, job: str, reasons: list[str]) -> set[str]:
    record_refusal(job, reasons)
    for reason in reasons:
        operator.report({"ERROR"}, _wrapped(reason))
    return {"CANCELLED"}


def _wrapped(text: str) -> str:
    """Blender's pop-up does not wrap, and the remedy comes last."""
    return text if bpy.app.background else fill(text, _LINE, break_on_hyphens=False)


def draw_entries(menu: Any, operator: type[Operator]) -> None:
    for game in GAMES.values():
        if known := extensions(game):
            listed = ", ".join(known if len(known) <= 6 else [*known[:5], "..."])
            entry = menu.layout.operator(operator.bl_idname, text=f"{game.label} ({listed})")
            entry.game = game.key


def describe(game: Game, verb: str) -> str:
    labels = [each.label for each in game.formats]
    return f"{verb} files of {game.label}: {', '.join(labels)}"
