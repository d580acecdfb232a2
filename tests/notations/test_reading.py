import pytest

from spacy_kanbun.kundoku.automaton import reading_order
from spacy_kanbun.kundoku.kakikudashi import kakikudashi
from spacy_kanbun.kundoku.kunten import Note, plain_text
from spacy_kanbun.notations import NotationError, detect, dump, parse, scan

EXAMPLES = {
    "brackets": "宜(よろ)シク‹べ›«シ»[レ]教―[二]育ス之(これ)ヲ[一]。",
    "aozora": "宜《よろ》［＃「宜」の左に「ベシ」のルビ］［＃（シク）］［＃レ］"
    "教‐［＃二］育［＃（ス）］之《これ》［＃（ヲ）］［＃一］。",
    "honkoku": "／宜（よろ｜べし）￣シク＿レ教ー＿二育￣ス／之（これ）￣ヲ＿一。",
    "gckanbun": r"\振り{宜}{よろ}[べ]\送り{シク}[シ]\返り{レ}教\返り{二}\KanHyphen 育\送り{ス}"
    r"\振り{之}{これ}\送り{ヲ}\返り{一}。",
    "sfkanbun": r"\kundoku{宜}{よろ}{シク}{レ}<ベシ>\kundoku{教}{}{}{\ongofuni}\kundoku{育}{}{ス}{}"
    r"\kundoku{之}{これ}{ヲ}{一}(。)",
    "tei": """<w xml:id="a"><ruby><rb>宜</rb><rt>よろ</rt><rt place="left">べし</rt></ruby><add>シク</add></w>
        <metamark function="transposition" target="#a" place="margin-left">㆑</metamark>
        <w xml:id="b">教<metamark>㆐</metamark>育<add>ス</add></w>
        <metamark function="transposition" target="#b" place="margin-left">㆓</metamark>
        <w xml:id="c"><ruby><rb>之</rb><rt>これ</rt></ruby><add>ヲ</add></w>
        <metamark function="transposition" target="#c" place="margin-left">㆒</metamark>。""",
}


def order(characters):
    return "".join(characters[index].text for index in reading_order(characters))


@pytest.mark.parametrize("notation", EXAMPLES)
def test_the_same_sentence_in_each_notation(notation):
    characters = parse(EXAMPLES[notation])
    assert detect(EXAMPLES[notation]) == notation
    assert plain_text(characters) == "宜教育之。"
    assert [c.kaeriten for c in characters] == ["レ", "二", "", "一", ""]
    assert [c.furigana for c in characters] == ["よろ", "", "", "これ", ""]
    assert kakikudashi(characters) == "宜しく之を教育すべし。"


@pytest.mark.parametrize("notation", ["brackets", "gckanbun"])
def test_writes_what_the_notations_own_tools_expect(notation):
    assert dump(parse(EXAMPLES["brackets"]), notation) == (EXAMPLES[notation], [])


@pytest.mark.parametrize(
    "text",
    [
        "為[二]狼所[一㆑]食",
        "為㆓狼所㆒㆑食",
        "為［二］狼所［一レ］食",
        "為[二]狼所[レ][一]食",
        "為＿二狼所＿一＿レ食",
        "為＿二狼所＿一レ食",
        "為［＃二］狼所［＃一］［＃レ］食",
        r"為\gckanbunkaeriten{二}狼所\返り{\IchiRe}食",
        "\ufeff為[二]狼所[一ﾚ]食",
    ],
)
def test_spellings_of_a_combined_mark(text):
    assert parse(text) == parse("為[二]狼所[一レ]食")
    assert order(parse(text)) == "狼食所為"


