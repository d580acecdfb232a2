import re
from pathlib import Path

import pytest

from spacy_kanbun.kundoku.alignment import AlignmentError, align
from spacy_kanbun.kundoku.automaton import reading_order
from spacy_kanbun.kundoku.kakikudashi import kakikudashi

DRILLS = Path(__file__).parents[2] / "assets" / "drill" / "constructions.tsv"


def marks(characters):
    return "".join(c.text + "-" * c.tateten + (f"[{c.kaeriten}]" if c.kaeriten else "") for c in characters)


@pytest.mark.parametrize(
    ("text", "reading", "expected"),
    [
        ("学而時習之、不亦説乎。", "学びて時に之を習ふ、亦説ばしからずや。", "学而時習[レ]之、不[二]亦説[一]乎。"),
        ("過猶不及也。", "過ぎたるは猶ほ及ばざるがごときなり。", "過猶[レ]不[レ]及也。"),
        ("天帝使我長百獣。", "天帝我をして百獣に長たらしむ。", "天帝使[三]我長[二]百獣[一]。"),
        ("吾日三省吾身。", "吾日に吾が身を三省す。", "吾日三-[二]省吾身[一]。"),
        ("君子之徳風也。", "君子の徳は風なり。", "君子之徳風也。"),
        ("不必知。", "必ずしも知らず。", "不[二]必知[一]。"),
        ("老吾老", "吾が老を老とす", "老[二]吾老[一]"),
        ("不識不知", "識らず知らず", "不[レ]識不[レ]知"),
        ("無党無偏", "党無く偏無し", "無[レ]党無[レ]偏"),
        ("鼓瑟鼓琴", "瑟を鼓し琴を鼓す", "鼓[レ]瑟鼓[レ]琴"),
        ("不讀書", "書を読まず", "不[レ]讀[レ]書"),
    ],
)
def test_a_plain_reading_yields_the_marks(text, reading, expected):
    characters = align(text, reading)
    assert marks(characters) == expected
    assert kakikudashi(characters) == reading.replace("読", "讀")


def test_kana_are_shared_out_among_the_characters():
    first, verb, noun = align("未見海", "未だ海を見ざるなり")
    assert (first.okurigana, first.second_reading, verb.okurigana, noun.okurigana) == ("ダ", "ざルナリ", "", "ヲ")


def test_function_words_are_silent_or_in_kana():
    characters = align("不在於学也", "学に在らざるなり")
    assert [c.furigana for c in characters if c.in_kana] == ["ざ", "なり"]
    assert [c.text for c in characters if c.silent] == ["於"]


def test_a_particle_stands_outside_brackets():
    assert kakikudashi(align("読《論語》。", "論語を読む。")) == "《論語》を読む。"
    assert kakikudashi(align("曰、「可。」", "曰はく、「可なり。」と。")) == "曰はく、「可なり。」と。"


@pytest.mark.parametrize(
    ("text", "reading", "cause"),
    [
        ("読書", "本を読む", "本"),
        ("読古書", "書を読む", "古"),
        ("春夏秋冬", "夏冬春秋", "cannot express"),
        ("山" * 1001, "山", "longer"),
    ],
)
def test_a_reading_of_something_else_is_refused_with_the_cause(text, reading, cause):
    with pytest.raises(AlignmentError, match=cause):
        align(text, reading)


def test_drills_align_alike_with_and_without_braces():
    rows = [line.split("\t") for line in DRILLS.read_text(encoding="utf-8").splitlines()[1::5]]
    same = 0
    for _, text, reading in rows:
        plain = re.sub(r"\{[^ぁ-ん]+|\}", "", reading)
        try:
            same += reading_order(align(text, reading)) == reading_order(align(text, plain))
        except AlignmentError:
            continue
    assert same / len(rows) > 0.98
