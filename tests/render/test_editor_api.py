"""The editor through its HTTP interface. Only the plainest sentences are left to the model."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_kanbun.kundoku.marks import MARKS
from spacy_kanbun.notations import NOTATIONS, READABLE
from spacy_kanbun.render import FORMATS
from spacy_kanbun.render.editor.app import MAX_BODY


class Editor:
    """Keeps the passages, as the page does."""

    def __init__(self, app):
        self.client = app.test_client()
        self.passages = []

    def post(self, action, **body):
        if action != "open":
            body.setdefault("records", [passage["record"] for passage in self.passages])
        return self.client.post(f"/api/{action}", json=body)

    def do(self, action, **body):
        response = self.post(action, **body)
        assert response.status_code == 200, response.json
        self.passages = response.json["passages"]
        return self

    def open(self, text, **body):
        return self.do("open", text=text, **body)

    def set(self, index, field, value):
        return self.do("correct", index=index, field=field, value=value)

    def column(self, field):
        return [character[field] for passage in self.passages for character in passage["characters"]]

    @property
    def reading(self):
        return "".join(passage["reading"] for passage in self.passages)

    @property
    def problems(self):
        return [passage["problem"] for passage in self.passages if passage["problem"]]


@pytest.fixture
def editor(editor_app):
    return Editor(editor_app)


def test_plain_text_is_read_with_its_order_and_constructions(editor):
    editor.open("不読書。")
    assert editor.reading == "書を読まず。"
    assert editor.column("order") == [[3], [2], [1], []]
    [construction] = editor.passages[0]["constructions"]
    assert construction["label"] == "否定" and construction["ja"] and construction["en"]


def test_passages_are_sentences_unless_a_return_joins_them(editor):
    editor.open("読書。曰、「山高。月小。」\r\n\r\n見[二]山。川[一]")
    texts = ["".join(character["text"] for character in passage["characters"]) for passage in editor.passages]
    assert texts == ["読書。", "曰、「山高。", "月小。」\n\n", "見山。川"]


def test_no_mark_is_a_correction_that_sticks(editor):
    editor.open("読書。").set(0, "kaeriten", "").set(1, "furigana", "フミ")
    assert editor.column("order") == [[1], [2], []]
    assert editor.column("furigana")[1] == "ふみ"
    assert editor.do("reset-character", index=0).column("kaeriten")[0] == "レ"
    assert editor.column("furigana")[1] == "ふみ"
    assert editor.do("reset-sentence").column("given") == [[], [], []]


def test_okurigana_are_kept_as_katakana_however_typed(editor):
    assert editor.open("読書。").set(0, "okurigana", " めり").reading == "書を読めり。"
    assert editor.set(0, "okurigana", "ﾐｷ").column("okurigana")[0] == "ミキ"


def test_half_entered_marks_are_kept_and_can_be_saved(editor):
    editor.open("山川草木。").do("align", reading="山川草木。").set(0, "kaeriten", "二")
    assert editor.problems[0]["index"] == 0 and "Add 一" in editor.problems[0]["message"]
    assert "never returned to" in editor.post("export", format="pdf").json["error"]
    editor.open(editor.post("export", format="jsonl").text)
    assert editor.column("kaeriten")[0] == "二"
    assert editor.set(3, "kaeriten", "一").column("order") == [[4], [1], [2], [3], []]
    assert not editor.problems


def test_a_moved_mark_keeps_the_partner_that_the_model_gave_it(editor):
    marks = {"kaeriten": ["二", "", "一", ""], "confidence": [0.5] * 4}
    editor.open(json.dumps({"text": "見山川海", **marks}))
    assert editor.column("doubt") == ["marks"] * 4
    assert editor.set(3, "kaeriten", "一").column("kaeriten")[::3] == ["二", "一"]
    assert editor.column("order")[0] == [4] and editor.column("doubt")[3] != "marks"


def test_invalid_pasted_marks_hold_up_only_their_sentence(editor):
    editor.open("見[二]山川。読ム書ヲ。")
    assert [bool(passage["problem"]) for passage in editor.passages] == [True, False]
    assert editor.reading == "書を読む。"


def test_silent_twice_and_tateten(editor):
    assert editor.open("不[レ]読[レ]書。").set(0, "silent", True).column("order") == [[], [2], [1], []]
    assert len(editor.open("未見。").set(0, "twice", True).column("order")[0]) == 2
    assert editor.set(0, "second_reading", "ざリキ").reading.endswith("ざりき。")
    assert len(editor.set(0, "twice", False).column("order")[0]) == 1
    editor.open("教育之。").set(0, "kaeriten", "二").set(0, "tateten", True).set(2, "kaeriten", "一")
    assert editor.column("order") == [[2], [3], [1], []]


def test_punctuation_is_added_changed_and_removed(editor):
    assert len(editor.open("山高月小").set(1, "kutoten", "。").passages) == 2
    assert len(editor.set(1, "kutoten", "").passages) == 1
    assert "".join(editor.open("山高。月小。").set(1, "kutoten", "、").column("text")) == "山高、月小。"
    assert "".join(editor.set(1, "kutoten", "").column("text")) == "山高月小。"


def test_supplied_punctuation_does_not_shift_under_a_correction(editor):
    before = editor.open("子曰学而時習之不亦説乎有朋自遠方来不亦楽乎").column("kutoten")
    assert before[-1] == "。"
    assert editor.set(0, "furigana", "し").column("kutoten") == before


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("有朋自遠方来、不亦楽乎。", "朋の遠方より来たる有り、亦楽しからずや。"),
        ("未見海。", "未だ海を見ざるなり。"),
        ("兄兄弟弟", "兄は兄たり、弟は弟たり。"),
        ("子曰学而時習之不亦説乎", "子曰はく、学びて時に之を習ふ。亦説ばしからずや。"),
    ],
)
def test_a_typed_reading_is_followed(editor, text, reading):
    editor.open(text)
    if len(editor.passages) > 1:
        editor.open(json.dumps({"text": text, "confidence": [0.5] * len(text)}))
    assert editor.do("align", reading=reading).reading == reading


def test_a_reading_of_something_else_is_refused(editor):
    assert "leaves out 書" in editor.open("読書。").post("align", reading="読む。").json["error"]


def test_every_alternative_can_be_taken(editor):
    found = editor.open("王好馬。\n").post("alternatives").json["alternatives"]
    assert len(found) > 1
    for alternative in found:
        assert editor.do("choose", marked=alternative["marked"]).reading == alternative["reading"]


def test_a_sentence_within_a_quotation_reads_alone_as_it_does_in_the_whole(editor):
    whole = editor.open("曰、「山高。王曰、『月小。読書。』不読書。」").passages
    assert len(whole) == 4 and whole[-1]["reading"].endswith("。」と。")
    for passage in whole:
        [alone] = editor.do("read", records=[passage["record"]]).passages
        assert alone["reading"] == passage["reading"]


def test_saved_work_reopens_unchanged(editor):
    before = editor.open("王好《割書：去｜声》＿レ馬。\n不読書。").set(0, "furigana", "わう").passages
    saved = editor.post("export", format="jsonl").text
    assert json.loads(saved.splitlines()[0])["version"] == 1
    assert editor.open("\ufeff" + saved.replace("\n", "\r\n")).passages == before
    assert editor.do("show").passages == before


def test_style_and_furigana_follow_the_page(editor):
    assert editor.open("読ム[レ]書ヲ。", furigana="none").reading == "書を読む。"
    assert not any(editor.column("furigana"))
    assert editor.do("read", furigana="all").column("furigana")[0] == "よ"
    assert editor.open("子曰、山高。").reading.startswith("子曰はく")
    assert editor.do("read", style="modern").reading.startswith("子曰く")


@pytest.mark.parametrize("format", [*NOTATIONS, *FORMATS])
def test_every_format_is_exported(editor, format):
    response = editor.open("読メリ[レ]書ヲ。").post("export", format=format, layers=["kundoku"])
    assert response.status_code == 200
    if format in FORMATS:
        assert response.data.startswith({"pdf": b"%PDF", "docx": b"PK", "html": b"<!DOCTYPE"}[format])
    elif format == "unicode":
        assert "okurigana" in response.headers["Kanbun-Losses"]
    elif format in READABLE and format != "plain":
        assert editor.open(response.text).reading == "書を読めり。"


@pytest.mark.parametrize(
    ("action", "body", "message"),
    [
        ("open", {"text": " \n"}, "no text"),
        ("open", {"text": "山" * 20_001}, "at most 20,000"),
        ("open", {"text": "[レ]読書", "notation": "brackets"}, "line 1, column 1"),
        ("open", {"text": '{"version": 9, "text": "山"}'}, "version 9"),
        ("open", {"text": 5}, "text"),
        ("correct", {"index": 9, "field": "kaeriten", "value": "レ"}, "no character 10"),
        ("correct", {"index": 2, "field": "kaeriten", "value": "レ"}, "not read"),
        ("correct", {"index": 0, "field": "kaeriten", "value": "二レ"}, "not a value"),
        ("correct", {"index": 0, "field": "text", "value": "山"}, "not a value"),
        ("correct", {"index": 0, "field": "okurigana", "value": "ア" * 21}, "at most 20"),
        ("choose", {"marked": '{"text": "山"}'}, "another sentence"),
        ("export", {"format": "odt"}, "not a notation"),
    ],
)
def test_bad_input_gets_a_message(editor, action, body, message):
    response = editor.open("読書。").post(action, **body)
    assert response.status_code == 400 and message in response.json["error"]


def test_other_hosts_origins_and_oversized_bodies_are_refused(editor):
    def status(**request):
        return editor.client.post("/api/open", **{"json": {"text": "山"}, **request}).status_code

    assert status(headers={"Origin": "http://localhost"}) == 200
    assert status(headers={"Host": "other.example"}) == 400
    assert editor.client.get("/", headers={"Host": "other.example"}).status_code == 400
    for origin in ("http://other.example", "http://localhost:81", "null"):
        assert status(headers={"Origin": origin}) == 403
    assert editor.client.post("/api/open", data='{"text": "山"}', content_type="text/plain").status_code == 415
    assert status(json={"text": "x" * MAX_BODY}) == 413


CORRECTIONS = st.tuples(
    st.integers(0, 7),
    st.one_of(
        st.tuples(st.just("kaeriten"), st.sampled_from(["", "レ", "一", "二", *MARKS])),
        st.tuples(st.sampled_from(["tateten", "silent", "twice"]), st.booleans()),
        st.tuples(st.sampled_from(["okurigana", "second_reading"]), st.sampled_from(["", "ズ", "ヲ"])),
        st.tuples(st.just("kutoten"), st.sampled_from(["", "、", "。"])),
    ),
)


@settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(CORRECTIONS, min_size=1, max_size=6))
def test_any_corrections_are_accepted_and_shown(editor, corrections):
    editor.open("未嘗不読書於山中")
    for index, (field, value) in corrections:
        shown = editor.set(index, field, value).column(field)[index]
        assert field in editor.column("given")[index]
        # A given レ may become 一レ, and a second reading may gain its furigana.
        assert shown == value or (field in ("kaeriten", "second_reading") and value and shown.endswith(value))


JAPANESE = "今は昔、竹取の翁といふ者ありけり。\n\n葛\U000e0100の花咲かず。"


@pytest.mark.parametrize(
    ("text", "is_japanese"),
    [
        (JAPANESE, True),
        ("子曰はく、学びて時に之を習ふ。", True),
        ("朕惟フニ我カ皇祖皇宗國ヲ肇ムルコト宏遠ニ", True),
        ("学而時習之", False),
        ("山高シ", False),
        ("読む[レ]書を", False),
        ("山(やま)高(たか)シ", False),
        ("山《やま》高《たか》", False),
    ],
)
def test_japanese_is_told_from_kanbun(editor_app, text, is_japanese):
    assert ("japanese" in Editor(editor_app).open(text).passages[0]) == is_japanese
    assert "japanese" in Editor(editor_app).open(text, kind="japanese").passages[0]
    assert "japanese" not in Editor(editor_app).open(text, kind="kanbun").passages[0]


def test_japanese_has_the_words_and_translation_of_the_pipeline(editor_app, japanese):
    editor = Editor(editor_app).open(JAPANESE).do("retitle", work="竹取物語")
    doc = japanese.make_doc(JAPANESE)
    doc._.work = "竹取物語"
    meanings = editor.post("meanings").json["meanings"]
    for passage, meaning, sentence in zip(editor.passages, meanings, japanese(doc).sents, strict=True):
        assert meaning["translation"] == sentence._.modern
        texts = [character["text"] for character in passage["characters"]]
        assert [("".join(texts[w["start"] : w["end"]]), w["lemma"], w["code"]) for w in meaning["words"]] == [
            (token.text, token.lemma_, token._.wlsp) for token in sentence if not token.is_space
        ]


def test_japanese_is_saved_reopened_and_exported(editor_app):
    editor = Editor(editor_app).open(JAPANESE, work="竹取物語")
    saved = editor.post("export", format="jsonl").text
    assert Editor(editor_app).open(saved).passages == editor.passages == editor.do("show").passages
    assert "# work = 竹取物語\n# modern = " in editor.post("export", format="conllu").text
    assert 'class="kanbun-column glosses"' in editor.post("export", format="html", layers=["glosses"]).text
    for action, body in [("export", {"format": "aozora"}), ("read", {}), ("meanings", {"records": ["{"]})]:
        assert editor.post(action, **body).status_code == 400
    assert "at most 20,000" in editor.post("open", text="あ" * 20_001).json["error"]


def test_the_meaning_of_kanbun_follows_corrections(editor_app):
    editor = Editor(editor_app).open("読ム[レ]書ヲ。")
    (before,) = editor.post("meanings").json["meanings"]
    assert [(word["text"], word["start"]) for word in before["words"] if word["is_content"]] == [("書", 1), ("読む", 0)]
    (after,) = editor.set(0, "okurigana", "マズ").post("meanings").json["meanings"]
    assert after["translation"] != before["translation"]
    assert "ず" in [word["text"] for word in after["words"]]
    (half_entered,) = Editor(editor_app).open("入[三]虎穴").post("meanings").json["meanings"]
    assert (half_entered["translation"], half_entered["words"]) == ("", [])


@pytest.mark.usefixtures("without_the_extra")
def test_without_the_extra_kanbun_still_opens(editor_app):
    editor = Editor(editor_app).open("読書")
    for response in (editor.post("meanings"), editor.post("open", text=JAPANESE)):
        assert "[historical]" in response.json["error"]
