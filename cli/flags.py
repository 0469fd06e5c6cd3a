"""The flags of the commands that use Blender, among them the options that games declare."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from ..core.files.disk import ARCHIVE_ENDINGS
from ..core.formats import GAMES
from ..core.installations import layout_of
from ..core.scene.properties import Property

Direction = Literal["import", "export"]
_MOST_DEFAULT_JOBS = 8


def number(kind: Callable[[str], Any], low: float, high: float) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not low <= (value := kind(text)) <= high:
            raise ArgumentTypeError(f"{text} is not from {low:g} to {high:g}")
        return value

    return number


def _folder(text: str) -> Path:
    if not os.path.exists(text):  # noqa: PTH110
        raise ArgumentTypeError(f"{text} is not a folder")
    settings = (ending for game in GAMES.values() for ending in layout_of(game).settings)
    if os.path.isfile(text) and not text.lower().endswith((*ARCHIVE_ENDINGS, *settings)):  # noqa: PTH113
        raise ArgumentTypeError(f"{text} is not a folder, an archive or a game's list of them")
    return Path(text)


def add_data_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=_folder,
        action="append",
        default=[],
        metavar="FOLDER",
        help="the installed game, a mod, an archive or openmw.cfg, in which textures and models "
        "are looked for; may be repeated",
    )


def add_overwrite_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--overwrite",
        action="store_true",
        help="also replace files that you did not name, and keep a .bak of each",
    )


def add_flags(parser: ArgumentParser, *directions: Direction) -> None:
    parser.add_argument(
        "-j",
        "--jobs",
        type=number(int, 1, 256),
        default=min(os.cpu_count() or 1, _MOST_DEFAULT_JOBS),
        metavar="N",
        help="how many Blenders work at once (default: %(default)s)",
    )
    parser.add_argument(
        "--timeout",
        type=number(float, 0.1, 1e6),
        default=300,
        metavar="SECONDS",
        help="give up on a file after this long (default: %(default)s)",
    )
    add_data_flag(parser)
    add_overwrite_flag(parser)
    parser.add_argument("--no-weld", action="store_true", help="keep vertices split at seams")
    parser.add_argument(
        "--no-animations", action="store_true", help="do not load a model's animation files"
    )
    for direction in directions:
        group = parser.add_argument_group(f"{direction} options of the games")
        for key, (games, option) in _declared(direction).items():
            flag = _flag(direction, key)
            text = f"{', '.join(games)}: {option.description}".replace("%", "%%")
            group.add_argument(flag, dest=f"{direction}_{key}", help=text, **_value_of(option))


def _flag(direction: Direction, key: str) -> str:
    is_shared = direction == "export" and key in _declared("import")
    return f"--{'export-' * is_shared}{key.replace('_', '-')}"


def with_flags(message: str) -> str:
    """Advice names an option as the export dialog does. Here it is a flag."""
    for key, (_, option) in _declared("export").items():
        advice = f'(?<=urn on )("?){re.escape(option.label)}\\1'
        message = re.sub(advice, _flag("export", key), message)
    message = message.replace("File > Export the Code Page (encoding)", "--encoding the page")
    return message.replace("turn on Overwrite", "add --overwrite")


def _declared(direction: Direction) -> dict[str, tuple[list[str], Property]]:
    options: dict[str, tuple[list[str], Property]] = {}
    for game in GAMES.values():
        for option in game.import_options if direction == "import" else game.export_options:
            options.setdefault(option.key, ([], option))[0].append(game.label)
    return options


def _value_of(option: Property) -> dict[str, Any]:
    default = option.default
    if isinstance(default, bool):
        return {"action": BooleanOptionalAction}
    if isinstance(default, tuple):
        return {"type": float, "nargs": len(default), "metavar": "N"}
    if option.choices:
        return {"type": type(default), "choices": list(option.choices)}
    return {"type": type(default), "metavar": "TEXT" if isinstance(default, str) else "N"}


def settings_of(arguments: Namespace) -> dict[str, Any]:
    """What a worker needs of the flags above."""

    def given(direction: Direction) -> dict[str, Any]:
        values = {key: vars(arguments).get(f"{direction}_{key}") for key in _declared(direction)}
        return {key: value for key, value in values.items() if value is not None}

    encoding = vars(arguments).get("encoding")
    general = {"weld": not arguments.no_weld, "animations": not arguments.no_animations}
    return {
        "data": [str(folder.absolute()) for folder in arguments.data],
        "overwrite": arguments.overwrite,
        "import": general | given("import") | {"encoding": encoding},
        "encoding": encoding,
        "export": given("export"),
    }
