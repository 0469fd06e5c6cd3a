"""`oldbones convert`: files and folders from one format to another, through Blender."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.formats import FILE_TYPES, GAMES
from ..batch import Batch
from ..console import UsageError
from ..flags import add_flags, number, settings_of
from ..inputs import Input, expand, is_folder, with_wildcards
from ..outputs import Writer, plan_targets
from ..tasks import INTERCHANGE, PICTURE, Task

_TARGETS = (*INTERCHANGE, PICTURE, *FILE_TYPES)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", type=Path, nargs="+", metavar="INPUT", help="files or folders")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        help="a file, whose extension picks the format, or a folder",
    )
    parser.add_argument(
        "--to",
        type=lambda text: f".{text.lower().lstrip('.')}",
        metavar="EXT",
        help=f"the format for a folder (default: glb): {_listed()}",
    )
    parser.add_argument(
        "--scale",
        type=number(float, 1e-6, 1e6),
        help="Blender units for each unit of a game's file (default: the game's usual one)",
    )
    parser.add_argument(
        "--game",
        choices=GAMES,
        default="",
        help="whose format to write, where games share the extension",
    )
    parser.add_argument(
        "--collection",
        metavar="NAME",
        help="the collection of a .blend that becomes the game's file (default: the active model)",
    )
    parser.add_argument(
        "--no-export-animations",
        action="store_true",
        help="write the model at rest, without animation",
    )
    parser.add_argument(
        "--only-this-file",
        action="store_true",
        help="write none of a model's other files, such as its animations",
    )
    parser.add_argument(
        "--replace-tables",
        action="store_true",
        help="replace an existing list or library, rather than add to it",
    )
    add_flags(parser, "import", "export")


def run(arguments: Namespace) -> int:
    settings = settings_of(arguments) | {"scale": arguments.scale, "game": arguments.game}
    settings["animations"] = not arguments.no_export_animations
    settings["collection"] = arguments.collection
    settings["saving"] = {key: vars(arguments)[key] for key in ("only_this_file", "replace_tables")}
    inputs, targets = _plan(with_wildcards(arguments.inputs), arguments.output, arguments.to)
    tasks = [
        Task(
            "converting",
            str(source.path),
            str(target),
            settings,
            is_named=target == Path(arguments.output),
        )
        for source, target in zip(inputs, targets, strict=True)
    ]
    batch = Batch(inputs, tasks)
    batch.run(arguments.jobs, arguments.timeout, Writer(tasks, arguments.overwrite).accept)
    return batch.summarise("converted")


def _listed() -> str:
    return ", ".join(extension[1:] for extension in _TARGETS)


def _writable(extension: str) -> str:
    if extension not in _TARGETS:
        raise UsageError(f'cannot write "{extension}" files. Choose one of {_listed()}')
    return extension


def _plan(paths: list[Path], typed: str, to: str | None) -> tuple[list[Input], list[Path]]:
    if not typed:
        raise UsageError("-o needs the name of a file or a folder")
    output = Path(typed)
    suffix = output.suffix.lower()
    is_one_file = len(paths) == 1 and not is_folder(paths[0])
    may_be_file = suffix and not typed.endswith(("/", os.sep)) and not os.path.isdir(output)  # noqa: PTH112
    if may_be_file and (suffix in _TARGETS or (is_one_file and not to)):
        if not is_one_file:
            raise UsageError(f"{output} is one file. Name a folder, and the format with --to")
        if to not in (None, _writable(suffix)):
            raise UsageError(f"--to {to} disagrees with {output}")
        return expand(paths), [output]
    if os.path.isfile(output):  # noqa: PTH113
        raise UsageError(f"{output} is a file, where a folder is needed")
    extension = _writable(to or ".glb")
    others = [each for each in INTERCHANGE if extension not in (each, PICTURE)]
    inputs = expand(paths, {*FILE_TYPES, *others}, leave_out=output)
    return inputs, plan_targets(inputs, output, extension)
