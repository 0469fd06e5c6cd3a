"""Which part of the project may import which."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from itertools import takewhile
from pathlib import Path

import oldbones
import pytest
from oldbones.core.formats import GAMES, code_of
from support.command import needs_blender, square

ROOT = Path(oldbones.__file__).parent
BLENDER = {"bpy", "bmesh", "mathutils", "bpy_extras", "addon_utils", "gpu", "gpu_extras", "blf"}


# Imports run downwards. The names on one line do not import each other.
LAYERS = {
    ".": ["__main__", "__init__", "cli", "addon", "core"],
    "addon": [
        "__init__",
        "registration",
        "games",
        "ui",
        "morphs",
        "importing",
        "exporting",
        "build",
        "capture",
        "animation",
        "scope options",
        "stored",
        "blender",
    ],
    "core": [
        "__init__",
        "checking diff installations",
        "formats",
        " ".join(GAMES),
        "game",
        "differences",
        "context",
        "files",
        "archives",
        "changes",
        "scene",
        "binary",
        "text",
        "errors report",
    ],
}


def imports(*patterns):
    """Pairs of a file and the parts of a name that it imports. Our own names start with "."."""
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
    assert paths
    for path in paths:
        place = path.relative_to(ROOT)
        package = ".".join(["OURS", *place.parent.parts])
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((place, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                parts = ["." if part == "OURS" else part for part in module.split(".")]
                yield from ((place, [*parts, alias.name]) for alias in node.names)


def loaded_after(code):
    script = f"import os, sys\n{code}\nprint('LOADED', *sys.modules, flush=True)\nos._exit(0)"
    output = subprocess.check_output([sys.executable, "-P", "-c", script], text=True, timeout=120)
    return output.partition("LOADED")[2].split()


def module_of(name):
    """The file that holds an imported name of ours."""
    for length in range(len(name), 0, -1):
        folder = Path(*name[:length])
        for place in (folder / "__init__.py", Path(f"{folder}.py")):
            if (ROOT / place).is_file():
                return place
    raise AssertionError(name)


@pytest.fixture(scope="module")
def edges():
    """Pairs of a file and one that it imports."""
    everything = imports("*.py", "core/**/*.py", "addon/**/*.py", "cli/**/*.py")
    found = {(path, module_of(name)) for path, name in everything if name[0] == "."}
    # The root offers `register`, which loads the layers below only when it is called.
    return {(path, target) for path, target in found if target not in (path, Path("__init__.py"))}


def siblings(path, target):
    """The folder in which two files part ways, and the file or folder in it that holds each."""
    pairs = zip(path.parts, target.parts, strict=False)
    depth = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    names = (each.parts[depth].removesuffix(".py") for each in (path, target))
    return Path(*path.parts[:depth]).as_posix(), *names


def test_imports_run_down_the_layers(edges):
    upwards = []
    for path, target in edges:
        folder, importer, imported = siblings(path, target)
        if folder in LAYERS:
            depth = {name: at for at, line in enumerate(LAYERS[folder]) for name in line.split()}
            if depth[importer] >= depth[imported]:
                upwards.append(f"{path} imports {target}")
    assert not upwards


def test_no_files_or_folders_import_each_other_in_a_circle(edges):
    sorter = TopologicalSorter()
    for path, target in edges:
        folder, importer, imported = siblings(path, target)
        sorter.add(path, target)
        sorter.add(f"{folder}/{importer}", f"{folder}/{imported}")
    assert list(sorter.static_order())


def test_shared_code_imports_no_game(edges):
    def game_of(path):
        return next((part for part in path.parts[:3] if part in GAMES), None)

    strangers = {path for path, target in edges if game_of(target) not in (None, game_of(path))}
    assert strangers == {Path("core/formats.py")}


def test_core_imports_nothing_of_blender():
    assert not [(path, name) for path, name in imports("core/**/*.py") if name[0] in BLENDER]


def test_no_game_touches_the_disk_itself():
    methods = "is_file|is_dir|exists|stat|open|r?glob|iterdir|resolve"
    disk = rf"(?<!lookup)\.({methods})\(|\b(read|write)_bytes\("
    paths = [path for game in GAMES for path in (ROOT / "core" / game).rglob("*.py")]
    assert paths and not [path for path in paths if re.search(disk, path.read_text("utf-8"))]


def test_every_folder_says_its_job():
    folders = {path.parent for top in LAYERS["."] for path in (ROOT / top).rglob("*.py")}
    docstrings = {
        folder: ast.get_docstring(ast.parse((folder / "__init__.py").read_bytes()))
        for folder in folders
    }
    assert docstrings and not [folder for folder, text in docstrings.items() if not text]


def test_every_declared_format_has_its_code():
    for game in GAMES.values():
        assert code_of(game).roles.keys() == {each.extensions[0] for each in game.formats}


def test_nothing_but_numpy_and_blender_is_needed_and_our_own_imports_are_relative():
    allowed = {".", "numpy", *BLENDER, *sys.stdlib_module_names}
    everything = imports("*.py", "core/**/*.py", "addon/**/*.py", "cli/**/*.py")
    assert not [(path, name) for path, name in everything if name[0] not in allowed]


def test_info_check_and_diff_work_without_blender(tmp_path):
    path = str(square(tmp_path / "square.pkmdl"))
    lines = [["info", path], ["check", path], ["diff", path, path]]
    loaded = loaded_after(f"from oldbones.cli import main\nfor line in {lines}: main(line)")
    assert "oldbones.core.painkiller.codecs.pkmdl" in loaded and "bpy" not in loaded


@needs_blender
def test_enabling_the_add_on_loads_no_codec():
    loaded = loaded_after("import oldbones\noldbones.register()")
    assert "oldbones.addon.importing" in loaded
    assert not [name for name in loaded if ".codecs" in name or ".adapter" in name]