@pytest.mark.parametrize(
    ("text", "brackets"),
    [
        ("教[二]-育之[一]", "教―[二]育之[一]"),
        (r"教\返り-{二}育之\返り{一}", "教―[二]育之[一]"),
        ("読＿レ￣ム書￣ヲ", "読ム[レ]書ヲ"),
        ("読ム＿レ書ヲ", "読ム[レ]書ヲ"),
        ("読ム［＃レ］書ヲ", "読ム[レ]書ヲ"),
        ("読ム㆑書ヲ", "読ム[レ]書ヲ"),
        ("学ﾋﾞﾃ[レ]之", "学ビテ[レ]之"),
        ("入[二]虎穴。[一]", "入[二]虎穴[一]。"),
        ("曰ク「可ナリ」ト。", "曰ク「可ナリト」。"),
        ("《振り仮名：未｜いま｜ず》￣ダ＿レ見", "未(いま)ダ‹ず›[レ]見"),
        ("未《いま》［＃（ダ）］〈ず〉［＃レ］見", "未(いま)ダ‹ず›[レ]見"),
        ("孱願亦《またも》｜有［＃二］眉趣［＃一］《あり》", "‘孱願亦’(またも)‘有[二]眉趣’(あり)[一]"),
        (r"\kundoku{読}{}{ム}{}\kundoku{書}{}{}{}[レ]", "読ム[レ]書"),
        ("葛\U000e0100(くず)[レ]之", "葛\U000e0100(くず)[レ]之"),
    ],
)
def test_other_ways_of_typing(text, brackets):
    assert dump(parse(text), "brackets").text == brackets


def test_a_warichu_stays_out_of_the_reading():
    characters = parse("王好《割書：去｜声》＿レ馬")
    assert order(characters) == "王馬好"
    assert characters[1].notes == (Note("warichu", "去\n声"),)


def test_marks_inside_a_warichu_follow_it_to_another_notation():
    characters = parse("王［＃割り注］不［＃レ］詳［＃割り注終わり］曰")
    assert dump(characters, "honkoku").text == "王《割書：不＿レ詳》曰"


def test_a_note_may_quote_a_gaiji():
    text = "見［＃二］※［＃「山＋鳥」、1-2］［＃「※［＃「山＋鳥」、1-2］」に傍点］峰［＃一］"
    characters = parse(text)
    assert order(characters) == "※峰見"
    assert [note.kind for note in characters[1].notes] == ["gaiji", "aozora"]
    assert parse(dump(characters, "aozora").text) == characters


@pytest.mark.parametrize(
    ("description", "char"), [("「口＋敢」、第3水準1-15-19", "噉"), ("「水＋勺」、U+6C4B、6-6", "汋")]
)
def test_a_gaiji_with_a_code_is_its_character(description, char):
    text = f"※［＃{description}］［＃レ］之"
    assert plain_text(parse(text)) == char + "之"
    assert dump(parse(text), "aozora").text == text


def test_a_note_that_opens_a_line_stays_there():
    text = "［＃２字下げ］山高\n［＃改ページ］\n月小"
    assert dump(parse(text), "aozora").text == text


def test_the_key_at_the_head_of_an_aozora_file():
    text = "《》：ルビ\n｜：ルビの始まり\n［＃］：注\n［＃…］：返り点\n［＃（…）］：送り仮名\n"
    assert plain_text(parse(text)).split() == ["《》：ルビ", "｜：ルビの始まり", "：注", "：返り点", "：送り仮名"]


def test_a_second_dakuten_is_kept():
    assert parse("不［＃（ズ゛）］［＃レ］知")[0].okurigana == "ズ゛"


def test_a_left_ruby_that_is_no_second_reading_is_a_note():
    assert parse("／馬（ば｜うま）", "honkoku")[0].notes == (Note("left", "うま"),)


def test_empty_brackets_are_the_users_word():
    assert parse("見[]{}海", "brackets")[0].given == {"kaeriten", "okurigana"}


def test_a_series_may_open_again_under_its_own_combined_mark():
    assert order(parse("如[二]川之不[一レ]舎[二]昼夜[一]")) == "川之昼夜舎不如"


@pytest.mark.parametrize("text", ["学而時習之。", "《論語》曰：“學而（一）。”", "王曰, 来! [1]", ""])
def test_unmarked_text_is_plain(text):
    assert detect(text) == "plain"


