import os
import signal
import subprocess
import time

import pytest
from oldbones.cli import main, pool
from oldbones.core import read, write
from support import gothic_compiled_samples, painkiller_samples
from support.command import (
    COMMAND,
    EXAMPLES,
    converted,
    files_under,
    needs_blender,
    oldbones,
    picture,
    red_skin,
    sabotaged,
    square,
)
from support.gltf import Gltf, gap

pytestmark = needs_blender


def test_a_mod_converts_unattended_although_files_are_bad_or_kill_or_hang_blender(tmp_path):
    mod = tmp_path / "mod"
    for name in ("a/crash", "a/first", "b/hang", "b/deep/last"):
        square(mod / f"{name}.pkmdl")
    (mod / "cut.pkmdl").write_bytes((mod / "a/first.pkmdl").read_bytes()[:50])
    (mod / "junk.fbx").write_bytes(b"junk")
    write(painkiller_samples.animation(), mod / "orphan.walk.ani")
    write(gothic_compiled_samples.texture(), mod / "wood-c.tex")
    words = "convert", "mod", "-o", "out", "--jobs", 2, "--timeout", 8
    result = oldbones(*words, cwd=tmp_path, env=sabotaged(tmp_path / "trap"))
    assert result.returncode == 1
    assert files_under(tmp_path / "out") == ["a/first.glb", "b/deep/last.glb"]
    assert result.stdout.replace(os.sep, "/").split() == ["out/a/first.glb", "out/b/deep/last.glb"]
    skipped, failed = result.stderr.split("Skipped", 1)[1].split("Failed:")
    assert "orphan.walk.ani" in skipped and "wood-c.tex" in skipped
    assert all(name in failed for name in ("crash.pkmdl", "hang.pkmdl", "cut.pkmdl", "junk.fbx"))
    assert "2 files converted (2 with warnings), 2 skipped, 4 failed" in failed
    assert "texture not found" in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="test_windows.py has Windows' own signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_whole_files_and_no_process(stop, tmp_path):
    for name in ("first", "hang", "last"):
        square(tmp_path / "mod" / f"{name}.pkmdl")
    process = subprocess.Popen(
        [*COMMAND, "convert", "mod", "-o", "out", "--jobs", "1"],
        cwd=tmp_path,
        env=sabotaged(tmp_path / "trap"),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),
    )
    assert b"first.glb" in process.stdout.readline()
    pid = tmp_path / "trap" / "pid"
    while process.poll() is None and not (pid.exists() and pid.read_text()):
        time.sleep(0.02)
    process.send_signal(stop)
    _, errors = process.communicate(timeout=60)
    assert process.returncode == 130 and b"Traceback" not in errors
    assert files_under(tmp_path / "out") == ["first.glb"]
    assert not os.listdir(tmp_path / "trap" / "scratch")  # noqa: PTH208
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)


def test_no_file_is_lost_when_a_worker_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "TASKS_PER_WORKER", 2)
    sources = [square(tmp_path / "mod" / f"{name}.pkmdl") for name in "abc"]
    words = ["convert", tmp_path / "mod", "-o", tmp_path / "out", "--to", "PKMDL", "--jobs", 1]
    assert main([*map(str, words)]) == 0
    for source in sources:
        assert (tmp_path / "out" / source.name).read_bytes() == source.read_bytes()


def test_a_failed_conversion_keeps_the_old_output(tmp_path):
    write(painkiller_samples.animation(), tmp_path / "orphan.walk.ani")
    (tmp_path / "old.glb").write_bytes(b"old")
    result = oldbones("convert", "orphan.walk.ani", "-o", "old.glb", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "") and "model" in result.stderr
    assert (tmp_path / "old.glb").read_bytes() == b"old"


def test_a_model_and_its_texture_go_to_each_common_format_and_back(blender, tmp_path):
    source = square(tmp_path / "square.pkmdl")
    red_skin(tmp_path / "game" / "Textures")
    kinds = ["blend", "fbx", "gltf", "obj"]
    for kind in kinds:
        converted(source, tmp_path / f"there/{kind}/a b.{kind}", tmp_path / "game")
    assert "skin.png" in (tmp_path / "there/obj/a b.mtl").read_text()
    assert picture(tmp_path / "there/obj/skin.png")[0, 0].tolist() == [1, 0, 0, 1]
    assert b"\x89PNG" in (tmp_path / "there/fbx/a b.fbx").read_bytes()
    assert Gltf(tmp_path / "there/gltf/a b.gltf").json["images"][0]["uri"] == "skin.png"
    words = "convert", "there", "-o", "back", "--to", "pkmdl", "--jobs", 1
    assert oldbones(*words, cwd=tmp_path).returncode == 0
    positions = read(source).objects[0].model.meshes[0].vertices["position"]
    for kind in kinds:
        (mesh,) = read(tmp_path / "back" / kind / "a b.pkmdl").objects[0].model.meshes
        assert gap(positions, mesh.vertices["position"]) < 1e-4, kind
    assert (tmp_path / "back/blend/a b.pkmdl").read_bytes() == source.read_bytes()


def test_a_games_own_option_is_a_flag(tmp_path):
    source = square(tmp_path / "square.pkmdl")
    write(painkiller_samples.animation(), tmp_path / "square.walk.ani")
    assert oldbones("convert", source, "-o", tmp_path / "out/new.pkmdl", "--all-actions").stdout
    assert files_under(tmp_path / "out") == ["new.pkmdl", "new.walk.ani"]


def test_a_texture_becomes_a_png_with_its_alpha(blender, tmp_path):
    write(gothic_compiled_samples.texture(), tmp_path / "wood-c.tex")
    converted(tmp_path / "wood-c.tex", tmp_path / "wood.png")
    assert (picture(tmp_path / "wood.png") * 255).round()[0, 0].tolist() == [0x30, 0x20, 0x10, 0x40]


def test_a_library_without_models_is_skipped_in_a_folder(blender, tmp_path):
    outcome = converted(EXAMPLES / "parkan/Textures.lib", tmp_path / "a.glb")
    assert outcome.skip_reason == "nothing to show"
