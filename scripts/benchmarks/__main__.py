"""Times Oldbones beside other tools, and prints the tables of docs/performance.md."""

import argparse
import os
import platform
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import oldbones

from . import archives, dff, district, levels, peers, scaling, shares
from .timing import heading

PEERS = {"io_scene_mw": peers.io_scene_mw, "pk_tools": peers.pk_tools, "dragonff": peers.dragonff}
PARTS = ("peers", "dff", "mpk", "gltf", "map", "text", "shares", "scaling", "archives", "district")


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmark", description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of the test corpus")
    for name in PEERS:
        parser.add_argument(f"--{name.replace('_', '-')}", type=Path, help="a checkout of it")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--repeats", type=int, default=3, help="the best of these counts")
    arguments = parser.parse_args()
    if not (arguments.corpus / "expected.json").exists():
        parser.error(f"{arguments.corpus} is not the corpus: it has no expected.json")
    print(f"Blender {bpy.app.version_string}, Python {platform.python_version()}")
    oldbones.register()
    try:
        with TemporaryDirectory() as scratch:
            _run(peers.Bench(arguments.corpus, Path(scratch), arguments.repeats), arguments)
    finally:
        oldbones.unregister()
    os._exit(0)  # What other add-ons leave registered makes Blender's shutdown hang.


def _run(bench: peers.Bench, arguments: argparse.Namespace) -> None:
    if {"peers", "dff", "mpk", "gltf", "map"} & set(arguments.only):
        heading("Case", "Oldbones", "Other tool", "Its time", "Times as fast")
    for name, run in PEERS.items() if "peers" in arguments.only else ():
        if folder := getattr(arguments, name):
            run(bench, folder)
    if "dff" in arguments.only and arguments.dragonff:
        dff.beside_dragonff(bench, arguments.dragonff)
    if "mpk" in arguments.only and arguments.pk_tools:
        levels.beside_pk_tools(bench, arguments.pk_tools)
    if "gltf" in arguments.only:
        peers.gltf(bench)
    if "map" in arguments.only:
        peers.large_map(bench)
    if "text" in arguments.only:
        heading("File", "`core.read`", "`bytes.split()`", "Times the cost")
        peers.text_formats(bench)
    if "shares" in arguments.only and not shutil.which("py-spy"):
        print("\nBlender's share is left out: it needs py-spy on the PATH", flush=True)
    elif "shares" in arguments.only:
        heading("Files", "In", "Out")
        shares.blenders_own(bench)
    if "scaling" in arguments.only:
        growth = ("Growth in", "Without Blender's update", "Growth out", "Growth of memory")
        heading("Case", "In", "Out", *growth)
        scaling.tenfold(bench.scratch, bench.repeats)
        levels.tenfold(bench.scratch, bench.repeats)
    if "archives" in arguments.only:
        archives.large_archive(bench.scratch, bench.repeats)
    if "district" in arguments.only:
        district.run(bench, arguments.dragonff)


main()
