import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import spacy
import srsly
from spacy import displacy
from spacy.matcher import Matcher
from spacy.tokens import Doc

import ja_kanbun
from spacy_kanbun.historical.inflection import dictionary_form, modern_form
from spacy_kanbun.historical.words import Tag

READING = "少年は書を讀みけり。"
PROSE = "今は昔、竹取の翁といふ者ありけり。野山にまじりて竹を取りつつ、よろづのことに使ひけり。"


def with_setting(component, **settings):
    return ja_kanbun.load_historical(config={"components": {component: settings}})


def words(doc):
    return [(t.norm_, t.tag_, t.dep_, t.head.norm_, bool(t.is_sent_start)) for t in doc if t.pos_ != "SPACE"]


def test_entities_spans_and_hooks_move_to_the_new_tokens(japanese):
    doc = japanese.make_doc("義經は京に上りけり。")
    doc.ents = [doc.char_span(0, 2, "PERSON", kb_id="Q1")]
    doc.spans["verbs"] = [doc.char_span(5, 6, "stem")]
    doc.user_hooks["similarity"] = lambda *_: 0.5
    doc = japanese(doc)
    assert [(e.text, e.label_, e.kb_id_) for e in doc.ents] == [("義經", "PERSON", "Q1")]
    assert [(span.text, span.label_) for span in doc.spans["verbs"]] == [("上り", "stem")]
    assert doc.similarity(doc) == 0.5


def test_other_tokens_do_not_matter(japanese):
    doc = Doc(japanese.vocab, words=["少年は", "書を讀", "みけり。"], spaces=[True, False, False])
    assert words(japanese(doc)) == words(japanese("少年は 書を讀みけり。"))


def test_merged_tokens_can_be_translated_again(japanese):
    doc = japanese("東京大學に行きけり。")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2], {"TAG": "名詞-固有名詞-一般", "NORM": "東京大学"})
    assert japanese.get_pipe("kanbun_translator")(doc)[0]._.modern.startswith("東京大學")


def test_a_span_as_a_doc(japanese):
    _, second = japanese("花咲きけり。" + READING).sents
    doc = second.as_doc(copy_user_data=True)
    assert (doc._.modern, [t._.wlsp for t in doc]) == (second._.modern, [t._.wlsp for t in second])


def test_noun_chunks_matcher_and_displacy(japanese):
    doc = japanese("少年は歴史小説を讀みけり。")
    assert [chunk.text for chunk in doc.noun_chunks] == ["少年", "歴史小説"]
    assert [chunk.text for chunk in doc[2:].noun_chunks] == ["歴史小説"]
    matcher = Matcher(japanese.vocab)
    matcher.add("read", [[{"NORM": "読む"}, {"LEMMA": "けり"}]])
    assert [span.text for span in matcher(doc, as_spans=True)] == ["讀みけり"]
    assert "nsubj" in displacy.render(doc)


def test_pickles_bytes_and_threads(japanese):
    def result(nlp):
        doc = nlp(READING)
        return words(doc), doc._.modern

    expected = result(japanese)
    assert result(pickle.loads(pickle.dumps(japanese))) == expected
    assert result(ja_kanbun.load_historical().from_bytes(japanese.to_bytes())) == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(result, [japanese] * 8)) == [expected] * 8


@pytest.mark.parametrize("name", ["kanbun_senses", "kanbun_translator"])
@pytest.mark.parametrize("work", [3, ["源氏物語"]])
def test_a_work_that_is_no_title(japanese, name, work):
    doc = japanese(READING)
    doc._.work = work
    with pytest.raises(TypeError, match=r"doc\._\.work"):
        japanese.get_pipe(name)(doc)


@pytest.mark.parametrize("name", ["kanbun_senses", "kanbun_translator"])
def test_tags_of_another_language_are_refused(name):
    nlp = spacy.blank("xx")
    nlp.add_pipe(name)
    with pytest.raises(ValueError, match="UniDic"):
        nlp(Doc(nlp.vocab, words=["花", "咲く"], tags=["NN", "VB"]))


@pytest.mark.parametrize("folder, message", [("", "not trained weights"), ("analyser", "not the SenseTagger's")])
def test_the_wrong_folder_of_weights(folder, message):
    with pytest.raises(ValueError, match=message):
        with_setting("kanbun_senses", weights=str(Path(ja_kanbun.HISTORICAL, folder)))(READING)


def test_weights_of_a_newer_format(tmp_path):
    srsly.write_msgpack(tmp_path / "tables.msgpack", {"version": 99})
    with pytest.raises(ValueError, match="Upgrade"):
        ja_kanbun.load_historical().get_pipe("kanbun_analyser").from_disk(tmp_path)


def test_two_translators_at_once():
    with pytest.raises(ValueError, match="not both"):
        with_setting("kanbun_translator", weights="mine", t5="theirs")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("width", [14, 19, 26])
