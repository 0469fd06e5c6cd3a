"""`blender --background --command oldbones`."""

import os

import bpy

from .. import main
from ..tasks import WORKER_FLAG

_handles: list[object] = []


def _execute(words: list[str]) -> int:
    if words == [WORKER_FLAG]:
        from .worker import serve

        serve()
    status = main(words)
    # Into a pipe or a file, Blender's banner is written only at exit. It is not a result.
    os.dup2(2, 1)
    return status


def register() -> None:
    if not _handles:
        _handles.append(bpy.utils.register_cli_command("oldbones", _execute))


def unregister() -> None:
    while _handles:
        bpy.utils.unregister_cli_command(_handles.pop())
