import pytest
from oldbones.cli.inputs import expand
from oldbones.cli.outputs import Writer, plan_targets, write_results
from oldbones.cli.tasks import Outcome, Task
from oldbones.core import FormatError


def planned(folder, names, extension, output="out"):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    targets = plan_targets(expand([folder / name for name in names]), folder / output, extension)
    return [target.name for target in targets]


def test_rivals_for_a_name_keep_their_old_extension_whatever_the_letter_case(tmp_path):
    names = ["a/bow.nif", "a/BOW.kf", "b/bow.nif", "a/head.nif"]
    expected = ["bow.nif.glb", "BOW.kf.glb", "bow.nif-2.glb", "head.glb"]
    assert planned(tmp_path, names, ".glb") == expected


def test_an_output_never_replaces_another_input(tmp_path):
    assert planned(tmp_path, ["bow.glb", "bow.nif"], ".nif", ".") == ["bow.glb.nif", "bow.nif"]


def test_a_folder_gives_each_file_once_without_hidden_ones_or_old_output(tmp_path):
    for name in ("b.NIF", "a.kf", "._a.nif", "notes.txt", ".git/c.nif", "out/d.nif"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    inputs = expand([tmp_path, tmp_path / "a.kf"], leave_out=tmp_path / "out")
    assert [each.path.name for each in inputs] == ["a.kf", "b.NIF"]


def test_a_file_in_the_place_of_a_folder_is_named(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(FormatError, match="out: this is a file, where a folder is needed"):
        write_results({tmp_path / "out/bow.glb": b""}, (), overwrite=False)


def test_inputs_may_share_a_texture_but_not_replace_it_with_another(tmp_path):
    tasks = [Task("", f"{name}.nif", str(tmp_path / f"{name}.gltf"), {}) for name in "abc"]
    writer = Writer(tasks)

    def deliver(task, name, data):
        (draft := tmp_path / "draft").write_bytes(data)
        writer.accept(task, Outcome({task.target: str(draft), str(tmp_path / name): str(draft)}))

    deliver(tasks[0], "wood.png", b"oak")
    deliver(tasks[1], "wood.png", b"oak")
    with pytest.raises(FormatError, match=r"belongs to b\.nif"):
        deliver(tasks[2], "Wood.png", b"pine")
    assert (tmp_path / "wood.png").read_bytes() == b"oak" and not (tmp_path / "c.gltf").exists()
