import re

import pytest
import spacy

import ja_kanbun
import spacy_kanbun


def senses(doc):
    return {token.text: token._.wlsp for token in doc}


def test_every_content_word_has_a_named_sense(japanese):
    doc = japanese("今は昔、竹取の翁といふ者ありけり。")
    assert (
        senses(doc).items()
        >= {"今": "1.1641", "昔": "1.1642", "あり": "2.1200", "は": "", "けり": "", "。": ""}.items()
    )
    for token in doc:
        assert bool(token._.wlsp) == bool(token._.wlsp_label) == (token.pos_ not in ("ADP", "AUX", "PUNCT"))
        assert not re.search(r"\d", token._.wlsp_label)


def test_the_sentence_decides_the_sense(japanese):
    heard, told = japanese.pipe(["鐘の声かすかに聞こゆ。", "宮にかくと聞こえたまふ。"])
    assert (senses(heard)["聞こゆ"], senses(told)["聞こえ"]) == ("2.3093", "2.3100")


def test_middle_granularity(japanese):
    nlp = ja_kanbun.load_historical(config={"components": {"kanbun_senses": {"granularity": "middle"}}})
    fine, middle = japanese("今、山を見る。"), nlp("今、山を見る。")
    assert [token._.wlsp for token in middle] == [token._.wlsp[:4] for token in fine]
    assert (middle[0]._.wlsp, middle[0]._.wlsp_label) == ("1.16", "時間")


def test_an_unknown_word_gets_a_guess_of_its_class(japanese):
    unknown, _, known, *_ = japanese("峻嶺を見る。")
    assert (unknown._.wlsp[:2], unknown._.wlsp_is_guess, known._.wlsp_is_guess) == ("1.", True, False)


@pytest.mark.parametrize(
    "classical, modern",
    [
        ("花咲きけり。", "花が咲いた。"),
        ("囁きぬ。", "囁いた。"),
        ("我は行かず。", "私は行かない。"),
        ("私は昨日、学校へ行った。", "私は昨日、学校へ行った。"),
    ],
)
def test_translations(japanese, classical, modern):
    assert japanese(classical)._.modern == modern


def test_sentences_and_lines_keep_their_places(japanese):
    doc = japanese("花咲きけり。雨降らず。\n\n月出でぬ。\n")
    first, second, third = (sentence._.modern for sentence in doc.sents)
    assert doc._.modern == f"{first}{second}\n\n{third}\n"
    assert "ない" in second and "ない" not in first + third


@pytest.mark.parametrize("name", ["義經", "ナポレオン", "諸葛孔明"])
def test_names_and_quotation_marks_are_kept(japanese, name):
    modern = japanese(f"{name}、「我は知らず」と言ひけり。")._.modern
    assert re.fullmatch(f"{name.replace('經', '経')}.*「.*ない」と言った。", modern)


@pytest.mark.parametrize(
    "text, reason", [("學而時習之不亦說乎有朋自遠方來", "no kana"), ("To be or not", "not Japanese")]
)
def test_it_says_when_it_cannot_translate(japanese, text, reason):
    doc = japanese(text)
    assert doc._.modern == f"〔未訳：{text}〕"
    assert reason in doc[:]._.untranslated


def test_the_work_is_kept_and_an_unknown_one_counts_as_none(japanese):
    def translated(work):
        doc = japanese.make_doc("いとあはれと思しけれど、え聞こえたまはず。")
        doc._.work = work
        doc = japanese(doc)
        assert doc._.work == work
        return doc._.modern, senses(doc)

    assert translated("知られざる書") == translated(None)
    assert translated("源氏物語・桐壺") == translated("源氏物語")


def test_from_kanbun_in_one_call():
    doc = spacy_kanbun.translate("王不好馬。")
    assert (doc.text, doc._.modern) == ("王馬を好まず。", "王は馬を好まない。")


@pytest.mark.parametrize("name", ["kanbun_senses", "kanbun_translator"])
def test_they_need_the_analyser(name):
    nlp = spacy.blank("xx")
    nlp.add_pipe(name)
    with pytest.raises(ValueError, match="kanbun_analyser"):
        nlp("花咲きけり。")
