import random

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import ja_kanbun
import spacy_kanbun
from spacy_kanbun.historical.inflection import dictionary_form
from spacy_kanbun.historical.words import Tag

TAKETORI = "今は昔、竹取の翁といふ者ありけり。"
TEXTS = [TAKETORI, "天は人の上に人を造らず。", "學問の要は活用に在るのみ。", "花の色は移りにけりな"]


@pytest.fixture(scope="module")
def analyser():
    return ja_kanbun.load_historical(exclude=["kanbun_senses", "kanbun_translator"])


def table(doc):
    return [(t.text, t.lemma_, t.norm_, t.tag_, t.pos_, str(t.morph), t.head.i, t.dep_) for t in doc]


def test_classical_grammar(analyser):
    doc = analyser("水の流るるを見るべからざりけり。")
    assert [t.text for t in doc] == "水 の 流るる を 見る べから ざり けり 。".split()
    assert [t.lemma_ for t in doc] == "水 の 流る を 見る べし ず けり 。".split()
    assert (doc[2].norm_, doc[2].morph.get("Inflection")) == ("流れる", ["文語下二段-ラ行;連体形-一般"])
    assert [t.text for t in doc if t.morph.get("Polarity")] == ["ざり"]
    assert [span.text for span in doc.spans["bunsetsu"]] == ["水の", "流るるを", "見るべからざりけり。"]


def test_the_tree(analyser):
    doc = analyser("少年は書を讀む。")
    assert [(t.text, t.dep_, t.head.text) for t in doc] == [
        ("少年", "nsubj", "讀む"), ("は", "case", "少年"), ("書", "obj", "讀む"), ("を", "case", "書"),
        ("讀む", "ROOT", "讀む"), ("。", "punct", "讀む"),
    ]  # fmt: skip
    assert (doc[4].lemma_, doc[4].norm_, doc[4]._.normalized) == ("讀む", "読む", "読む")


@pytest.mark.parametrize(
    "conventions, expected",
    [("meiji", [("NOUN", "VERB"), "compound", "CCONJ"]), ("gsd", [("VERB", "AUX"), "aux", "SCONJ"])],
)
def test_each_treebanks_conventions(conventions, expected):
    config = {"components": {"kanbun_analyser": {"conventions": conventions}}}
    nlp = ja_kanbun.load_historical(enable=["kanbun_analyser"], config=config)
    _, _, noun, verb, particle, *_ = nlp("法を改正すれば國榮ゆ。")
    assert [(noun.pos_, verb.pos_), verb.dep_, particle.pos_] == expected


@pytest.mark.parametrize("spelling", ["學問ヲ修メ業ヲ習フヿヲ要ス。", "学問を修め業を習ふことを要す。"])
def test_old_print_reads_as_new(analyser, spelling):
    assert [t.norm_ for t in analyser(spelling)] == "学問 を 収める 業 を 習う 事 を 要する 。".split()


def test_aozoras_ruby_and_notes_are_not_read(japanese):
    plain = japanese("\n今宵の空は洗ふが如し。\n月高し。")
    marked = japanese(
        "［＃２字下げ］\n｜今宵《こよひ》の｜空《そら》は洗《あら》ふが如し。［＃「如し。」に傍点］\n月高し。"
    )
    assert [(t.lemma_, t.tag_) for t in marked if t.pos_ != "SPACE"] == [
        (t.lemma_, t.tag_) for t in plain if not t.is_space
    ]
    assert marked._.modern == plain._.modern


def test_the_users_rules_reach_the_analyser(tmp_path):
    (tmp_path / "rules.txt").write_text("〆 → しめ\n㐂 → 喜\n", encoding="utf-8")
    config = {"components": {"kanbun_normalizer": {"rules": [str(tmp_path / "rules.txt")]}}}
    doc = ja_kanbun.load_historical(enable=["kanbun_normalizer", "kanbun_analyser"], config=config)("人皆㐂びけり。")
    assert ("㐂び", "喜ぶ") in [(t.text, t.norm_) for t in doc]


@pytest.mark.parametrize(
    "text, sentences",
    [
        ("花咲く。鳥鳴く。", ["花咲く。", "鳥鳴く。"]),
        ("「行かむ。」と言ふ。", ["「行かむ。」と言ふ。"]),
        ("山高し\r\n\r\n月小なり\n", ["山高し\r\n\r\n", "月小なり\n"]),
        (
            "人民の智識未だ開けざるが故に政府の法も亦行はれ難きなり然れども今日に於て之を改むるは甚だ易しとせず",
            ["人民の智識未だ開けざるが故に政府の法も亦行はれ難きなり", "然れども今日に於て之を改むるは甚だ易しとせず"],
        ),
    ],
)
def test_sentences(analyser, text, sentences):
    assert [sentence.text for sentence in analyser(text).sents] == sentences


