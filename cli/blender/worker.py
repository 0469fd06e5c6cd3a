"""A Blender that takes tasks from stdin until the command that started it is gone."""

import json
import os
import sys
import traceback
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import bpy

from ... import register
from ...addon.stored import preferences
from ...core.errors import FormatError, MissingModelError, UnusableError, about_file
from ...core.report import Report
from ..tasks import REPLY_MARK, Outcome, Task, drafting

_PROBE_BYTES = 1 << 16


def serve() -> NoReturn:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What Blender prints goes to the log.

    def reply(outcome: Outcome) -> None:
        replies.write(b"\n" + REPLY_MARK + json.dumps(asdict(outcome)).encode() + b"\n")
        replies.flush()

    try:
        reply(Outcome())
        for line in sys.stdin.buffer:
            reply(attempt(Task(**json.loads(line))))
    finally:
        os._exit(0)  # Blender's own shutdown can hang.


def _require_whole(draft: str) -> None:
    """On a full disk, some of Blender's writers cut a file short and say nothing."""
    with drafting():
        size = Path(draft).stat().st_size
        with Path(draft).open("ab") as file:
            file.write(bytes(_PROBE_BYTES))
        os.truncate(draft, size)


def attempt(task: Task) -> Outcome:
    outcome, report = Outcome(), Report()
    try:
        with about_file(task.source):
            Path(task.folder).mkdir()
            bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
            preferences.extra_folders[:] = map(Path, task.settings["data"])
            outcome = import_module(f".{task.action}", __package__).perform(task, report)
            for draft in outcome.files.values():
                _require_whole(draft)
    except FormatError as error:
        is_about_source = str(error.path) == task.source
        outcome.error = str(error) if is_about_source else f"{task.source}: {error}"
        if isinstance(error, UnusableError):
            outcome.skip_reason = error.reason
        elif isinstance(error, MissingModelError):
            outcome.skip_reason = "no model found (--data names the game's folder)"
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        outcome.error = (
            f"{task.source}: unexpected {error!r} in {Path(place.filename).name}, "
            f"line {place.lineno}. This is a fault in Oldbones; please report it"
        )
    own_name = f"{Path(task.source).name}: "
    outcome.messages = [
        f"{finding.severity}: {str(finding).removeprefix(own_name)}" for finding in report.findings
    ]
    return outcome


if __name__ == "__main__":
    register()
    serve()