@pytest.mark.parametrize("text", ["不レ入二虎穴一", "不(レ)入(二)虎穴(一)", "入（二）虎穴（一）", "不[レ]知、不＿レ言"])
def test_doubtful_marks_are_never_read_as_kanji(text):
    with pytest.raises(NotationError, match="--from"):
        parse(text)


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("山高\n不[レ]入[二]虎穴", 2, 5, "never returned to"),
        ("不［＃レ］入虎穴［＃一］", 1, 8, "has no 二"),
        ("不[レ]知[レ", 1, 6, "not closed"),
        ("不［＃レ知", 1, 2, "not closed"),
        ("\n㆑知", 2, 1, "no character before"),
        ("入[ニ]虎穴[一]", 1, 1, "Write 二"),
        ('<p>\n  知<metamark function="transposition">㆑</metamark></p>', 2, 3, "no character below"),
        ("<p>\n<w>知</p>", 2, 7, "not well-formed"),
        ("知\\返り{レ}\n\\input{x}", 2, 1, "not a command"),
        ('{"text": "知"}\n{"text": "不知", "kaeriten": ["", "レ"]}', 2, 12, "no character below"),
        ('{"text": "知", "version": 2}', 1, 1, "format version 2"),
        ('{"text": "知", "kaeriten": [1]}', 1, 1, "wrong type"),
        ("# sent_id = 1\n1\t知\t_", 2, 1, "3 columns"),
    ],
)
def test_errors_give_their_place_in_the_source(text, line, column, cause):
    with pytest.raises(ValueError, match=f"line {line}, column {column}: .*{cause}"):
        parse(text)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("入[二]虎穴、得[二]虎子[一]。見海[一]、知[レ]", [1, 19, 24]),
        ("入[三]虎穴[一]、得[二レ]虎子[一]。見海[一]", [1, 11, 23]),
        ("不[レ]能[三]使[二]人知", [9]),
        ("有[下]見[二]海者[上]。不[レ]知", [10]),
    ],
)
def test_each_slip_is_reported_once(text, columns):
    assert [error.column for error in scan(text).errors()] == columns


@pytest.mark.parametrize(
    "doctype", ['[<!ENTITY a "秘">]', '[<!ENTITY a SYSTEM "secret.txt">]', 'SYSTEM "entities.dtd"'], ids=str
)
def test_xml_entities_are_refused(doctype):
    with pytest.raises(NotationError, match="entity a is not expanded"):
        parse(f"<!DOCTYPE TEI {doctype}><TEI><p>&a;</p></TEI>")


def test_tei_from_elsewhere():
    source = scan("""<?xml version="1.0" encoding="Shift_JIS"?>
    <TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>題</title></teiHeader><text><body>
      <p><persName>王</persName>入<metamark>㆓</metamark>虎<lb/>穴<metamark>㆒</metamark><note>注</note></p>
      <l><choice><sic>出</sic><corr>山</corr></choice>高<lb/>月小</l>
    </body></text></TEI>""")
    assert plain_text(source.require_valid()) == "王入虎穴\n山高\n月小"
    assert {"<teiHeader>", "<persName>"} <= source.skipped


def test_a_treebank_is_read_and_its_parse_reported_as_left_out():
    row = "1\t{}\t_\tNOUN\t_\t_\t0\troot\t_\tSpaceAfter=No\n\n"
    source = scan(row.format("孔子") + row.format("曰") + "# newpar\n" + row.format("学"))
    assert plain_text(source.characters) == "孔子曰\n学"
    assert source.skipped == {"the columns from LEMMA to DEPS"}


def test_a_whole_latex_document():
    text = "\\usepackage{gckanbun}\n\\begin{document}\n読\\返り{レ}% note\n書\n\n山高\n\\end{document}\n"
    assert dump(parse(text), "brackets").text == "読[レ]書\n山高"
