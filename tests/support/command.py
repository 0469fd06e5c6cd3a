"""Running the `oldbones` command as a user does, and files to give it."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from oldbones.cli.outputs import Writer
from oldbones.cli.tasks import Task
from oldbones.core import write
from oldbones.core.scene.images import dds_of_pixels
from support import painkiller_samples

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
COMMAND = [sys.executable, "-P", "-m", "oldbones"]

needs_blender = pytest.mark.skipif(
    "bpy" not in sys.modules and not find_spec("bpy"), reason="bpy is not installed"
)

_SABOTAGE = """
import os, sys, time

def hook(event, arguments):
    name = os.path.basename(str(arguments[0])) if event == "open" else ""
    if name == "crash.pkmdl":
        os.kill(os.getpid(), 9)
    if name == "hang.pkmdl":
        with open(os.environ["HANGING_PID"], "w") as file:
            file.write(str(os.getpid()))
        time.sleep(100)

sys.addaudithook(hook)
"""


def oldbones(*words, **options):
    result = subprocess.run(
        [*COMMAND, *map(str, words)], capture_output=True, text=True, timeout=300, **options
    )
    assert "Traceback" not in result.stderr and "unexpected" not in result.stderr, result.stderr
    return result


def converted(source, target, *data_folders, **export_options):
    """What `convert` says, having done its work in this process. Use the `blender` fixture."""
    from oldbones.addon.stored import preferences
    from oldbones.cli.blender.worker import attempt

    data = [*map(str, data_folders)]
    settings = {
        "data": data,
        "scale": None,
        "game": "",
        "saving": {},
        "overwrite": False,
        "animations": True,
        "import": {},
        "export": export_options,
    }
    with TemporaryDirectory() as scratch:
        task = Task(
            "converting", str(source), str(target), settings, f"{scratch}/task", is_named=True
        )
        outcome = attempt(task)
        preferences.extra_folders.clear()
        assert "unexpected" not in outcome.error
        if not outcome.error:
            Writer([task]).accept(task, outcome)
    return outcome


def sabotaged(folder):
    """An environment in which opening crash.pkmdl kills a Python, and hang.pkmdl stalls it."""
    (folder / "scratch").mkdir(parents=True)
    (folder / "sitecustomize.py").write_text(_SABOTAGE)
    modules = os.pathsep.join(filter(None, (str(folder), os.environ.get("PYTHONPATH"))))
    names = {"PYTHONPATH": modules, "HANGING_PID": folder / "pid", "TMPDIR": folder / "scratch"}
    return os.environ | {name: str(path) for name, path in names.items()}


def square(path):
    """A skinned Painkiller model, whose texture is called "skin"."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write(painkiller_samples.model(), path)
    return path


def red_skin(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "skin.dds").write_bytes(dds_of_pixels(np.full((4, 4, 4), [255, 0, 0, 255], np.uint8)))


def files_under(folder):
    return sorted(
        each.relative_to(folder).as_posix() for each in folder.rglob("*") if each.is_file()
    )


def picture(path):
    """RGBA from 0 to 1, top row first, as Blender decodes it."""
    import bpy

    image = bpy.data.images.load(str(path))
    pixels = np.array(image.pixels[:]).reshape(image.size[1], image.size[0], 4)[::-1]
    bpy.data.images.remove(image)
    return pixels
