import pytest
from oldbones.core.checking import check_file
from oldbones.core.context import Context
from oldbones.core.formats import FILE_TYPES
from support.corpus import corpus_files
from support.every_format import SAMPLES, mutants, write_samples


@pytest.mark.parametrize("path", corpus_files(*FILE_TYPES))
def test_files_that_work_in_the_game_get_no_errors(path):
    assert [each for each in check_file(Context(path)) if each.severity == "error"] == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gets_findings_and_never_an_exception(name, tmp_path):
    path = write_samples(tmp_path) / name
    found = []
    for data in mutants(path, 60):
        path.write_bytes(data)
        found += check_file(Context(path))
    assert any(each.severity == "error" for each in found)
    assert all(str(each).isprintable() for each in found)


def test_a_file_that_cannot_be_read_is_an_error_with_its_place(tmp_path):
    (tmp_path / "a.wea").write_bytes(b"3\n0 WALL\n")
    (finding,) = check_file(Context(tmp_path / "a.wea"))
    assert (finding.severity, finding.place) == ("error", "line 1")
