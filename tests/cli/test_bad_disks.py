"""A full disk, a read-only folder or a lock leaves the old file whole, and the message says why."""

import os
import re
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from oldbones.cli import main, outputs
from oldbones.core import FormatError
from support.command import EXAMPLES, converted, needs_blender

pytestmark = [needs_blender, pytest.mark.windows]

HEAD = EXAMPLES / "head.nif"
NOBODY = 65534
FILE_SHARE_READ = 1


@pytest.fixture
def folder():
    """Unlike tmp_path, any user may look into it."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@contextmanager
def full_disk(folder):
    resource = pytest.importorskip("resource", reason="Windows cannot limit the size of files")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2048, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def read_only(folder):
    user = os.geteuid()
    folder.chmod(0o555)
    os.seteuid(user or NOBODY)  # Root may write anywhere.
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755)


@contextmanager
def locked(folder, sharing):
    """By a handle that lets others read the file, as a game's does, or not even that."""
    import _winapi as api

    path = str(folder / "head.nif")
    handle = api.CreateFile(path, api.GENERIC_READ, sharing, 0, api.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        api.CloseHandle(handle)


if os.name == "nt":
    REMEDY = "[^.]+. If the game or another program has it open, close that"
    TROUBLES = [(partial(locked, sharing=sharing), REMEDY) for sharing in (FILE_SHARE_READ, 0)]
else:
    TROUBLES = [(full_disk, "File too large"), (read_only, "Permission denied")]


def old_file(folder, name):
    (folder / name).write_bytes(b"old")
    (folder / name).chmod(0o666)
    return folder / name


def assert_untouched(path):
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == b"old"


@pytest.mark.parametrize(("trouble", "cause"), TROUBLES)
def test_an_export_keeps_the_old_file(trouble, cause, blender, folder, tmp_path):
    from oldbones.addon import export_file, import_file

    import_file(HEAD)
    export_file(tmp_path / "head.nif")  # Loads the code, which the other user may not read.
    path = old_file(folder, "head.nif")
    with pytest.raises(FormatError, match=f"head.nif: {cause}"), trouble(folder):
        export_file(path, backup=True)
    assert_untouched(path)


@pytest.mark.parametrize(("trouble", "cause"), TROUBLES)
def test_convert_keeps_the_old_file(trouble, cause, folder, monkeypatch, capsys):
    monkeypatch.setattr(outputs, "write_results", trouble(folder)(outputs.write_results))
    path = old_file(folder, "head.nif")
    assert main(["convert", str(HEAD), "-o", str(path)]) == 1
    printed, said = capsys.readouterr()
    assert not printed and re.fullmatch(f"error: {re.escape(str(path))}: {cause}\n", said)
    assert_untouched(path)


@pytest.mark.parametrize("extension", ["nif", "obj", "blend"])
def test_a_file_that_was_cut_short_in_the_temporary_folder_is_not_delivered(
    extension, blender, folder
):
    path = old_file(folder, f"head.{extension}")
    with full_disk(folder):
        outcome = converted(HEAD, path)
    # Some versions of Blender notice it themselves, for a blend.
    assert "File too large" in outcome.error or "Failed to write" in outcome.error
    assert_untouched(path)


def test_a_temporary_folder_that_cannot_be_used_is_named(folder, monkeypatch, capsys):
    monkeypatch.setattr(tempfile, "tempdir", str(folder / "gone"))
    assert main(["convert", str(HEAD), "-o", str(folder / "head.glb")]) == 1
    assert "cannot write in the temporary folder" in capsys.readouterr().err
