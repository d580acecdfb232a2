import io
import itertools
import shutil
import subprocess
import zipfile
from collections import Counter

import pypdfium2
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree, html

import spacy_kanbun
from spacy_kanbun.kundoku.automaton import MarkError
from spacy_kanbun.kundoku.kunten import Character, Note, unmarked
from spacy_kanbun.notations import parse
from spacy_kanbun.render import FORMATS, LAYERS, PAPERS, handout

CROWDED = (
    "宜(よろ)シク‹べ›«シ»[レ]教―[二]育ス之(これ)ヲ[一]。承(うけたまは)ルコト[レ]命(めい)ヲ、"
    "有リ[下]鬻(ひさ)グ[二]盾ト与(と)ヲ[一レ]矛者[上]。曰ハク、「過ギタルハ猶(な)ホ‹ごと›«シ»[レ]不(ざ)ルガ[レ]及バ。」"
    "問フ‘何如’(いかん)ト？"
)
WORD = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
BOXES = """() => [...document.querySelectorAll(".page .kanbun-column > span")].map((run) => {
    const { left, right, top, bottom } = run.getBoundingClientRect();
    const paper = run.closest(".page").getBoundingClientRect();
    const inside = left > paper.left && right < paper.right && top > paper.top && bottom < paper.bottom;
    const part = run.parentElement.classList[1];
    return { kind: run.className, text: run.textContent, part, left, right, top, bottom, inside };
})"""


def columns(characters, part="kanbun", **options):
    """The text of each column of an HTML handout."""
    root = html.fromstring(handout(characters, "html", **options).decode())
    return [column.text_content() for column in root.find_class(part) if column.tag == "div"]


def boxes(page, characters, **options):
    page.set_content(handout(characters, "html", **options).decode())
    return page.evaluate(BOXES)


def find(found, kind, text):
    return next(box for box in found if (box["kind"], box["text"]) == (kind, text))


def pdf_places(content):
    """Each character of a PDF with its page and the centre of its ink."""
    places = []
    for number, page in enumerate(pypdfium2.PdfDocument(content)):
        text = page.get_textpage()
        for index in range(text.count_chars()):
            if not (char := text.get_text_range(index, 1)).isspace():
                left, bottom, right, top = text.get_charbox(index)
                places.append((char, number, (left + right) / 2, page.get_height() - (top + bottom) / 2))
    return places


def word_body(content):
    return etree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml"))


def test_marks_stand_where_print_puts_them(page):
    found = boxes(page, parse(CROWDED), layers="kundoku")
    kanji, mark = find(found, "text", "宜"), find(found, "kaeriten", "レ")
    em = kanji["bottom"] - kanji["top"]
    assert mark["top"] == pytest.approx(kanji["bottom"], abs=1)
    assert mark["left"] == pytest.approx(kanji["left"], abs=2)
    assert mark["right"] - mark["left"] == pytest.approx(em / 2, abs=0.5)
    furigana, okurigana = find(found, "furigana", "よろ"), find(found, "okurigana", "シク")
    assert (furigana["left"], furigana["top"]) == pytest.approx((kanji["right"], kanji["top"]), abs=1)
    assert okurigana["top"] == pytest.approx(furigana["bottom"], abs=1)
    assert find(found, "okurigana", "べシ")["right"] == pytest.approx(kanji["left"], abs=2)
    assert find(found, "okurigana", "ス")["top"] == pytest.approx(find(found, "text", "育")["top"] + em / 2, abs=1)
    bar, above, below = find(found, "tateten", ""), find(found, "text", "教"), find(found, "text", "育")
    assert above["bottom"] < bar["top"] < bar["bottom"] < below["top"]
    assert bar["left"] == pytest.approx(above["left"] + em / 2, abs=2)
    assert find(found, "text", "命")["top"] >= find(found, "okurigana", "ルコト")["bottom"] - 1