def test_any_text_comes_back_whole_as_a_forest(japanese):
    rng = random.Random(0)
    parts = [
        *'花山學之をのはけり、。「」ヿゟゝゞ々〓𠮷ｶﾞ゛1Aa,"\\',
        "／＼",
        " ",
        "  ",
        "\u3000",
        "\n",
        "\r\n",
        "\t",
        "\0",
        "\u200b",
    ]
    parts += [
        "\ufeff",
        "葛\U000e0100",
        "\U000e0100",
        "か\u3099",
        "\u3099",
        "\U0001b002",
        "𪜈",
        "😀",
        "べからず",
        "ハ",
        "ヲ",
    ]
    parts += ["｜", "《はな》", "［＃注］", "《", "［＃"]
    texts = ["", " ", "\n", *("".join(rng.choices(parts, k=rng.randint(1, 14))) for _ in range(400))]
    for text, doc in zip(texts, japanese.pipe(texts), strict=True):
        assert doc.text == text
        assert "".join(sentence.text_with_ws for sentence in doc.sents) == text if text else not len(doc)
        for sentence in doc.sents if text else ():
            assert [t.dep_ for t in sentence].count("ROOT") == 1
            assert all(sentence.start <= t.head.i < sentence.end and t.tag_ and t.pos_ for t in sentence)


@pytest.mark.parametrize("unit", ["王馬を好む。", "之を學び", "あ", "「"])
def test_a_long_line(analyser, unit):
    doc = analyser(unit * (18_000 // len(unit)))
    assert len(doc.text) == 18_000
    assert max(len(sentence.text) for sentence in doc.sents) <= 400


def test_results_do_not_depend_on_neighbours_or_processes(japanese):
    def everything(doc):
        return table(doc), [t._.wlsp for t in doc], doc._.modern

    alone = [everything(japanese(text)) for text in TEXTS]
    assert [everything(doc) for doc in japanese.pipe(TEXTS)] == alone
    assert [everything(doc) for doc in japanese.pipe(TEXTS, n_process=2, batch_size=1)] == alone
    assert [context for _, context in japanese.pipe(zip(TEXTS, range(4), strict=True), as_tuples=True)] == [0, 1, 2, 3]


def test_stored_and_joined_docs_keep_everything(japanese):
    docs = list(japanese.pipe(TEXTS[:3]))
    stored = list(DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes()).get_docs(japanese.vocab))
    assert [(table(d), d._.modern, d[0]._.wlsp) for d in stored] == [(table(d), d._.modern, d[0]._.wlsp) for d in docs]
    assert Doc.from_docs(docs, ensure_whitespace=False)._.modern == "".join(doc._.modern for doc in docs)


def test_a_saved_pipeline_and_a_second_run(japanese, tmp_path):
    japanese.to_disk(tmp_path / "古文 1")
    doc = japanese(TAKETORI)
    for again in (spacy.load(tmp_path / "古文 1")(TAKETORI), japanese(doc.copy())):
        assert (table(again), again._.modern) == (table(doc), doc._.modern)


def test_words_of_a_reading_know_their_characters(shipped, analyser):
    kanbun = shipped("不入虎穴、不得虎子。")
    doc = analyser(spacy_kanbun.to_japanese(analyser, kanbun))
    assert doc.text == kanbun._.kakikudashi
    sources = [(t.text, "".join(kanbun[i].text for i in t._.kanbun_indices)) for t in doc]
    assert sources[:4] == [("虎穴", "虎穴"), ("に", "穴"), ("入ら", "入"), ("ざれ", "不")]


@pytest.mark.parametrize(
    "text, conjugation, form, base",
    [
        ("言へ", "文語四段-ハ行", "已然形-一般", "言ふ"),
        ("以", "文語四段-タ行", "連用形-促音便", "以つ"),
        ("忘るれ", "文語下二段-ラ行", "已然形-一般", "忘る"),
        ("過ぎよ", "文語上二段-ガ行", "命令形", "過ぐ"),
        ("得る", "文語下二段-ア行", "連体形-一般", "得"),
        ("見れ", "文語上一段-マ行", "已然形-一般", "見る"),
        ("論ぜ", "文語サ行変格", "未然形-一般", "論ず"),
        ("する", "文語サ行変格", "連体形-一般", "す"),
        ("あれ", "文語ラ行変格", "已然形-一般", "あり"),
        ("死ぬる", "文語ナ行変格", "連体形-一般", "死ぬ"),
        ("多かる", "文語形容詞-ク", "連体形-補助", "多し"),
        ("いみじう", "文語形容詞-シク", "連用形-ウ音便", "いみじ"),
        ("しか", "文語助動詞-キ", "已然形-一般", "き"),
        ("如く", "文語助動詞-ゴトシ", "連用形-一般", "如し"),
        ("行かう", "五段-カ行", "意志推量形", "行く"),
        ("し", "サ行変格", "連用形-一般", "する"),
    ],
)
def test_dictionary_forms(text, conjugation, form, base):
    assert dictionary_form(text, Tag("動詞-一般", conjugation, form)) == base
