"""What the command line meets on Windows alone."""

import os
import shutil
import subprocess
import sysconfig
import venv

import pytest
from oldbones.cli import main
from oldbones.core import write
from oldbones.core.gta3.codecs import col
from support.archives import packed
from support.command import (
    COMMAND,
    EXAMPLES,
    files_under,
    needs_blender,
    oldbones,
    sabotaged,
    square,
)

pytestmark = [pytest.mark.windows, pytest.mark.skipif(os.name != "nt", reason="needs Windows")]

# A signal cannot be sent to a process without a console, so it raises its own.
_BREAKING = """
import os, signal, sys, threading, time
from oldbones.cli import main

def press_ctrl_break():
    while not all(map(os.path.exists, ["out/first.glb", os.environ["HANGING_PID"]])):
        time.sleep(0.05)
    signal.raise_signal(signal.SIGBREAK)

threading.Thread(target=press_ctrl_break, daemon=True).start()
sys.exit(main())
"""


@needs_blender
def test_two_workers_convert_a_wildcard_between_folders_of_any_name(tmp_path):
    mod, out = tmp_path / "Мои моды [2]", tmp_path / "żółw 猫"
    sources = [square(mod / name) for name in ("чёрт.pkmdl", "big imp.pkmdl")]
    shutil.copy(EXAMPLES / "bow.nif", mod)
    result = oldbones("convert", mod / "*.pkmdl", "-o", out, "--to", "pkmdl", "--jobs", 2)
    assert result.returncode == 0 and len(result.stdout.splitlines()) == 2
    assert files_under(out) == sorted(each.name for each in sources)
    assert all((out / each.name).read_bytes() == each.read_bytes() for each in sources)


def test_check_takes_a_wildcard_and_names_one_that_matches_nothing(tmp_path, capsys):
    (tmp_path / "cut.nif").write_bytes(b"cut")
    assert main(["check", str(tmp_path / "c?t.*"), str(tmp_path / "*.kf")]) == 1
    said = "".join(capsys.readouterr())
    assert "cut.nif" in said and "*.kf" in said


@needs_blender
def test_ctrl_break_in_a_virtual_environment_leaves_whole_files_and_nothing_else(tmp_path):
    """There, python.exe is a launcher, and a worker is its child."""
    venv.create(tmp_path / "venv")
    for name in ("first", "hang", "last"):
        square(tmp_path / "mod" / f"{name}.pkmdl")
    environment = sabotaged(tmp_path / "trap")
    environment["PYTHONPATH"] += os.pathsep + sysconfig.get_path("purelib")
    python = [tmp_path / "venv/Scripts/python.exe", "-P", "-c", _BREAKING]
    result = subprocess.run(
        [*python, "convert", "mod", "-o", "out", "--jobs", "1"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        timeout=300,
    )
    assert result.returncode == 130, result.stderr
    assert set(files_under(tmp_path / "out")) == {"first.glb"}
    assert not list((tmp_path / "trap/scratch").iterdir())


def test_a_reader_that_leaves_early_causes_no_traceback(tmp_path):
    archive = packed(tmp_path / "a.bsa", {f"{number}.nif": b"" for number in range(2000)})
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "ls", archive], **pipes) as process:
        process.stdout.close()
        assert process.wait(timeout=120) == 1
        assert b"Error" not in process.stderr.read()


def test_names_are_in_the_ansi_code_page_also_in_pythons_utf_8_mode(tmp_path):
    """Blender runs Python in that mode."""
    name = b"\x9c\xe4\xf0"
    write(col.Document([col.Model(name=name.decode("mbcs"))]), tmp_path / "a.col")
    assert name in (tmp_path / "a.col").read_bytes()
    archive = packed(tmp_path / "a.bsa", {"xyz.nif": b""})
    archive.write_bytes(archive.read_bytes().replace(b"xyz", name))
    result = oldbones("ls", archive, env=os.environ | {"PYTHONUTF8": "1"}, encoding="utf-8")
    assert result.stdout == f"{name.decode('mbcs')}.nif\n"