@pytest.mark.parametrize(("paper", "size"), [("A4", 16), ("B5", 36), ("B4-portrait", 9)])
def test_nothing_collides_or_leaves_the_paper(page, paper, size):
    found = boxes(page, parse(CROWDED * 3), layers=LAYERS, paper=paper, size=size, title="矛盾")
    assert all(box["inside"] for box in found)
    # Punctuation fills half its square, and shares it by design.
    solid = [
        box
        for box in found
        if box["kind"] != "punctuation" and box["text"] not in "、。「」" or box["kind"] == "tateten"
    ]
    for a, b in itertools.combinations(solid, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        # The ink of 一 in 一レ is far from the top of its square.
        assert across < 1 or down < (size / 5 if "一レ" in (a["text"], b["text"]) else 1), (a, b)


@pytest.mark.parametrize("size", [10, 20, 30])
def test_furigana_over_two_kanji_stay_beside_them(page, size):
    found = boxes(page, parse("問フ‘何如’(いかん)ト"), layers="kundoku", size=size)
    furigana, first, last = find(found, "furigana", "いかん"), find(found, "text", "何"), find(found, "text", "如")
    assert first["top"] <= furigana["top"] < first["bottom"]
    assert last["top"] < furigana["bottom"] <= last["bottom"] + size / 2
    assert furigana["left"] == pytest.approx(first["right"], abs=1)


def test_kanbun_block_marks_print_small(page):
    found = boxes(page, parse("有㆓二子㆒"), layers="kaeriten")
    widths = {kind: (box := find(found, kind, "二"))["right"] - box["left"] for kind in ("text", "kaeriten")}
    assert widths["kaeriten"] == pytest.approx(widths["text"] / 2, abs=0.5)


def test_page_switches_layers_and_prints_page_for_page(page):
    page.set_content(handout(parse(CROWDED * 12), "html").decode())
    page.uncheck("#kaeriten")
    assert page.locator("span.kaeriten").first.is_hidden()
    assert page.locator("span.okurigana").first.is_visible()
    assert len(pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))) == page.locator(".page").count() > 2


@pytest.mark.parametrize(
    ("layers", "kanbun", "reading"),
    [
        ("hakubun", ["読書。"], []),
        ((), ["読書。"], []),
        ("kaeriten", ["読レ書。"], []),
        ("kundoku", ["読レよム書。ヲ"], []),
        (["order"], ["読2書。1"], []),
        ("kakikudashi", [], ["書を読む。"]),
        ("kakikudashi, furigana", [], ["書を読よむ。"]),
    ],
)
def test_layers(layers, kanbun, reading):
    characters = parse("読(よ)ム[レ]書ヲ。")
    assert columns(characters, layers=layers) == kanbun
    assert columns(characters, "kakikudashi", layers=layers) == reading


def test_order_numbers_restart_in_each_sentence_and_count_a_second_reading():
    assert columns(parse("未‹ず›[レ]見。読[レ]書。"), layers="order") == ["未13見。2読2書。1"]


def test_supplied_punctuation_is_no_part_of_the_hakubun():
    characters = [Character("山"), Character("高", kutoten="。")]
    assert columns(characters, layers="hakubun") == ["山高"]
    assert columns(characters, layers="kaeriten") == ["山高。"]


def test_exercise_matches_its_answer_and_gives_nothing_away():
    characters = parse(CROWDED * 8)
    layers = "kundoku,order,kakikudashi"
    sheets = [{"layers": layers}, {"layers": layers, "blanks": "kundoku,order,kakikudashi"}, {"layers": "hakubun"}]
    answer, exercise, hakubun = (pdf_places(handout(characters, "pdf", title="問題", **sheet)) for sheet in sheets)
    kanji = [
        [place for place in places if place[0] in "宜教育承命鬻過猶何如"] for places in (answer, exercise, hakubun)
    ]
    assert kanji[0][:80] == kanji[1] == kanji[2]
    assert answer[-1][1] == exercise[-1][1] > 0
    assert "氏" in {place[0] for place in exercise}
    assert not {place[0] for place in exercise} & set("レヲを")
    assert not set(handout(characters, "html", **sheets[1]).decode().partition("<body>")[2]) & set("レヲを")
    assert not set("".join(word_body(handout(characters, "docx", **sheets[1])).itertext())) & set("レヲを")


