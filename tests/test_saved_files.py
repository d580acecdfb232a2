"""Files as editors and spreadsheets save them, and as people type them, give the clean file's result."""

import pytest

import spacy_kanbun
from spacy_kanbun.notations import READABLE, NotationError, dump, parse
from spacy_kanbun.training.readers import create_marked_text_reader

MARKED = "読ム[レ]書ヲ。\n入ル[二]虎穴ニ[一]。\n"


@pytest.mark.parametrize(
    "number", ["1. ", "１．", "1.2 ", "(1) ", "①", "一、", "十二．", "（一）", "二　", "　三、", "第1章：", "〇", "○"]
)
@pytest.mark.parametrize("text", ["不入虎穴、不得虎子。", "学而時習之不亦説乎有朋自遠方来不亦楽乎"])
def test_a_lines_number_is_kept_and_not_read(shipped, number, text):
    clean = shipped(text)._.kakikudashi
    assert shipped(f"{number}{text}\n{number}{text}")._.kakikudashi == f"{number}{clean}\n{number}{clean}"


@pytest.mark.parametrize("text", ["三人行", "三 人 行", "九二、見龍在田。", "三、四人来。", "三ニシテ、止。"])
def test_a_number_that_belongs_to_the_sentence_is_read(shipped, text):
    doc = shipped(spacy_kanbun.read(shipped, text))
    assert doc[0]._.confidence < 1 or doc[0]._.kana_confidence < 1


@pytest.mark.parametrize(
    ("heading", "marked"),
    [("(1) ", "不[レ]知"), ("　(二)", "不[レ]知"), ("[12] ", "不[レ]知"), ("《論語》", "不［＃レ］知")],
)
def test_a_number_or_title_before_marked_text_is_text(heading, marked):
    assert parse(f"{marked}\n{heading}{marked}") == parse(marked) + parse(f"\n{heading}", "plain") + parse(marked)


@pytest.mark.parametrize("signs", ["︐︒﹁﹂", "﹐﹒﹃﹄", "，．〝〟", "､｡｢｣", ",.“”"])
def test_other_forms_of_punctuation(shipped, signs):
    table, text = str.maketrans("、。「」", signs), "子曰、「学而時習之、不亦説乎。」"
    expected = shipped(text)._.kakikudashi.removesuffix("。").translate(table)
    assert shipped(text.translate(table))._.kakikudashi.removesuffix("。") == expected


@pytest.mark.parametrize("notation", READABLE)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp932", "\r")])
def test_training_data(shipped, tmp_path, notation, encoding, newline):
    text = dump(parse(MARKED), notation).text
    if encoding == "cp932" and notation in ("unicode", "tei"):
        encoding = "utf-8"  # Shift_JIS lacks the Kanbun block
    (tmp_path / "clean").write_text(text, encoding="utf-8")
    (tmp_path / "saved").write_text(text, encoding=encoding, newline=newline)
    clean, saved = (
        [example.reference._.kunten for example in create_marked_text_reader(tmp_path / name)(shipped)]
        for name in ("clean", "saved")
    )
    assert saved == clean and len(clean) == 2


@pytest.mark.parametrize("notation", ["conllu", "jsonl", "tei"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_file_formats_take_any_line_ending(notation, newline):
    text = dump(parse(MARKED), notation).text
    assert parse("\ufeff" + text.replace("\n", newline)) == parse(text)


def test_a_reading_in_half_width_kana(shipped):
    assert spacy_kanbun.align(shipped, "未見海", "未ﾀﾞ海ｦ見ｽﾞ")._.kakikudashi == "未だ海を見ず"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("見" + "［＃" * 4 + "］" * 4, "three deep"),
        ('{"a":' * 100_000, "too deeply"),
        ("\\返り" + "{" * 5 + "}" * 5, "four deep"),
        ("不" + "㆑" * 100_000, "one"),
    ],
    ids=["aozora", "jsonl", "latex", "marks"],
)
def test_nesting_past_the_limit_gets_a_short_message(text, cause):
    with pytest.raises(NotationError, match=cause) as error:
        parse(text)
    assert len(str(error.value)) < 200


def test_a_return_past_the_limit_is_refused(shipped):
    with pytest.raises(ValueError, match="over 1000 characters"):
        shipped(spacy_kanbun.read(shipped, "不[レ]" * 1001 + "知"))


@pytest.mark.parametrize("sign", "\"'＂＇")
@pytest.mark.parametrize(
    "text", ["子曰、「学而時習之。不亦説乎。」王読書。", "王曰、「子曰、『不知。』」", "王曰、「善」。"]
)
def test_straight_quotation_marks(shipped, sign, text):
    inner = "'" if sign == '"' else '"'
    table = str.maketrans("「」『』", sign * 2 + inner * 2)
    clean, typed = shipped(text), shipped(text.translate(table))
    assert typed._.kakikudashi == clean._.kakikudashi.translate(table)
    assert [sentence.start for sentence in typed.sents] == [sentence.start for sentence in clean.sents]


def test_an_apostrophe_opens_no_quotation(shipped):
    text = "王曰、'不知。'"
    assert shipped(f"Li's {text}")._.kakikudashi == f"Li's {shipped(text)._.kakikudashi}"


@pytest.mark.parametrize(
    "title", ["【学而第一】\n", "【為政第二】", "為政第二\n", "　『論語』\r\n", "《戦国策》\n", "（論語）\n", "第三\n"]
)
@pytest.mark.parametrize("text", ["不入虎穴、不得虎子。", "学而時習之不亦説乎有朋自遠方来不亦楽乎"])
def test_a_title_is_kept_and_not_read(shipped, title, text):
    assert shipped(f"{title}{text}\n" * 2)._.kakikudashi == f"{title}{shipped(text)._.kakikudashi}\n" * 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("【読[レ]書】", "【書を読む】"),
        ("【為(ゐ)政第二】", "【為政第二】"),
        ("『不読書。』", "『書を読まず。』"),
        ("「不読書」", "「書を読まず」"),
    ],
)
def test_what_counts_as_a_title(shipped, text, expected):
    assert shipped(spacy_kanbun.read(shipped, text))._.kakikudashi == expected
