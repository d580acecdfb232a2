import pickle
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_kanbun.kundoku.automaton import transduce
from spacy_kanbun.kundoku.dictionary import Dictionary, DictionaryError, make_entry, parse_entries, read_entries
from spacy_kanbun.kundoku.kakikudashi import kakikudashi
from spacy_kanbun.kundoku.kunten import unmarked

CLEAN = "孟嘗君\tまうしやうくん\n不亦楽乎\t亦た楽しからずや\n"


def pins(text, *entries, given=None):
    characters = unmarked(text)
    for index, fields in (given or {}).items():
        for name, value in fields.items():
            setattr(characters[index], name, value)
        characters[index].given = frozenset(fields)
    return Dictionary(make_entry(*entry.split()) for entry in entries).pins(characters)


def pinned(text, *entries):
    characters = unmarked(text)
    for index, fields in pins(text, *entries).items():
        for name, value in fields.items():
            setattr(characters[index], name, value)
    return characters


def test_a_name_is_one_word_with_one_ruby_and_an_open_end():
    found = pins("見孟嘗君", "孟嘗君 まうしやうくん")
    assert [found[index].get("compound") for index in (1, 2, 3)] == [True, True, None]
    assert (found[1]["furigana"], found[1]["ruby_span"]) == ("まうしやうくん", 3)
    assert not {"okurigana", "kaeriten"} & found[3].keys()
    assert 0 not in found


@pytest.mark.parametrize(
    ("phrase", "reading"),
    [
        ("不亦楽乎", "亦た楽しからずや"),
        ("未見海", "未だ海を見ざるなり"),
        ("学而時習之、不亦説乎", "学びて時に之を習ふ、亦説ばしからずや"),
        ("三省吾身", "吾が身を三省す"),
        ("而已", "のみ"),
        ("曰", "曰く"),
        ("逝矣", "逝けり"),
    ],
)
def test_a_house_reading_is_read_as_written(phrase, reading):
    assert kakikudashi(pinned(phrase, f"{phrase} {reading}")) == reading


@pytest.mark.parametrize(
    ("entry", "index", "open_fields"),
    [
        ("読書 書を読む", 0, set()),
        ("読書 書を読", 0, {"okurigana"}),
        ("読書 書を読む…", 0, {"okurigana"}),
        ("読書 書を読む〜", 0, {"okurigana"}),
        ("未見 未だ見ず…", 0, {"second_reading"}),
    ],
)
def test_only_an_open_ending_is_left_to_the_model(entry, index, open_fields):
    fields = pins(entry.split()[0], entry)[index]
    wanted = {"okurigana", "second_reading"} if fields["twice"] else {"okurigana"}
    assert wanted - fields.keys() == open_fields


@pytest.mark.parametrize("reading", ["説(よろこ)ぶ", "説（よろこ）ぶ", "よろこブ"])
def test_furigana_with_okurigana(reading):
    [character] = pinned("説", f"説 {reading}")
    assert (character.furigana, character.okurigana) == ("よろこ", "ブ")


def test_furigana_in_a_phrase_go_to_the_kanji_they_follow():
    characters = pinned("不亦説乎", "不亦説乎 亦(また)説(よろこ)ばしから{不ず}や")
    assert [character.furigana for character in characters] == ["ず", "また", "よろこ", "や"]


def test_the_longest_entry_wins_from_the_left():
    characters = pinned("孟嘗君子孟嘗", "孟嘗 まうしやう", "孟嘗君 まうしやうくん", "君子 くんし")
    assert [character.furigana for character in characters] == ["まうしやうくん", "", "", "", "まうしやう", ""]


@pytest.mark.parametrize("text", ["廉頗說", "廉颇说", "廉\U000e0100頗説", "\uf9a2頗説"])
def test_entries_match_every_form(text):
    assert pinned(text, "廉頗説 れんぱせつ")[0].furigana == "れんぱせつ"


def test_repeat_marks_and_private_characters():
    assert pins("堂々", "堂堂 だうだう")
    assert pins("王\ue000", "王\ue000 わうき")
    assert not pins("王\ue001", "王\ue000 わうき")


def test_only_the_entrys_own_commas_may_stand_in_a_match():
    assert not pins("孟、嘗君", "孟嘗君")
    assert not pins("孟\n嘗君", "孟嘗君")
    for text in ("山高、月小", "山高，月小", "山高月小"):
        assert len(pins(text, "山高、月小。 山高く、月小なり。")) == 4


