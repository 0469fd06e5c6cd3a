"""Which part of the project may import which."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import oldbones
from oldbones.core.formats import GAMES, game_module
from support.command import needs_blender, square

ROOT = Path(oldbones.__file__).parent
BLENDER = {"bpy", "bmesh", "mathutils", "bpy_extras", "addon_utils", "gpu", "gpu_extras", "blf"}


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


def test_core_imports_neither_blender_nor_the_layers_above_it():
    assert not [
        (path, name)
        for path, name in imports("core/**/*.py")
        if name[0] in BLENDER or (name[0] == "." and name[1] != "core")
    ]


def test_the_bridge_imports_no_game():
    def is_games_own_interface(path, game):
        return path.parts[1] in ("operators", "panels") and path.name.startswith(game)

    assert not [
        (path, name)
        for path, name in imports("addon/**/*.py")
        if name[:2] == [".", "core"] and name[2] in GAMES
        if not is_games_own_interface(path, name[2])
    ]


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


def test_every_games_folder_has_the_same_shape():
    for game in GAMES.values():
        for each in game.formats:
            codec = game_module(game, f"codecs.{each.codec}")
            assert {"Document", "parse", "serialise", "summarise"} <= set(dir(codec))
            assert callable(game_module(game, f"checks.{each.codec}").check)
            if each.adapter:
                assert {"to_scene", "apply"} <= set(
                    dir(game_module(game, f"adapter.{each.adapter}"))
                )
