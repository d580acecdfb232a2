import pytest
import spacy

from spacy_kanbun.kundoku.dictionary import DictionaryError
from spacy_kanbun.kundoku.kunten import unmarked
from spacy_kanbun.pipeline.storage import pin_characters

NAME = ("孟嘗君", "まうしやうくん")


@pytest.fixture(scope="module")
def trained():
    return spacy.load("ja_kanbun")


@pytest.fixture
def nlp(trained):
    """The trained pipeline, whose dictionary is empty again after each test."""
    empty = trained.get_pipe("kanbun_dictionary").to_bytes()
    yield trained
    trained.get_pipe("kanbun_dictionary").from_bytes(empty)


@pytest.fixture
def words(tmp_path):
    path = tmp_path / "私の 辞書.csv"
    path.write_text(",".join(NAME), encoding="cp932")
    return path


def alone(path=None):
    nlp = spacy.blank("xx")
    nlp.add_pipe("kanbun_dictionary", config={"path": path and str(path)})
    return nlp


def furigana(doc):
    return [character.furigana for character in doc._.kunten if character.furigana]


def read(nlp, text, *entry):
    nlp.get_pipe("kanbun_dictionary").add(*entry)
    return nlp(text)


def test_an_empty_dictionary_stores_nothing():
    assert not alone()("孟嘗君").user_data


def test_the_path_setting(words):
    assert furigana(alone(words)("見孟嘗君")) == [NAME[1]]


def test_a_bad_file_adds_nothing(words):
    nlp = alone()
    words.write_text("孟嘗君,まうしやうくん\n読書,本を読む\n", encoding="utf-8")
    with pytest.raises(DictionaryError, match="Line 2"):
        nlp.get_pipe("kanbun_dictionary").load(words)
    assert not furigana(nlp("孟嘗君"))


def test_a_saved_pipeline_opens_without_the_file(words, tmp_path):
    nlp = alone(words)
    nlp.get_pipe("kanbun_dictionary").add("無忌", "むき")
    nlp.to_disk(tmp_path / "saved")
    data = nlp.to_bytes()
    words.unlink()
    for reopened in (spacy.load(tmp_path / "saved"), spacy.util.load_model_from_config(nlp.config).from_bytes(data)):
        assert furigana(reopened("孟嘗君無忌")) == [NAME[1], "むき"]


def test_a_new_path_is_added_to_saved_entries_and_checked_at_once(words, tmp_path):
    nlp = alone()
    nlp.get_pipe("kanbun_dictionary").add("無忌", "むき")
    nlp.to_disk(tmp_path / "saved")
    config = {"components": {"kanbun_dictionary": {"path": str(words)}}}
    assert furigana(spacy.load(tmp_path / "saved", config=config)("孟嘗君無忌")) == [NAME[1], "むき"]
    words.unlink()
    with pytest.raises(DictionaryError, match="辞書.csv"):
        spacy.load(tmp_path / "saved", config=config)


def test_a_later_saved_format_is_refused():
    with pytest.raises(DictionaryError, match="format 2"):
        alone().get_pipe("kanbun_dictionary").from_bytes(b'{"format": 2}')


def test_it_runs_first(nlp):
    readers = [name for name in nlp.pipe_names if name != "kanbun_network"]
    assert readers[0] == "kanbun_dictionary"


def test_a_name_is_read_straight_through_and_takes_a_particle(nlp):
    doc = read(nlp, "王見無忌。", "無忌", "むき")
    assert doc._.kakikudashi.startswith(("王無忌を見", "王無忌に見", "王は無忌を見"))
    assert (doc[2]._.furigana, doc[3]._.furigana, doc[3]._.kaeriten) == ("むき", "", "一")


def test_a_house_reading(nlp):
    assert read(nlp, "不亦楽乎。", "不亦楽乎", "亦た楽しからずや")._.kakikudashi == "亦た楽しからずや。"


def test_an_outer_return_reaches_a_house_reading_and_inflects_its_open_end(nlp):
    assert read(nlp, "不読書。", "読書", "書をば読む…")._.kakikudashi == "書をば読まず。"


def test_an_outer_series_ends_on_a_house_reading(nlp):
    doc = read(nlp, "使人読書。", "読書", "書をば読む…")
    assert [token._.kaeriten for token in doc] == ["二", "", "一レ", "", ""]


def test_a_house_auxiliary_inflects(nlp):
    assert read(nlp, "不知也。", "不知", "知らず…")._.kakikudashi == "知らざるなり。"


def test_the_texts_own_marks_win_even_after_the_dictionary_has_run(nlp):
    doc = read(nlp, "無忌。", "無忌", "むき")
    assert doc._.reading_order == [0, 1]
    characters = unmarked(doc.text)
    characters[0].kaeriten = "レ"
    pin_characters(doc, characters)
    assert nlp(doc)._.reading_order == [1, 0]
    assert doc[0]._.furigana != "むき"


def test_no_punctuation_is_added_within_an_entry(nlp):
    doc = read(nlp, "子曰学而時習之不亦説乎", "曰学而時習之不")
    assert not any(token._.kutoten for token in doc[1:7])


def test_two_processes(nlp):
    expected = read(nlp, "王見孟嘗君。", *NAME)._.kunten
    for doc in nlp.pipe(["王見孟嘗君。"] * 2, n_process=2, batch_size=1):
        assert [(c.furigana, c.okurigana) for c in doc._.kunten] == [(c.furigana, c.okurigana) for c in expected]