def test_pdf_is_set_vertically_with_its_fonts_embedded():
    content = handout(parse("承(うけたまは)ルコト[レ]命(めい)ヲ"), "pdf", layers="kundoku")
    places = {char: (x, y) for char, _, x, y in pdf_places(content)}
    assert places["命"][0] == pytest.approx(places["承"][0], abs=1)
    assert places["承"][1] < places["レ"][1] < places["ト"][1] < places["命"][1]
    assert places["レ"][0] < places["承"][0] < places["う"][0]
    assert b"/FontFile" in content


def test_pdf_names_a_character_that_no_font_has():
    with pytest.raises(ValueError, match="No installed font has the character .*U\\+10FFFD"):
        handout(unmarked("王\U0010fffd"), "pdf")


def test_pdf_takes_variation_selectors_and_invisible_characters():
    content = handout(unmarked("葛\U000e0100山\U000e0105\u200b\x00川"), "pdf", layers="hakubun")
    assert {"葛", "山", "川"} <= set(pypdfium2.PdfDocument(content)[0].get_textpage().get_text_range())


def test_line_breaks_reach_the_handout():
    assert columns(unmarked("山高\n\n月小\n")) == columns(unmarked("山高\r\n\r\n月小")) == ["山高", "", "月小"]


@pytest.mark.parametrize("offset", range(6))
def test_no_column_starts_with_punctuation_or_parts_a_compound(offset):
    characters = parse("山" * offset + "曰ハク、「教―[二]育ス之ヲ[一]。」" * 12)
    text, reading = columns(characters, layers="hakubun"), columns(characters, "kakikudashi")
    assert len(text) > 3 and "".join(text) == "山" * offset + "曰、「教育之。」" * 12
    assert not any(column[0] in "、。」" or column[-1] == "「" for column in text + reading)
    assert not any(column[0] == "育" for column in text)


def test_rows_of_a_poem_are_level(page):
    found = boxes(page, parse("承(うけたまは)ルコト[レ]命ヲ久シ\n春眠深シ"), layers="kundoku")
    assert find(found, "text", "命")["top"] == find(found, "text", "眠")["top"]


def test_notes_are_listed_and_warichu_keep_their_order_across_columns():
    long = "".join(map(chr, range(0x5000, 0x5000 + 150)))
    characters = parse("王好《割書：去｜声》＿レ馬")
    characters[2].notes = (Note("note", "うま"), Note("warichu", long), Note("aozora", "改ページ"))
    text = columns(characters, layers="kaeriten")
    assert len(text) > 1 and "".join(text) == f"王好レ去声1馬{long}"
    assert columns(characters, "note") == ["1　馬　うま"]
    assert columns(characters, "kakikudashi") == ["王馬好"]


