"""Show models in OpenMW, one after another, and say what the engine made of each."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from oldbones.core import write
from oldbones.core.morrowind.codecs import nif

from .game import master_file

SIDE = 400
_SETTINGS = f"""
[Video]
resolution x = {SIDE}
resolution y = {SIDE}
framerate limit = 60
[Camera]
viewing distance = 100000
[Navigator]
enable = false
[Lua]
lua num threads = 0
[Shaders]
minimum interior brightness = 0
"""
_COMPLAINT = re.compile(
    r"\[[\d:.]+ (?:[EW]\] (?!Quit requested|stack traceback|\s*\[C\])|I\] (?=BulletNif))(.*)"
)


@dataclass(frozen=True)
class Job:
    model: str
    """Its path from the meshes folder."""
    group: str = ""
    """An animation group in which to hold it, `share` of the way through."""
    share: float = 0
    watch: tuple[float, ...] = ()
    """Without a group: the seconds to let it play by itself before each further look."""


@dataclass
class Sight:
    time: float
    """On the model's timeline, or -1 if no group plays."""
    clock: float
    """The world's time, on which all runs that plays by itself."""
    seen: list = field(default_factory=list)
    """Where rays hit what is drawn, in the file's units. They also hit what keys have hidden."""
    solid: list = field(default_factory=list)
    """Where they hit its collision."""
    picture: np.ndarray | None = None


@dataclass
class Result:
    log: list = field(default_factory=list)
    """The engine's complaints."""
    sights: list = field(default_factory=list)


def look(system, data, jobs):
    """A Result for each Job. `system` is what .ci/openmw installs; `data` is a Data Files."""
    with tempfile.TemporaryDirectory(dir=system) as name:
        work = Path(name)
        _set_up(work, Path(data), jobs)
        # Without a terminal, a fatal error waits in a message box.
        terminal = os.openpty()
        streams = {"stdin": terminal[1], "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        try:
            command = _command(system, f"/{work.name}", seconds=120 + 15 * len(jobs))
            with subprocess.Popen(command, text=True, errors="replace", **streams) as engine:
                return _listen(engine.stdout, work / "Xvfb_screen0")
        finally:
            for end in terminal:
                os.close(end)


def _set_up(work, data, jobs):
    game = work / "game"
    shutil.copytree(data, work / "data")
    shutil.copytree(Path(__file__).with_name("lua"), game)
    (game / "room.esm").write_bytes(master_file([job.model for job in jobs]))
    (game / "meshes").mkdir()
    player = nif.Document(blocks=[nif.NiNode(name="Bip01")], roots=[0])
    for name in ("base_anim", "xbase_anim", "base_anim.1st", "xbase_anim.1st"):
        write(player, game / f"meshes/{name}.nif")
    rows = (
        f"{{ group = {json.dumps(job.group.lower())}, share = {job.share}, "
        f"watch = {{ {', '.join(map(str, job.watch))} }} }}"
        for job in jobs
    )
    (game / "jobs.lua").write_text(f"return {{ {', '.join(rows)} }}")
    lines = [f"data=/{work.name}/game", f"data=/{work.name}/data"]
    lines += [f"fallback-archive={path.name}" for path in sorted(data.glob("*.[bB][sS][aA]"))]
    lines += ["content=room.esm", "content=look.omwscripts", ""]
    (work / "openmw.cfg").write_text("\n".join(lines))
    (work / "settings.cfg").write_text(_SETTINGS)


def _command(system, home, seconds):
    return [
        *("timeout", str(seconds), "chroot", system),
        *("env", "-i", f"HOME={home}", "PATH=/usr/bin", "OPENMW_DISABLE_CRASH_CATCHER=1"),
        *("xvfb-run", "-a", "-s", f"-screen 0 {SIDE}x{SIDE}x24 -nolisten tcp -fbdir {home}"),
        *("/usr/games/openmw", "--config", home, "--skip-menu", "--start=room"),
        *("--no-sound", "--no-grab"),
    ]


def _listen(lines, screen):
    results, log = [], []
    for line in lines:
        log.append(line)
        if said := re.search(r"LOOK (\w+)(.*)", line):
            word, values = said[1], [float(each) for each in said[2].split()]
            if word == "start":
                results.append(Result())
            elif word == "time":
                results[-1].sights.append(Sight(*values))
            elif word == "picture":
                pixels = np.frombuffer(screen.read_bytes()[-SIDE * SIDE * 4 :], np.uint8)
                results[-1].sights[-1].picture = pixels.reshape(SIDE, SIDE, 4)[..., 2::-1]
            else:
                getattr(results[-1].sights[-1], word).append(values)
        elif results and (complaint := _COMPLAINT.match(line)):
            results[-1].log.append(complaint[1].strip())
    if not any("Quit requested" in line for line in log):
        raise RuntimeError("OpenMW stopped early:\n" + "".join(log[-30:]))
    return results
