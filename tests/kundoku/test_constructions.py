import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_kanbun.kundoku.alignment import align
from spacy_kanbun.kundoku.constructions import LABELS, find_constructions, rules
from spacy_kanbun.kundoku.kunten import Character, plain_text, unmarked
from spacy_kanbun.kundoku.marks import MARKS

OF_SINGLE_CHARACTERS = {"置き字", "返読文字"}


def found(characters):
    return [(c.rule.label, plain_text(characters[c.start : c.end])) for c in find_constructions(characters)]


def labels(text, reading):
    return {label for label, _ in found(align(text, reading))} - OF_SINGLE_CHARACTERS


@pytest.mark.parametrize("rule", rules().values(), ids=lambda rule: f"{rule.label}-{rule.form}")
def test_each_rule_finds_its_example(rule):
    assert rule in [construction.rule for construction in find_constructions(align(*rule.example.split()))]


def test_the_table_has_exactly_the_schools_labels():
    assert {rule.label for rule in rules().values()} == set(LABELS)
    assert {rule.absorbs for rule in rules().values()} <= {"", *LABELS}


@pytest.mark.parametrize(
    ("text", "reading", "expected"),
    [
        ("将死", "将に死せんとす", {"再読文字"}),
        ("将死", "将死す", set()),
        ("何憂", "何ぞ憂ふる", {"疑問"}),
        ("何憂", "何ぞ憂へん", {"反語"}),
        ("民有何罪", "民に何の罪か有らん", {"反語"}),
        ("子将安之", "子将に安くにか之かんとする", {"再読文字", "疑問"}),
        ("誰知此情", "誰か知らん此の情", {"反語"}),
        ("曰、何憂。", "曰はく、何ぞ憂へんと。", {"反語"}),
        ("何棄家、而遠遊。", "何ぞ家を棄てて、遠く遊ばん。", {"反語"}),
        ("何泣、吾往。", "何ぞ泣く、吾往かん。", {"疑問"}),
        ("蕭何至", "蕭何至る", set()),
        ("民安", "民安し", set()),
        ("見笑", "笑は{見る}", {"受身"}),
        ("見山", "山を見る", set()),
        ("使民以時", "民を使ふに時を以てす", set()),
        ("惜花", "花を惜しむ", set()),
        ("公如斉", "公斉に如く", set()),
        ("不常来", "常には来たらず", {"部分否定"}),
        ("常不来", "常に来たらず", {"全部否定", "否定"}),
        ("不尽", "尽きず", {"否定"}),
        ("無不知", "知らざるは無し", {"二重否定"}),
        ("無功不受", "功無くして受けず", {"否定"}),
        ("不敢不往", "敢へて往かずんばあらず", {"二重否定"}),
        ("無友", "友無し", {"否定"}),
        ("無友", "友とする無かれ", {"禁止"}),
        ("不亦説乎", "亦説ばしからずや", {"詠嘆"}),
        ("況人乎", "況んや人をや", {"抑揚"}),
        ("不唯飲", "唯だに飲むのみならず", {"累加"}),
        ("出於藍", "藍より出づ", set()),
        ("青於藍", "藍より青し", {"比較"}),
        ("其敗也宜", "其の敗るるや宜なり", set()),
    ],
)
def test_the_reading_decides(text, reading, expected):
    assert labels(text, reading) == expected


@pytest.mark.parametrize(
    ("text", "reading", "label"),
    [
        ("水可飲", "水飲む可し", "返読文字"),
        ("不可忘", "忘る可からず", "否定"),
        ("面如玉", "面玉の如し", "比況"),
        ("疾如風", "疾きこと風の如く", "比況"),
        ("不能走", "走る能わず", "否定"),
        ("不敢不告", "敢えて告げずんばあらず", "二重否定"),
        ("不亦楽乎", "亦た楽しからずや", "詠嘆"),
        ("安知之", "安んぞ之を知らん", "反語"),
        ("縦死", "縦い死すとも", "仮定"),
        ("苟有過", "苟くも過ち有らば", "仮定"),
        ("願聞之", "願わくは之を聞かん", "願望"),
        ("請往", "請う往かん", "願望"),
        ("人生猶夢", "人生は猶お夢のごとし", "比況"),
    ],
)
def test_modern_style(text, reading, label):
    assert label in dict(found(align(text, reading)))


@pytest.mark.parametrize(
    ("text", "reading", "label"),
    [
        ("不必勝", "必ず勝たず", "部分否定"),
        ("不常有", "常に有らず", "部分否定"),
        ("豈知之哉", "豈に之を知るや", "反語"),
        ("不敢不告", "敢へて告げざらず", "二重否定"),
        ("莫大於孝", "孝に大なる莫し", "比較"),
        ("為人所笑", "人の笑ふ所と為す", "受身"),
    ],
)
def test_imperfect_okurigana(text, reading, label):
    assert label in labels(text, reading)


@pytest.mark.parametrize("text", ["豈不讀書哉", "岂不读书哉", "豈\U000e0100不読書哉"])
def test_all_character_forms(text):
    assert labels(text, "豈に書を読まざらんや") == {"反語", "否定"}


def test_a_construction_reaches_as_far_as_its_return_or_its_question():
    characters = align("曰、「不入虎穴、焉得虎子。」", "曰はく、虎穴に入らずんば、焉くんぞ虎子を得んと。")
    assert found(characters) == [("否定", "不入虎穴"), ("仮定", "不入虎穴"), ("反語", "焉得虎子")]


def test_a_final_particle_covers_its_clause_once():
    assert found(align("曰、「可忘乎」", "曰はく、忘るべけんやと")) == [("返読文字", "可忘"), ("反語", "可忘乎")]


def test_added_punctuation_ends_a_question():
    characters = align("何泣吾往", "何ぞ泣く吾往かん")
    characters[1].kutoten = "。"
    assert found(characters) == [("疑問", "何泣")]


def test_text_without_kunten_has_no_constructions():
    assert find_constructions([]) == []
    assert find_constructions(unmarked("不読書。This is 漢文です。\n")) == []


def test_a_long_text_without_punctuation():
    characters = align("何不読書", "何ぞ書を読まざる") * 2000
    assert {label for label, _ in found(characters)} == {"疑問", "否定"}


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.builds(
            Character,
            text=st.sampled_from("不無何豈亦乎哉也於如使況書、。「」\n a"),
            kaeriten=st.sampled_from(["", "", "レ", "二", "一", "?", *MARKS]),
            okurigana=st.sampled_from(["", "ン", "ゾ", "ヤ", "テ", "シ", "バ", "スラ", "ノミ", "可。"]),
            kutoten=st.sampled_from(["", "", "、", "。"]),
            tateten=st.booleans(),
            silent=st.booleans(),
            twice=st.booleans(),
            in_kana=st.booleans(),
        ),
        max_size=10,
    )
)
def test_any_kunten_give_spans_within_the_text_in_order(characters):
    constructions = find_constructions(characters)
    assert all(0 <= c.start < c.end <= len(characters) for c in constructions)
    assert [c.start for c in constructions] == sorted(c.start for c in constructions)
