import random
import re

import pytest
from oldbones import core
from oldbones.core import FormatError
from oldbones.core.formats import file_type
from oldbones.core.gothic.codecs import zen
from oldbones.core.gta3.codecs import col
from oldbones.core.morrowind.codecs import nif
from oldbones.core.text import code_page
from support.every_format import SAMPLES, write_samples

PAGES = ["cp1250", "cp1251", "cp1252", "cp1253", "cp866", "cp932", "cp936", "cp950", "utf-8"]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    return write_samples(tmp_path_factory.mktemp("samples"))


@pytest.mark.parametrize("page", PAGES)
def test_any_bytes_come_back_and_blender_can_hold_their_letters(page):
    chance = random.Random(1)
    twice_in_932, stand_in = b"\x87\x90 \xed\x40", "\uf780\x81".encode()
    for data in [twice_in_932, stand_in, *(chance.randbytes(12) for _ in range(500))]:
        with code_page.using(page):
            text = code_page.decode(data).encode().decode()
        with code_page.using(page):
            assert code_page.encode(text) == data


def test_one_odd_word_leaves_the_others_their_letters():
    with code_page.using("cp932"):
        assert code_page.decode(b"\x87\x90 " + "表".encode("cp932")).endswith(" 表")


def test_without_a_page_names_read_as_they_are_stored_in_old_blend_files():
    assert code_page.decode(b"\x9c\x81\xff") == "\x9c\x81ÿ"
    assert code_page.decode(b"\x9c\x81\xff", code_page.WINDOWS_1252) == "œ\x81ÿ"


@pytest.mark.parametrize("name", ["klingon", "utf-16", "utf-8-sig", "cp037", "hex", "a\0"])
def test_what_is_no_code_page_is_refused_by_name(name, samples):
    with pytest.raises(FormatError, match=f'"{name}" is not a code page.*cp1251'):
        core.read(samples / "beetle.asc", encoding=name)


def test_windows_has_its_ansi_page_as_the_default(samples, tmp_path, monkeypatch):
    path = tmp_path / "a.col"
    core.write(col.Document([col.Model(name="Дом")]), path, encoding="cp1251")
    with monkeypatch.context() as windows:
        windows.setattr(code_page.sys, "platform", "win32")
        windows.setattr(code_page.locale, "getencoding", lambda: "cp1251")
        assert core.read(path).models[0].name == "Дом"


def test_parkans_russian_names_stay_russian_on_a_western_windows(samples):
    with code_page.using("cp1252"):
        model = core.read(samples / "walker.msh")
        assert "башня" in map(model.name_of, range(len(model.nodes)))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_with_odd_bytes_in_a_name_keeps_them_under_any_page(name, samples, tmp_path):
    path, data = tmp_path / name, (samples / name).read_bytes()
    codec = file_type(samples / name).role.codec
    for word in dict.fromkeys(re.findall(rb"[A-Za-z]{4,}", data)):
        odd = data.replace(word, b"\x85\xa0\x98\xff" + word[4:])
        try:
            if codec.serialise(codec.parse(odd)) == odd:
                data = odd
        except FormatError:
            pass  # It was a keyword.
    path.write_bytes(data)
    for page in PAGES:
        core.write(core.read(path, encoding=page), path, encoding=page)
        assert path.read_bytes() == data, page


def test_lengths_count_bytes(tmp_path):
    document = nif.Document(blocks=[nif.NiStringExtraData(text="Дом")], roots=[0])
    core.write(document, tmp_path / "a.nif", encoding="utf-8")
    assert b"\x0a\0\0\0\x06\0\0\0" + "Дом".encode() in (tmp_path / "a.nif").read_bytes()
    with pytest.raises(FormatError, match="holds 21"):
        core.write(col.Document([col.Model(name="д" * 11)]), tmp_path / "a.col", encoding="utf-8")


@pytest.mark.parametrize("page", ["cp866", "cp932", "utf-8"])
def test_a_zen_reference_is_the_same_byte_in_every_page(page, tmp_path):
    path, document, target = tmp_path / "a.zen", zen.Document(), zen.Object(class_name="zCVob")
    document.root.items = [target, zen.Object.reference(target)]
    core.write(document, path, encoding="cp1252")
    first, second = core.read(path, encoding=page).root.objects
    assert second.target is first


def test_capitals_leave_other_letters_alone():
    assert code_page.upper("straße ÿµ łuk") == "STRAßE ÿµ łUK"
