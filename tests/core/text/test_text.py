import pytest
from oldbones.core import FormatError, text


@pytest.mark.parametrize("bom", [b"", b"\xef\xbb\xbf"])
def test_every_code_page_survives(bom):
    data = bom + b"ab" + bytes(range(256))
    decoded, has_bom = text.decode(data)
    assert decoded.startswith("ab")
    assert text.encode(decoded, has_bom) == data


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_is_refused_by_name(encoding):
    with pytest.raises(FormatError, match="UTF-16"):
        text.decode("objs".encode(encoding))


def test_a_letter_that_does_not_fit_is_named_with_its_line():
    with pytest.raises(FormatError, match=r'line 2: .*"Ж"'):
        text.encode("a\r\nЖ")


def test_lines_are_counted_as_an_editor_does():
    source = "a\r\nb\x85\nc\rd"
    assert text.split_lines(source) == ["a\r\n", "b\x85\n", "c\r", "d"]
    assert [text.line_at(source, at) for at in range(9)] == [1, 1, 1, 2, 2, 2, 3, 3, 4]
    assert [text.line_end(each) for each in (source, "a\nb", "a")] == ["\r\n", "\n", "\r\n"]


@pytest.mark.parametrize("word", ["nan", "inf", "1e999", "1_0", "", "1,5", "1.#QNAN", "9" * 5000])
@pytest.mark.parametrize("parse", [text.parse_float, text.parse_int])
def test_what_is_no_number_is_refused_with_its_line(parse, word):
    with pytest.raises(FormatError, match=r"^line 7: .{,100}$"):
        parse(word, 7)
    with pytest.raises(FormatError, match=r"^line 7: .{,100}$"):
        text.parse_floats(["1.5", word], 7)


def test_a_row_of_numbers_whose_sum_overflows_is_read():
    assert text.parse_floats(["1e308", "1e308", "-.5"]) == (1e308, 1e308, -0.5)


@pytest.mark.parametrize(
    ("value", "like", "spelled"),
    [
        (2.5, "1.0000", "2.5000"),
        (3, "1", "3"),
        (0.125, "1.0", "0.125"),
        (1 / 3, "1", "0.333333"),
        (1 / 3, "0.12345678", "0.33333333"),
        (-1e-9, "1.00", "0.00"),
    ],
)
def test_a_new_number_looks_like_its_neighbour_and_keeps_its_precision(value, like, spelled):
    assert text.spell_float(value, like) == spelled


def test_a_name_that_is_taken_in_any_letter_case_gets_the_next_free_number():
    names = text.TakenNames(["Tree", "TREE_3"])
    wanted = ["tree", "Tree", "tree", "Rock", "ROCK"]
    assert list(map(names.take, wanted)) == ["tree_2", "Tree_4", "tree_5", "Rock", "ROCK_2"]


def test_many_namesakes_do_not_each_try_every_earlier_number(monkeypatch):
    tried, is_taken = [], text.TakenNames.__contains__
    monkeypatch.setattr(
        text.TakenNames, "__contains__", lambda *both: tried.append(both) or is_taken(*both)
    )
    names = text.TakenNames()
    assert [names.take("Tree") for _ in range(100)][-1] == "Tree_100"
    assert len(tried) < 300
