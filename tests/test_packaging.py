import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import oldbones
import pytest
from support.command import EXAMPLES, square

ROOT = Path(__file__).resolve().parents[1]
LAYERS = ("addon", "cli", "core")


def python(*words, **options):
    return subprocess.run(
        [sys.executable, *map(str, words)], capture_output=True, text=True, timeout=120, **options
    )


def sources():
    paths = (path for layer in LAYERS for path in (ROOT / layer).rglob("*.py"))
    return {path.relative_to(ROOT).as_posix() for path in paths}


def test_the_extension_and_the_package_have_one_version():
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text())
    assert manifest["version"] == oldbones.__version__


def test_the_zip_holds_the_source_alone_and_passes_blenders_validation(tmp_path):
    bpy = pytest.importorskip("bpy")
    archive = python(ROOT / "scripts" / "package", tmp_path).stdout.strip()
    with ZipFile(archive) as opened:
        names = set(opened.namelist())
    assert names == sources() | {"__init__.py", "blender_manifest.toml", "LICENSE"}
    (tool,) = Path(bpy.utils.resource_path("LOCAL")).glob("scripts/*/bl_pkg/cli/blender_ext.py")
    result = python(tool, "validate", archive)
    assert result.returncode == 0, result.stdout


def test_the_wheel_runs_away_from_the_checkout_with_numpy_alone(tmp_path):
    copy, site = tmp_path / "any name", tmp_path / "site"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info"))
    shutil.rmtree(copy / "build", ignore_errors=True)
    build = f"from setuptools.build_meta import build_wheel; build_wheel({str(tmp_path)!r})"
    python("-P", "-c", build, cwd=copy, check=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = {name.removeprefix("oldbones/") for name in wheel.namelist() if ".py" in name}
        wheel.extractall(site)
    assert names == sources() | {"__init__.py", "__main__.py"}
    link = shutil.copytree if sys.platform == "win32" else os.symlink  # There it takes a privilege.
    for path in Path(np.__file__).parents[1].glob("numpy*/"):
        link(path, site / path.name)
    model = square(tmp_path / "square.pkmdl")
    assert "triangles: 2" in python("-S", "-m", "oldbones", "info", model, cwd=site).stdout
    refusal = python("-S", "-m", "oldbones", "convert", model, "-o", "a.glb", cwd=site)
    assert refusal.returncode == 1 and "[blender]" in refusal.stderr


@pytest.mark.real_blender
@pytest.mark.windows
@pytest.mark.parametrize("name", ["bow.nif", "head.nif", "worm.pkmdl"])
def test_the_operators_give_back_an_examples_bytes_after_reopening(name, blender, tmp_path):
    import bpy
    from support.blender import save_and_reopen

    assert bpy.ops.oldbones.import_file(filepath=str(EXAMPLES / name)) == {"FINISHED"}
    save_and_reopen(tmp_path)
    assert bpy.ops.oldbones.export_file(filepath=str(tmp_path / name)) == {"FINISHED"}
    assert (tmp_path / name).read_bytes() == (EXAMPLES / name).read_bytes()


@pytest.mark.real_blender
def test_the_add_on_can_be_disabled_and_enabled_again(blender, tmp_path):
    import bpy

    oldbones.unregister()
    try:
        assert not hasattr(bpy.types.Object, "oldbones")
    finally:
        oldbones.register()
    assert bpy.ops.oldbones.import_file(filepath=str(square(tmp_path / "a.pkmdl"))) == {"FINISHED"}