def test_word_file_is_vertical_with_real_ruby_and_subscript_marks():
    body = word_body(handout(parse("読(よ)ム[レ]書ヲ。"), "docx", layers="kundoku"))
    assert body.xpath("//w:textDirection/@w:val", namespaces=WORD) == ["tbRl"]
    rubies = [
        tuple(ruby.xpath(f"string(w:{part})", namespaces=WORD).strip() for part in ("rubyBase", "rt"))
        for ruby in body.iterfind(".//w:ruby", WORD)
    ]
    assert rubies == [("読", "よム"), ("書。", "ヲ")]
    assert body.xpath("//w:r[w:rPr/w:vertAlign/@w:val='subscript']/w:t/text()", namespaces=WORD)[0] == "レ"


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_word_exercise_and_answer_match_in_libreoffice(tmp_path):
    for name, blanks in {"answer": "", "exercise": "kundoku,order"}.items():
        content = handout(parse(CROWDED * 8), "docx", layers="kundoku,order", blanks=blanks)
        (tmp_path / f"{name}.docx").write_bytes(content)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [shutil.which("soffice"), profile, "--headless", "--convert-to", "pdf", "answer.docx", "exercise.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    answer, exercise = (pdf_places((tmp_path / f"{name}.pdf").read_bytes()) for name in ("answer", "exercise"))
    first = {char: (x, y) for char, _, x, y in reversed(answer)}
    assert first["べ"][0] < first["宜"][0] < first["よ"][0]
    assert first["べ"][1] == pytest.approx(first["よ"][1], abs=3)
    kanji = [[place for place in places if place[0] in "宜育命鬻猶如"] for places in (answer, exercise)]
    assert len(kanji[0]) == 48
    for a, b in zip(*kanji, strict=True):
        assert a[:2] == b[:2] and a[2:] == pytest.approx(b[2:], abs=1.5)


@pytest.mark.parametrize("format", FORMATS)
def test_text_that_looks_like_markup_stays_text(format):
    markup = '<script>&"#panic($x)'
    characters = [Character("王", okurigana="<b>", notes=(Note("note", markup),))]
    content = handout(characters, format, title=markup)
    if format == "html":
        root = html.fromstring(content.decode())
        assert not root.xpath("//script | //link | //*[@src]")
        text = root.body.text_content()
    else:
        text = "".join(word_body(content).itertext() if format == "docx" else (p[0] for p in pdf_places(content)))
    assert text.count("<script>&") == 2 and "#panic" in text and "<b>" in text


def test_a_doc_is_printed_and_displayed():
    doc = spacy_kanbun.read(spacy.blank("xx"), "読ム[レ]書ヲ")
    assert columns(doc) == columns(doc[:]) == ["読レム書ヲ"]
    shown = html.fromstring(spacy_kanbun.display(doc)._repr_html_()).find_class("kanbun-flow")[0]
    assert shown.text_content() == "読レム書ヲ【書き下し文】書を読む"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"format": "odt"}, "no handout format 'odt'"),
        ({"layers": "kaeriten,ruby"}, "no layer 'ruby'"),
        ({"paper": "A0"}, "no paper 'A0'"),
        ({"size": 200}, "from 9 to 36"),
        ({"characters": unmarked("山" * 30_001)}, "at most 30,000"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        handout(**{"characters": unmarked("山"), "format": "html", **options})


def test_invalid_marks_are_placed_in_the_whole_text():
    with pytest.raises(MarkError, match="character 3"):
        handout([*unmarked("山\n"), Character("見", "二"), Character("海")], "html")


KANA = st.text("あアヽ\x00", max_size=30)
NOTES = st.builds(Note, st.sampled_from(["note", "warichu", "leading warichu"]), st.text("注\n\x0b", max_size=90))
ANY_CHARACTER = st.builds(
    Character,
    st.sampled_from([*"山川川「『」、。？ \n\x00aの", "葛\U000e0100"]),
    kaeriten=st.sampled_from(["", "レ", "一レ"]),
    tateten=st.booleans(),
    okurigana=KANA,
    furigana=KANA,
    second_reading=KANA,
    ruby_span=st.integers(1, 6),
    kutoten=st.sampled_from(["", "。"]),
    notes=st.lists(NOTES, max_size=1).map(tuple),
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(ANY_CHARACTER, max_size=25), st.sampled_from(list(PAPERS)), st.sampled_from([9, 16, 36]))
def test_any_text_is_printed_whole(characters, paper, size):
    options = {"layers": "kundoku", "paper": paper, "size": size}
    wanted = Counter(character.text for character in characters)["川"]
    assert "".join(columns(characters, **options)).count("川") == wanted
    body = word_body(handout(characters, "docx", **options))
    assert (
        "".join(body.xpath("//w:p[w:pPr/w:pStyle/@w:val='Kanbun-kanbun']//w:t/text()", namespaces=WORD)).count("川")
        == wanted
    )
