"""The `oldbones` command: its parser, and what its `commands` share."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..core.errors import FormatError
from ..core.text import code_page
from .console import FAILED, INTERRUPTED, WRONG_USAGE, UsageError, say

COMMANDS = {
    "convert": "convert files or folders between game formats, glb, gltf, fbx, obj and blend",
    "info": "say what a file holds",
    "check": "say what the game will reject or get wrong",
    "diff": "say what differs between two files",
    "preview": "render a picture of a model, an animation or a folder",
    "ls": "list the files of an archive or an installed game",
    "extract": "copy files out of an archive",
    "pack": "make an archive of a folder",
}
_BROKEN_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


def main(words: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Names come from files, and the terminal may not have their letters.
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _run(sys.argv[1:] if words is None else words)
        sys.stdout.flush()
    except KeyboardInterrupt:
        say("interrupted")
        return INTERRUPTED
    except OSError as error:
        if error.errno not in _BROKEN_PIPE or error.filename:
            raise
        # The reader has left, as `head` does. Python would complain again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    return status


def _run(words: Sequence[str]) -> int:
    try:
        arguments = _parser(words).parse_args(words)
    except SystemExit as leaving:
        return WRONG_USAGE if leaving.code else 0
    try:
        with code_page.using(arguments.encoding or code_page.system()):
            status: int = arguments.run(arguments)
    except UsageError as error:
        say(f"oldbones {arguments.command}: error: {error}")
        return WRONG_USAGE
    except FormatError as error:
        say(f"error: {error}")
        return FAILED
    return status


def _code_page(name: str) -> str:
    try:
        return code_page.checked(name)
    except FormatError as error:
        raise argparse.ArgumentTypeError(error.cause) from None


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="oldbones", description="Convert, inspect and compare the files of classic PC games."
    )
    parser.add_argument("--version", action="version", version=f"oldbones {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name in words[:1]:  # Only the command that runs is loaded.
            module = import_module(f".commands.{name}", __package__)
            module.add_arguments(command)
            command.add_argument(
                "--encoding",
                type=_code_page,
                metavar="PAGE",
                help="the code page of the names in the games' files, such as cp1251 for Russian",
            )
            command.set_defaults(run=module.run)
    return parser
