"""語釈 and 現代語訳 on handouts, for kanbun and for Japanese."""

import io
import zipfile

import pypdfium2
import pytest
from lxml import etree, html
from spacy.tokens import Doc

import spacy_kanbun
from spacy_kanbun.pipeline.senses import SENSES
from spacy_kanbun.pipeline.storage import set_records
from spacy_kanbun.render import FORMATS, handout

TEXT = "月を見る。\n花咲かず。"
KANBUN = "読書。\n不見月。"
LABEL = "機械による自動生成"


def columns(source, part, **options):
    root = html.fromstring(handout(source, "html", **options).decode())
    return [column.text_content() for column in root.find_class(part)]


def printed_text(source, format, **options):
    content = handout(source, format, **options)
    if format == "pdf":
        return "".join("".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)).split())
    if format == "docx":
        return "".join(etree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml")).itertext())
    return html.fromstring(content.decode()).body.text_content()


def test_glosses_use_the_terms_of_schools_and_leave_guesses_out(japanese):
    rows = [
        ("思ひ", "思ふ", "動詞-一般", "文語四段-ハ行;連用形-一般", ("2.3061", "思考", False)),
        ("て", "て", "助詞-接続助詞", "", None),
        ("うれしう", "うれし", "形容詞-一般", "文語形容詞-シク;連用形-ウ音便", ("3.3011", "快", True)),
        ("静か", "静か", "形状詞-一般", "", ("3.5030", "音", False)),
        ("思ひ", "思ふ", "動詞-一般", "文語四段-ハ行;連用形-一般", ("2.3061", "思考", False)),
    ]
    words, lemmas, tags, inflections, senses = map(list, zip(*rows, strict=True))
    morphs = [inflection and f"Inflection={inflection}" for inflection in inflections]
    doc = Doc(japanese.vocab, words, [False] * len(rows), lemmas=lemmas, tags=tags, morphs=morphs)
    set_records(doc, SENSES, [(token.idx, sense) for token, sense in zip(doc, senses, strict=True) if sense])
    assert columns(doc, "glosses") == [
        "○思ひ〔思ふ〕　動詞・ハ行四段・連用形　〈思考〉",
        "○うれしう〔うれし〕　形容詞・シク活用・連用形（ウ音便）",
        "○静か　形容動詞　〈音〉",
    ]


def test_japanese_keeps_its_lines_and_gets_its_own_translation(japanese):
    doc = japanese(TEXT)
    assert columns(doc, "japanese") == TEXT.split("\n")
    assert columns(doc, "translation") == doc._.modern.split("\n")
    last = list(doc.sents)[-1]
    assert columns(last, "translation") == [last._.modern]
    assert "○月" not in "".join(columns(last, "glosses"))
    assert LABEL in html.fromstring(spacy_kanbun.display(doc).html).text_content()


def test_what_a_doc_lacks_is_added_only_when_asked_for_and_to_a_copy(japanese):
    doc = japanese(TEXT, disable=["kanbun_senses", "kanbun_translator"])
    assert columns(doc, "heading") == []
    assert handout(doc, "html", layers="glosses,translation") == handout(japanese(TEXT), "html")
    assert doc._.modern.strip() == ""


def test_kanbun_is_translated_as_it_is_read(shipped):
    doc = shipped(KANBUN)
    assert columns(doc, "translation", layers="translation") == spacy_kanbun.translate(doc)._.modern.split("\n")
    assert [column[1] for column in columns(doc, "glosses", layers="glosses")] == list("書読月見")
    assert columns(doc, "kanbun", layers="kundoku,glosses,translation") == columns(doc, "kanbun", layers="kundoku")


@pytest.mark.parametrize("format", FORMATS)
def test_both_are_labelled_and_blanks_give_nothing_away(japanese, format):
    doc = japanese(TEXT)
    answers = printed_text(doc, format)
    exercise = printed_text(doc, format, blanks="glosses,translation")
    assert (answers.count(LABEL), exercise.count(LABEL)) == (2, 1)
    assert "動詞" in answers and "動詞" not in exercise
    assert (answers.count("月"), exercise.count("月")) == (3, 2)


def test_markup_in_japanese_text_stays_text(japanese):
    doc = japanese("<b>月</b>&を見る。")
    assert columns(doc, "japanese") == [doc.text]
    assert doc.text in printed_text(doc, "docx")


def test_kunten_layers_are_refused_for_japanese(japanese):
    with pytest.raises(ValueError, match="kaeriten is for kanbun"):
        handout(japanese(TEXT), "html", layers="kundoku")


@pytest.mark.usefixtures("without_the_extra")
def test_without_the_extra_there_is_still_room_to_translate(shipped):
    assert len(columns(shipped(KANBUN), "ruled", blanks="translation")) == 2
    with pytest.raises(ImportError, match=r"\[historical\]"):
        handout(shipped(KANBUN), "html", layers="translation")
