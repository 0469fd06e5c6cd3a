"""`blender --background --command oldbones`."""

import bpy

from .. import main
from ..tasks import WORKER_FLAG

_handles: list[object] = []


def _execute(words: list[str]) -> int:
    if words == [WORKER_FLAG]:
        from .worker import serve

        serve()
    return main(words)


def register() -> None:
    if not _handles:
        _handles.append(bpy.utils.register_cli_command("oldbones", _execute))


def unregister() -> None:
    while _handles:
        bpy.utils.unregister_cli_command(_handles.pop())
