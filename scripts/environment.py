"""Installs what the other scripts need, under .venvs in the checkout and without root.

This runs before anything is installed, so it keeps to the standard library of Python 3.8.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
VENVS = ROOT / ".venvs"
IS_WINDOWS = os.name == "nt"
PYTHON_OF_BLENDER = {"4.2": "3.11", "4.5": "3.11", "5.3": "3.13"}
DEBIAN_LIBRARIES = (
    *("libbsd0", "libgl1", "libglvnd0", "libglx0", "libgomp1", "libice6", "libmd0", "libsm6"),
    *("libuuid1", "libx11-6", "libxau6", "libxcb1", "libxdmcp6", "libxext6", "libxfixes3"),
    *("libxi6", "libxkbcommon0", "libxrender1", "libxxf86vm1"),
)


def use_blender(*groups: str, version: str | None = None) -> Path:
    """A Python with bpy and those groups of the lock file. Its tools are put on the PATH."""
    with _plain_errors():
        version = version or os.environ.get("OLDBONES_BLENDER") or _default_blender()
        if version not in PYTHON_OF_BLENDER:
            sys.exit(f"error: OLDBONES_BLENDER is {version}. Choose 4.2, 4.5 or 5.3")
        venv = VENVS / version
        wanted = {"bpy" + version.replace(".", ""), *groups}
        if not _is_ready(venv, wanted):
            with _installing():
                if not _is_ready(venv, wanted):  # Another call may have done it meanwhile.
                    _install_packages(venv, wanted)
        if sys.platform == "linux":
            _use_system_libraries(venv)
    _prepend("PATH", _python_in(venv).parent)
    return _python_in(venv)


def use_uv() -> str:
    with _plain_errors(), _installing():
        return _uv()


def hand_over(*command: str | Path) -> None:
    """End as that command, which gets the terminal and Ctrl-C, and gives the exit status."""
    words = [str(word) for word in command]
    if not IS_WINDOWS:
        os.execv(words[0], words)
    # On Windows execv would return to the prompt at once, and split arguments at spaces.
    for number in (signal.SIGINT, signal.SIGBREAK):
        signal.signal(number, lambda *_: None)  # The console tells the command too.
    status = subprocess.call(words)
    sys.exit(status - 2**32 if status >= 2**31 else status)  # sys.exit takes a signed number.


# The packages


def _python_in(venv: Path) -> Path:
    return venv / ("Scripts/python.exe" if IS_WINDOWS else "bin/python")


def _fingerprint() -> str:
    """Changes with the dependencies, and when the checkout moves."""
    contents = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "uv.lock")]
    return hashlib.sha256(b"".join([os.fsencode(ROOT), *contents])).hexdigest()


def _receipt(venv: Path) -> dict:
    """What the last finished installation put there. Empty if its Python has since gone."""
    with suppress(OSError, ValueError):
        receipt = json.loads((venv / "receipt.json").read_bytes())
        if _python_in(venv).exists() and Path(receipt["python"]).exists():
            return receipt
    return {}


def _is_ready(venv: Path, groups: set[str]) -> bool:
    receipt = _receipt(venv)
    return receipt.get("fingerprint") == _fingerprint() and groups <= set(receipt["groups"])


def _has_locked_bpy(venv: Path) -> bool:
    lock = (ROOT / "uv.lock").read_text(encoding="utf-8")
    versions = re.findall(r'^name = "bpy"\nversion = "(.+)"', lock, re.MULTILINE)
    packages = "Lib/site-packages" if IS_WINDOWS else "lib/*/site-packages"
    return any(any(venv.glob(f"{packages}/bpy-{each}.dist-info")) for each in versions)


def _install_packages(venv: Path, groups: set[str]) -> None:
    receipt, fingerprint = _receipt(venv), _fingerprint()
    if receipt and _has_locked_bpy(venv):
        # bpy's wheel names the wrong Python, so uv would replace it under calls that are using it.
        python = receipt["python"]
        options = ["--python", _python_in(venv), "--no-install-package", "bpy"]
    else:
        (venv / "receipt.json").unlink(missing_ok=True)
        version = PYTHON_OF_BLENDER[venv.name]
        python = _find_python(version) or _install_python(version)
        options = ["--python", python]
        _say(f"Installing Blender {venv.name} as a Python module (about 400 MB, once)")
    if receipt.get("fingerprint") == fingerprint:
        groups = groups | set(receipt["groups"])
    options += [f"--group={group}" for group in sorted(groups)]
    sync = [_uv(), "sync", "--quiet", "--frozen", "--inexact", "--project", ROOT, *options]
    _run(*sync, env={**os.environ, "VIRTUAL_ENV": "", "UV_PROJECT_ENVIRONMENT": str(venv)})
    receipt = {"fingerprint": fingerprint, "groups": sorted(groups), "python": python}
    (venv / "receipt.json").write_text(json.dumps(receipt))


# uv and Python


def _uv() -> str:
    os.environ.setdefault("UV_SYSTEM_CERTS", "1")
    _prepend("PATH", VENVS / "uv" / "bin")
    if not re.match(r"uv (?!0\.[0-7]\.)", _output("uv", "--version")):
        _say("Installing uv")
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade"]
        _run(*install, "--target", VENVS / "uv", "uv==0.13.*")
        if not _output("uv", "--version"):
            sys.exit(f"error: uv is installed in {VENVS / 'uv'}, but does not run on this system")
    return shutil.which("uv") or "uv"


def _default_blender() -> str:
    """Whichever spares the download of a Python. It is remembered, since looking is slow."""
    memo = VENVS / "default"
    with suppress(FileNotFoundError):
        if version := memo.read_text():
            return version
    with _installing():
        if not memo.exists() or not memo.read_text():
            memo.write_text("5.3" if not _find_python("3.11") and _find_python("3.13") else "4.5")
        return memo.read_text()


def _find_python(version: str) -> str | None:
    name = f"python{version}"
    found = _output(_uv(), "python", "find", "--no-project", "--system", version)
    if found := found or _output("pyenv", "whence", "--path", name):
        return found.splitlines()[-1]
    folders = [VENVS / name, *sorted(VENVS.glob(f"pythons/cpython-{version}.*"), reverse=True)]
    programs = (folder / ("python.exe" if IS_WINDOWS else f"bin/{name}") for folder in folders)
    return next((str(program) for program in programs if program.exists()), None)


def _install_python(version: str) -> str:
    _say(f"Installing Python {version}")
    with_uv = [_uv(), "python", "install", "--no-bin", "--no-registry", version]
    with_uv += ["--install-dir", VENVS / "pythons"]
    with_micromamba = ["micromamba", "create", "--yes", "--quiet", "--override-channels"]
    with_micromamba += ["--channel", "conda-forge", "--prefix", VENVS / f"python{version}"]
    for command in (with_uv, [*with_micromamba, f"python={version}"]):
        with suppress(OSError, subprocess.CalledProcessError):
            _run(*command)
        if python := _find_python(version):
            return python
    sys.exit(f"error: Python {version} is needed, and neither uv nor micromamba could install it")


# Linux's libraries


def _use_system_libraries(venv: Path) -> None:
    """The bpy module links to X11 and OpenGL, although it opens no window."""
    folder = VENVS / "libraries" / "lib"
    if not _missing_libraries(venv):
        return
    _prepend("LD_LIBRARY_PATH", folder)
    if not _missing_libraries(venv):
        return
    with _installing():
        if _missing_libraries(venv) and shutil.which("apt-get"):
            _fetch_debian_libraries(folder)
    if missing := _missing_libraries(venv):
        sys.exit(f"error: install these libraries: {', '.join(missing)}")


def _missing_libraries(venv: Path) -> list[str]:
    report = _output("ldd", *venv.glob("lib/*/site-packages/bpy/__init__.so"))
    return sorted(set(re.findall(r"(\S+) => not found", report)))


def _fetch_debian_libraries(folder: Path) -> None:
    _say("Fetching the system libraries that Blender needs")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        (scratch / "lists" / "partial").mkdir(parents=True)
        apt = ["apt-get", "-qq", f"-oDir::State::Lists={name}/lists", f"-oDir::Cache={name}"]
        with suppress(subprocess.CalledProcessError):  # One unreachable source need not matter.
            _run(*apt, "update")
        _run(*apt, "download", *DEBIAN_LIBRARIES, cwd=scratch)
        for package in scratch.glob("*.deb"):
            _run("dpkg", "--extract", package, scratch / "files")
        for library in list((scratch / "files").rglob("*.so*")):
            library.replace(folder / library.name)


# Processes


@contextmanager
def _installing():
    """One call installs at a time. The system frees the lock however that call ends."""
    VENVS.mkdir(exist_ok=True)
    with (VENVS / "lock").open("w") as file:
        if IS_WINDOWS:
            import msvcrt

            while True:  # The call that waits by itself gives up after ten seconds.
                with suppress(OSError):
                    msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                    break
                time.sleep(0.2)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextmanager
def _plain_errors():
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(130)
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: this ended with status {error.returncode}: {' '.join(error.cmd)}")
    except OSError as error:
        sys.exit(f"error: could not install into {VENVS}: {error}")


def _run(*command: str | Path, **options) -> None:
    """Standard input and output are left for the command that the user asked for."""
    words = [str(word) for word in command]
    subprocess.run(words, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True, **options)


def _output(*command: str | Path) -> str:
    """Empty if the program is absent or fails."""
    words = [str(word) for word in command]
    with suppress(OSError, subprocess.CalledProcessError):
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, check=True)
        return os.fsdecode(done.stdout).strip()
    return ""


def _prepend(variable: str, folder: Path) -> None:
    others = os.environ.get(variable)
    os.environ[variable] = f"{folder}{os.pathsep}{others}" if others else str(folder)


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
