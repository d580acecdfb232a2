from dataclasses import replace
from xml.etree import ElementTree

import conllu
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_kanbun.kundoku.alignment import align
from spacy_kanbun.kundoku.kakikudashi import kakikudashi
from spacy_kanbun.kundoku.kunten import Character, Note, unmarked
from spacy_kanbun.notations import READABLE, NotationError, dump, parse, scan
from spacy_kanbun.notations.conventions import spell_out

MARKED = [name for name in READABLE if name != "plain"]
EDITIONS = ["brackets", "aozora", "honkoku", "gckanbun", "sfkanbun"]
SYNTAX = [
    *'[](){}‹›«»‘’―‐-ー［］＃《》｜※〈〉／（）＿￣【】㆐㆑㆒\\%$&#_^~<>|"=：* 、。「」レヲの一二注a1',
    *["［＃", "《注：", "《割書：", "《振り仮名：", "（の）", "&amp;", "\\par", "］］"],
]
seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)

awkward_text = st.lists(st.sampled_from(SYNTAX), min_size=1, max_size=4).map("".join)
notes = st.builds(Note, st.sampled_from(["note", "warichu", "gaiji", "aozora"]), awkward_text | st.just("去\n声"))
kanji = st.builds(
    Character,
    st.sampled_from(["学", "一", "二", "𠮷", "葛\U000e0100", "※", "\ue000"]),
    kaeriten=st.sampled_from(["", "", "レ", "一", "二", "一レ", "下", "五"]),
    okurigana=st.sampled_from(["", "", "ヲ", "レ", "びて", "乃", "ー", "}］%"]),
    furigana=st.sampled_from(["", "", "これ", "ガク", "注)》｜"]),
    notes=st.just(()) | st.lists(notes, max_size=2).map(tuple),
)
phrases = st.sampled_from(
    [
        "未(いま)ダ‹ざ›«ル»[レ]見",
        "将«ス»[レ]行",
        "教―[二]育ス之[一]",
        "‘教ヘ―[三]育’(けういく)ス",
        "‘未ダ‹ず›[レ]見’(みず)",
        "\n",
    ]
).map(lambda text: scan(text, "brackets").characters)
texts = st.lists(kanji.map(lambda character: [character]) | awkward_text.map(unmarked) | phrases, max_size=6).map(
    lambda parts: [character for part in parts for character in part]
)


@pytest.mark.parametrize("notation", MARKED)
@seeded
@given(texts)
def test_a_round_trip_keeps_all_that_is_not_reported(notation, characters):
    text, losses = dump(characters, notation)
    source = scan(text, notation)
    assert not source.faults
    assert [(c.text, c.notes) for c in source.characters] == [(c.text, c.notes) for c in characters]
    assert (source.characters == characters) == (not losses)


@pytest.mark.parametrize("notation", [None, *READABLE])
@seeded
@given(
    st.lists(st.sampled_from([*SYNTAX, *"学未\n\t", "\\振り", "\\kundoku", "<w>", "</w>", "<rt>の</rt>"])).map("".join)
)
def test_any_text_is_read_or_refused_with_a_position(notation, text):
    try:
        characters = parse(text, notation)
    except NotationError as error:
        assert 1 <= error.line <= text.count("\n") + 1
    else:
        assert parse(dump(characters, "jsonl").text, "jsonl") == characters


@pytest.mark.parametrize("notation", READABLE)
@pytest.mark.parametrize("text", ["", "\n", "山高\n\n月小\n", "\n\n 山　高 \n\n"])
def test_line_breaks_and_spaces_survive(notation, text):
    assert parse(dump(unmarked(text), notation).text, notation) == unmarked(text)


def full_characters():
    return [
        Character("不", "レ", False, "ル", "ざ", in_kana=True, pause=True, notes=(Note("note", "a=b|c: d"),)),
        Character("知", kutoten="。", compound=True),
        Character("矣", silent=True),
        Character("未", "レ", twice=True),
        *unmarked("見\r\x0c\u2028"),
    ]


@pytest.mark.parametrize("notation", ["jsonl", "conllu", "tei"])
def test_file_formats_hold_every_annotation(notation):
    text, losses = dump(full_characters(), notation)
    assert (parse(text), losses) == (full_characters(), [])


def test_jsonl_also_holds_confidence_and_what_was_given():
    characters = [replace(c, confidence=0.25, given=frozenset({"kaeriten"})) for c in unmarked("山\n高")]
    assert parse(dump(characters, "jsonl").text) == characters


def test_other_parsers_accept_the_output():
    characters = parse("不[レ]知。\\<&\n見[レ]海", "brackets")
    sentences = conllu.parse(dump(characters, "conllu").text)
    assert [sentence[0]["misc"].get("Kaeriten") for sentence in sentences] == ["レ", None, "レ"]
    paragraph = ElementTree.fromstring(dump(characters, "tei").text).find("{*}text//{*}p")
    assert "".join(paragraph.itertext()) == "不㆑知。<&"


@pytest.mark.parametrize("notation", ["gckanbun", "sfkanbun"])
def test_tex_specials_stay_text(notation):
    assert dump(unmarked("\\input{a}%"), notation).text == r"\textbackslash{}input\{a\}\%"


def test_losses_are_named_counted_and_placed():
    text, losses = dump(parse("山高\n読ム[レ]書(しよ)ヲ"), "unicode")
    assert text == "山高\n読㆑書"
    assert [(loss.what, loss.count, loss.line) for loss in losses] == [("okurigana", 2, 2), ("furigana", 1, 2)]


@pytest.mark.parametrize("notation", EDITIONS)
@pytest.mark.parametrize(
    ("text", "reading"),
    [("学而不思", "学びて思はず"), ("志于学也", "学に志すなり"), ("不可不知之", "之を知らざるべからず")],
)
def test_an_edition_leaves_the_usual_conventions_to_its_reader(notation, text, reading):
    written, losses = dump(align(text, reading), notation)
    assert not losses
    assert kakikudashi(spell_out(parse(written))) == reading


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("不ル[レ]知ラ者", "知らざる者"),
        ("人之性也", "人の性なり"),
        ("見ル[レ]之ヲ", "之を見る"),
        ("若シ来ラバ", "若し来らば"),
    ],
)
def test_function_words_without_furigana(text, reading):
    assert kakikudashi(spell_out(parse(text))) == reading


def test_added_punctuation_is_printed_and_an_unusual_silence_reported():
    text, [loss] = dump([Character("善"), Character("哉", silent=True, kutoten="。")], "brackets")
    assert text == "善哉。"
    assert "置き字" in str(loss)
