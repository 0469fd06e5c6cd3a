"""The scripts, run in a small checkout whose uv and `oldbones` are stand-ins."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in for uv is a shell script")

SCRIPTS = Path(__file__).resolve().parents[1] / "scripts"

# Like the real one, it puts bpy in place anew at each sync, unless told to leave it out.
UV = """#!/bin/sh
echo "$*" >>"$UV_LOG"
case $1 in
--version) echo "uv 0.13.0" ;;
python) case $* in *--quiet*) ;; *) echo "$BASE_PYTHON" ;; esac ;;
sync)
    packages=$UV_PROJECT_ENVIRONMENT/lib/python3/site-packages
    mkdir -p "$UV_PROJECT_ENVIRONMENT/bin" "$packages/bpy-4.5.1.dist-info"
    ln -sf "$BASE_PYTHON" "$UV_PROJECT_ENVIRONMENT/bin/python"
    case $* in *"--no-install-package bpy"*) ;; *) echo "installed bpy" >>"$UV_LOG" ;; esac
    sleep "${UV_SECONDS:-0}"
    exit "${UV_STATUS:-0}" ;;
esac
"""
COMMAND = """
import json, sys, time
try:
    print(json.dumps(sys.argv[1:]), flush=True)
    if sys.argv[1:] == ["wait"]:
        time.sleep(30)
except KeyboardInterrupt:
    sys.exit(42)
sys.exit(3 if "fail" in sys.argv else 0)
"""


class Checkout:
    def __init__(self, root):
        self.root = root
        shutil.copytree(SCRIPTS, root / "scripts", ignore=shutil.ignore_patterns("benchmarks"))
        (root / "pyproject.toml").touch()
        self.lock_bpy("4.5.1")
        stand_ins = root / "stand-ins"
        stand_ins.mkdir()
        (stand_ins / "uv").write_text(UV)
        (stand_ins / "uv").chmod(0o755)
        (stand_ins / "oldbones.py").write_text(COMMAND)
        (stand_ins / "pytest.py").write_text("def main(): return 5")
        self.variables = {
            "PATH": f"{stand_ins}:{os.defpath}",
            "PYTHONPATH": str(stand_ins),
            "UV_LOG": str(root / "log"),
            "BASE_PYTHON": os.path.realpath(sys.executable),
        }

    def lock_bpy(self, version, rest=""):
        (self.root / "uv.lock").write_text(f'name = "bpy"\nversion = "{version}"\n{rest}')

    def start(self, script, *words, **variables):
        return subprocess.Popen(
            [sys.executable, self.root / "scripts" / script, *words],
            env=self.variables | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # A suite started in the background ignores Ctrl-C, and its children would too.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def run(self, script, *words, **variables):
        return ending(self.start(script, *words, **variables))

    def take_log(self):
        log = self.root / "log"
        lines = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return lines


def ending(process):
    output, errors = process.communicate(timeout=60)
    assert "Traceback" not in errors, errors
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "my checkout")


def test_arguments_and_exit_statuses_pass_through(checkout):
    words = ["fail", "two words", "", '"ż" $HOME *']
    result = checkout.run("oldbones", *words)
    assert (result.returncode, json.loads(result.stdout)) == (3, words)
    assert checkout.run("test").returncode == 5


def test_ctrl_c_reaches_the_command_which_chooses_the_status(checkout):
    process = checkout.start("oldbones", "wait")
    assert "wait" in process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert ending(process).returncode == 42


def test_a_ready_environment_is_left_untouched(checkout):
    checkout.run("test")
    assert "installed bpy" in checkout.take_log()
    assert checkout.run("oldbones").returncode == 0
    assert checkout.run("test").returncode == 5
    assert checkout.take_log() == []


def test_adding_the_test_tools_leaves_bpy_alone(checkout):
    checkout.run("oldbones")
    checkout.take_log()
    checkout.run("test")
    log = checkout.take_log()
    assert "--group=test" in log[-1] and "--inexact" in log[-1]
    assert "installed bpy" not in log


@pytest.mark.parametrize("version", ["4.5.1", "4.5.2"])
def test_a_changed_lock_file_is_followed_and_replaces_only_another_bpy(checkout, version):
    checkout.run("oldbones")
    checkout.take_log()
    checkout.lock_bpy(version, "# changed")
    checkout.run("oldbones")
    log = checkout.take_log()
    assert any(line.startswith("sync") for line in log)
    assert ("installed bpy" in log) == (version == "4.5.2")


def test_calls_side_by_side_on_a_fresh_checkout_install_once(checkout):
    processes = [checkout.start("oldbones", UV_SECONDS="0.5") for _ in range(4)]
    assert [ending(process).returncode for process in processes] == [0] * 4
    assert sum(line.startswith("sync") for line in checkout.take_log()) == 1


def test_a_failed_installation_is_reported_and_done_again(checkout):
    result = checkout.run("oldbones", UV_STATUS="2")
    assert (result.returncode, result.stdout) == (1, "") and "status 2" in result.stderr
    checkout.take_log()
    assert checkout.run("oldbones").returncode == 0
    assert "installed bpy" in checkout.take_log()


def test_an_environment_that_lost_its_python_is_made_again(checkout):
    checkout.run("oldbones")
    (checkout.root / ".venvs/4.5/bin/python").unlink()
    assert checkout.run("oldbones").returncode == 0


def test_a_variable_picks_the_blender(checkout):
    checkout.run("oldbones", OLDBONES_BLENDER="5.3")
    log = checkout.take_log()
    assert any(line.endswith("--system 3.13") for line in log)
    assert any("--group=bpy53" in line for line in log)
    refusal = checkout.run("oldbones", OLDBONES_BLENDER="3.6")
    assert refusal.returncode == 1 and "Choose 4.2, 4.5 or 5.3" in refusal.stderr