def test_wrapped_prose_reads_on(japanese, newline, width):
    wrapped = newline.join(PROSE[at : at + width] for at in range(0, len(PROSE), width))
    doc, plain = japanese(wrapped), japanese(PROSE)
    assert doc.text == wrapped
    assert words(doc) == words(plain)
    assert [t.lemma_ for t in doc if not t.is_space] == [t.lemma_ for t in plain]


def test_any_wrapping_loses_nothing(japanese):
    rng = random.Random(0)
    parts = [*"花咲ける、。a ヿ「」", "洗《あら》ふ", "［＃注］", "\r", "｜"]
    texts = []
    for _ in range(60):
        text, width = "".join(rng.choices(parts, k=40)), rng.randint(14, 20)
        texts.append(rng.choice(["\n", "\r\n"]).join(text[at : at + width] for at in range(0, len(text), width)))
    assert [doc.text for doc in japanese.pipe(texts, disable=["kanbun_translator"])] == texts


@pytest.mark.parametrize(
    "lines",
    [
        ["花の色は移りにけりないたづらに", "我が身世にふるながめせしまにも", "小町"],
        ["山のあなたの空遠く、人は住むなり、", "海のあなたの波遠く、鳥は飛ぶなり、", "われは行かむ。"],
        ["竹取物語", PROSE[:17]],
    ],
)
def test_verse_and_headings_keep_their_lines(japanese, lines):
    assert [sentence.text.strip() for sentence in japanese("\n".join(lines)).sents] == lines


@pytest.mark.parametrize("comma, stop", [",.", "，．", (", ", ". ")])
def test_western_punctuation(japanese, comma, stop):
    text = "花咲き、鳥鳴く。月出づ。"
    assert words(japanese(text.replace("、", comma).replace("。", stop))) == words(japanese(text))


def test_a_word_that_starts_with_to_takes_up_no_quotation(japanese):
    assert [sentence.text for sentence in japanese("「行け。」ところが雨降る。").sents][0] == "「行け。」"


def test_a_number_is_one_word(japanese):
    doc = japanese("明治２３年に１，０００圓、３．５割、1890年に3.14を得たり。")
    assert [t.text for t in doc if t.pos_ == "NUM"] == ["２３", "１，０００", "３．５", "1890", "3.14"]


@pytest.mark.parametrize("text, is_negative", [("物も言はで泣く。", True), ("本を読んで寝た。", False)])
def test_the_negative_de(japanese, text, is_negative):
    [de] = [token for token in japanese(text) if token.text == "で"]
    assert (de.norm_, de.morph.get("Polarity")) == (("で", ["Neg"]) if is_negative else ("て", []))


def test_an_unlisted_word_gets_todays_lexeme(japanese):
    assert "聳える" in [token.norm_ for token in japanese("山高く聳えたり。")]
    assert japanese("蹌踉ひて倒る。")[0].norm_ == "蹌踉う"


@pytest.mark.parametrize(
    "text, conjugation, form, base, modern",
    [
        ("也", "文語助動詞-ナリ-断定", "終止形-一般", "也", "也"),
        ("勿れ", "文語形容詞-ク", "命令形", "勿し", "勿い"),
        ("無からう", "文語形容詞-ク", "意志推量形", "無し", "無い"),
        ("なさ", "形容詞", "語幹-サ", "ない", "ない"),
        ("嬉しき", "文語形容詞-シク", "連体形-一般", "嬉し", "嬉しい"),
        ("あげよ", "下一段-ガ行", "意志推量形", "あげる", "あげる"),
        ("見よう", "上一段-マ行", "意志推量形", "見る", "見る"),
        ("しよ", "サ行変格", "意志推量形", "する", "する"),
        ("あらう", "文語ラ行変格", "意志推量形", "あり", "ある"),
        ("すらく", "文語サ行変格", "ク語法", "す", "する"),
        ("得し", "サ行変格", "連用形-一般", "得する", "得する"),
        ("寝ね", "文語下二段-ナ行", "連用形-一般", "寝ぬ", "寝ねる"),
        ("恥ぢ", "文語上二段-ダ行", "連用形-一般", "恥づ", "恥じる"),
        ("聳え", "文語下二段-ヤ行", "連用形-一般", "聳ゆ", "聳える"),
    ],
)
def test_dictionary_and_modern_forms(text, conjugation, form, base, modern):
    tag = Tag("動詞-一般", conjugation, form)
    assert (dictionary_form(text, tag), modern_form(base, tag)) == (base, modern)


def test_gsds_fixed_expressions():
    nlp = with_setting("kanbun_analyser", conventions="gsd")
    doc = nlp("法によって定めている。")
    fixed = [(t.text, t.pos_, t.head.text) for t in doc if t.dep_ == "fixed"]
    assert fixed == [("よっ", "VERB", "に"), ("て", "SCONJ", "に"), ("いる", "VERB", "て")]


@pytest.mark.parametrize("text", ["京を出でゝ東に下る。", "新氣運湧き出でゝ、世は改まる。", "水を夾むで立つ。"])
def test_other_spellings_of_te_are_no_negation(japanese, text):
    doc = japanese(text)
    assert "て" in [token.norm_ for token in doc]
    assert not any(token.morph.get("Polarity") for token in doc)