@pytest.mark.parametrize(
    ("text", "entry", "given"),
    [
        ("無忌", "無忌 むき", {0: {"kaeriten": "レ"}}),
        ("無忌", "無忌 むき", {0: {"okurigana": "シ"}}),
        ("無忌", "無忌 むき", {0: {"kutoten": "。"}}),
        ("不無忌", "無忌 むき", {0: {"kaeriten": "レ"}}),
        ("無忌之", "無忌 むき", {1: {"kaeriten": "レ"}}),
        ("読書", "読書 書を読む", {0: {"kaeriten": ""}}),
        ("学而", "学而 学びて", {1: {"okurigana": "シテ"}}),
        ("未見", "未見 未だ見ず", {0: {"twice": False}}),
        ("有読論語者", "読論語 論語を読む", {0: {"kaeriten": "二"}, 4: {"kaeriten": "一"}}),
    ],
)
def test_an_entry_yields_to_another_order_given_in_the_text(text, entry, given):
    assert pins(text, entry)
    assert not pins(text, entry, given=given)


def test_an_entry_fills_in_around_what_is_given():
    name = pins(
        "見孟嘗君", "孟嘗君 まうしやうくん", given={0: {"kaeriten": "二"}, 3: {"kaeriten": "一", "furigana": "きみ"}}
    )
    assert name[1]["compound"]
    assert "furigana" not in name[1]
    phrase = pins("不知", "不知 知らず", given={0: {"okurigana": "ル"}})
    assert (phrase[0]["kaeriten"], phrase[1]["okurigana"]) == ("レ", "ラ")
    assert not {"furigana", "okurigana"} & phrase[0].keys()


def test_a_later_entry_replaces_an_earlier_one():
    assert pinned("説", "說 と", "説 よろこ")[0].furigana == "よろこ"


def test_the_longest_phrase_pickles():
    dictionary = pickle.loads(pickle.dumps(Dictionary([make_entry("山" * 100)])))
    assert len(dictionary.pins(unmarked("山" * 250))) == 200


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_they_are_saved(tmp_path, encoding, newline):
    path = tmp_path / "辞書 1.txt"
    path.write_bytes(CLEAN.replace("\n", newline).encode(encoding))
    assert read_entries(path) == parse_entries(CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        "# format: 1\n\n孟嘗君,まうしやうくん\n不亦楽乎, 亦た楽しからずや",
        '"# format: 1",,\n語句,読み,備考\n"孟嘗君","まうしやうくん","斉,\n四君"\n,,\n不亦楽乎,亦た楽しからずや,\n',
        '＃ 人名, "二年\n孟嘗君　まう しやうくん　# 斉\n  不亦楽乎 亦た楽しからずや\n',
        "孟嘗君\t\tまうしやうくん\t斉の人\n不亦楽乎,亦た楽しからずや\n",
        "孟嘗君、まうしやうくん\n不亦楽乎，亦た楽しからずや\n",
        CLEAN + CLEAN,
    ],
)
def test_files_as_they_are_typed(text):
    assert parse_entries(text) == parse_entries(CLEAN)


def test_a_first_entry_is_not_taken_for_a_heading():
    assert len(parse_entries("黄泉,よみ")) == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("読書\t本を読む", "has 本 more often"),
        ("読書\t読む", "leaves out 書"),
        ("読書しょ", "not a kanji"),
        ("説", "no reading"),
        ("。\tまる", "no kanji"),
        ("山高。月小\t山高し。月小なり", "more than one sentence"),
        ("孟、嘗\tまうしやう", "not one word"),
        ("説\t(よろこ)説ぶ", "straight after a kanji"),
        ("孟嘗君\tもうしょうくん", "another reading on line 1"),
        ("山" * 101, "100 characters at most"),
        ('"孟嘗', "do not pair"),
        ("# format: 2", "format 2"),
    ],
)
def test_a_bad_line_is_refused_with_its_number_and_cause(line, cause):
    with pytest.raises(DictionaryError, match=f"^Line 3: .*{cause}"):
        parse_entries(CLEAN + line)


def test_all_bad_lines_are_reported_together():
    with pytest.raises(DictionaryError, match="(?s)Line 1: .*Line 4: "):
        parse_entries(f"説\n{CLEAN}曰\n")


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "No such file"), (b"PK\x03\x04", "Save it as CSV"), (b"\x81\x00\xff", "not text")]
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, content, cause):
    path = tmp_path / "words.csv"
    if content:
        path.write_bytes(content)
    with pytest.raises(DictionaryError, match=f"(?s)words.csv.*{cause}"):
        read_entries(path)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.text("不未而之乎見々、。「", min_size=1, max_size=4),
    st.sampled_from(["\t", ",", " ", ""]),
    st.text('不未而之見々ずだのやをル(){}…、"#\n\0', max_size=6),
)
def test_any_line_is_refused_or_gives_valid_marks(phrase, separator, reading):
    with suppress(DictionaryError):
        for entry in parse_entries(phrase + separator + reading):
            characters = pinned(entry.phrase, f"{entry.phrase} {entry.reading}")
            assert set(transduce(characters)) == set(range(len(characters)))
