import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_kanbun
from spacy_kanbun.kundoku.kunten import unmarked
from spacy_kanbun.kundoku.nesting import NotExpressibleError, with_order
from spacy_kanbun.pipeline.storage import pin_characters


def completed(nlp, text):
    return nlp(spacy_kanbun.read(nlp, text, "brackets"))


def marks(doc):
    return ",".join(token._.kaeriten for token in doc)


def test_the_model_adds_marks_around_given_ones(shipped):
    assert marks(completed(shipped, "不入[二]虎穴[一]")) == "レ,二,,一"
    assert marks(completed(shipped, "不[レ]入虎穴")) == "レ,二,,一"


def test_an_unlikely_mark_is_kept(shipped):
    assert completed(shipped, "山[レ]高")._.reading_order == [1, 0]


def test_no_mark_can_be_given_too(shipped):
    doc = shipped.make_doc("読書")
    doc[0]._.kaeriten = ""
    assert shipped(doc)._.reading_order == [0, 1]


def test_the_kana_before_a_given_ending_agree_with_it(shipped):
    assert completed(shipped, "不ルナリ読書")._.kakikudashi == "書を読まざるなり"


def test_okurigana_that_the_model_never_saw_are_kept(shipped):
    assert completed(shipped, "読ミタマヒケリ書")._.kakikudashi == "書を読みたまひけり"


def test_given_okurigana_decide_how_a_character_is_read(shipped):
    assert completed(shipped, "将攻城。")[0]._.second_reading
    assert not completed(shipped, "将ヰテ攻城。")[0]._.second_reading


def test_given_furigana_decide_the_okurigana(shipped):
    assert completed(shipped, "王説(よろこ)。")._.kakikudashi == "王説ぶ。"
    assert completed(shipped, "王説(と)。")._.kakikudashi == "王説く。"


def test_a_mark_on_something_that_is_not_kanji_is_kept(shipped):
    assert completed(shipped, "1[二]之[一]")._.reading_order == [1, 0]


def test_older_editions_spell_an_auxiliary_out(shipped):
    assert completed(shipped, "不ズ[レ]読マ[レ]書ヲ")._.kakikudashi == "書を読まず"


def test_a_second_reading_without_its_stem_is_completed(shipped):
    assert completed(shipped, "宜シク«シ»[レ]学ブ")._.kakikudashi == "宜しく学ぶべし"


def test_a_given_return_may_cross_a_full_stop(shipped):
    doc = completed(shipped, "聞[二]山高。月小[一]。")
    assert doc._.reading_order[-1] == 0
    assert len(list(doc.sents)) == 1


def test_a_correction_survives_a_second_run_and_the_rest_follows(shipped):
    doc = shipped("王読書。")
    doc[1]._.okurigana = "マン"
    assert doc._.kakikudashi == shipped(doc)._.kakikudashi == "王書を読まん。"


def test_an_attribute_cannot_make_a_character_vanish(shipped):
    doc = shipped("王読書。")
    doc[0]._.in_kana = True
    assert shipped(doc)._.kakikudashi == "王書を読む。"
    with pytest.raises(TypeError, match="takes a str"):
        doc[0]._.okurigana = None


def test_sentences_follow_corrected_punctuation(shipped):
    doc = shipped("王問曰汝知之乎対曰臣不知也")
    doc[6]._.kutoten, doc[2]._.kutoten = "、", "。"
    assert [sentence.start for sentence in shipped(doc).sents] == [0, 3]


def test_invalid_given_marks_raise_with_their_position(shipped):
    doc = shipped.make_doc("王入虎穴")
    doc[1]._.kaeriten = "二"
    with pytest.raises(ValueError, match="character 2"):
        shipped(doc)


def test_two_readings_of_one_text(shipped):
    readings = ["未だ海を見ず", "未だ海を見ざるなり"]
    docs = [shipped(spacy_kanbun.align(shipped, "未見海", reading)) for reading in readings]
    assert [(doc.text, doc._.kakikudashi) for doc in docs] == [("未見海", reading) for reading in readings]


def test_alternatives_come_best_first_and_keep_what_is_given(shipped):
    doc = completed(shipped, "不[レ]入虎穴")
    found = spacy_kanbun.alternatives(shipped, doc, 4)
    assert found[0].kakikudashi == doc._.kakikudashi
    assert len({other.kakikudashi for other in found}) == len(found) > 1
    assert [other.probability for other in found] == sorted((other.probability for other in found), reverse=True)
    assert all(other.characters[0].kaeriten == "レ" for other in found)


@given(
    st.text("不使読書王有之将於人", min_size=5, max_size=5), st.permutations(range(5)), st.text("不読書之", max_size=3)
)
@settings(max_examples=150, derandomize=True, deadline=None)
def test_any_valid_marks_are_kept(shipped, text, order, around):
    try:
        characters = unmarked(around) + with_order(unmarked(text), order) + unmarked(around)
    except NotExpressibleError:
        return
    doc = shipped.make_doc(around + text + around)
    pin_characters(doc, characters)
    for before, after in zip(characters, shipped(doc)._.kunten, strict=True):
        if before.kaeriten:
            assert after.kaeriten == before.kaeriten or (before.kaeriten == "レ" and after.kaeriten.endswith("レ"))
        assert after.tateten or not before.tateten
    assert doc._.reading_order
