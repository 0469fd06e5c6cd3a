"""Opening one model from an archive of 1 GB and 50,000 entries."""

import os
import shutil
import subprocess
import sys
import tracemalloc
from functools import partial
from pathlib import Path

from oldbones.addon import import_file
from oldbones.core.archives import WRITERS, open_archive
from oldbones.core.archives.archive import Member

from .timing import Job, best, empty_scene, heading, milliseconds, row

ENTRIES, SIZE = 50_000, 1 << 30
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
_MODEL, _TEXTURE = "meshes/bow.nif", "textures/wood.tga"


def _sparse_archive(path: Path) -> Path:
    """The example and its texture, among files that are holes and so take no room on disk."""
    each = SIZE // ENTRIES
    real = {_MODEL: EXAMPLES / "bow.nif", _TEXTURE: EXAMPLES / _TEXTURE}
    path.parent.mkdir(parents=True)
    with path.open("wb") as stream:

        def hole() -> list[bytes]:
            stream.seek(each, os.SEEK_CUR)
            return []

        kinds = ("meshes/{}/model_number_{}.nif", "textures/{}/texture_number_{}.dds")
        names = (kinds[n % 2].format(n % 26, n) for n in range(ENTRIES - 2))
        members = [Member(name, each, hole) for name in names]
        for name, file in real.items():
            members.append(Member(name, file.stat().st_size, partial(list, [file.read_bytes()])))
        WRITERS[path.suffix](members, stream)
        stream.truncate()
    return path


def _peak(job: Job) -> int:
    empty_scene()
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def large_archive(scratch: Path, repeats: int) -> None:
    archive = _sparse_archive(scratch / "game/Data Files/Morrowind.bsa")
    loose, packed = (partial(import_file, at) for at in (EXAMPLES / "bow.nif", archive / _MODEL))

    def forget_index() -> None:
        os.utime(archive, ns=(later := archive.stat().st_mtime_ns + 10**9, later))

    def run(*command: object) -> Job:
        return partial(subprocess.run, list(map(str, command)), check=True, timeout=60)

    heading("Archive of 1 GB and 50,000 entries", "Measured")
    _, loose_time, _, packed_time = best([empty_scene, loose, empty_scene, packed], repeats + 1)
    row("Importing the model from a folder", milliseconds(loose_time))
    row("From the archive, once its index is read", milliseconds(packed_time))
    first = best([empty_scene, forget_index, packed], repeats)[2]
    row("From the archive, the first time", milliseconds(first))
    forget_index()
    row("Memory that this adds, at its peak", f"{(_peak(packed) - _peak(loose)) / 1e6:.0f} MB")
    jobs = {
        "Reading the index": lambda: (forget_index(), open_archive(archive)),
        "`oldbones ls`, with Python's start": run(sys.executable, "-Pm", "oldbones", "ls", archive),
    }
    if shutil.which("bsatool"):
        jobs["`bsatool list`"] = run("bsatool", "list", archive)
    for name, time in zip(jobs, best(list(jobs.values()), repeats), strict=True):
        row(name, milliseconds(time))
