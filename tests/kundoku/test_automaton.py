from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_kanbun.kundoku.automaton import MarkError, reading_order
from spacy_kanbun.kundoku.kunten import Character, unmarked
from spacy_kanbun.kundoku.marks import MARKS
from spacy_kanbun.kundoku.nesting import NotExpressibleError, with_order
from spacy_kanbun.notations import dump, scan


def marked(text):
    return scan(text, "brackets").characters


SCHOOL_EXAMPLES = [
    ("不[レ]可[レ]忘", "忘可不"),
    ("不[レ]入[二]虎穴[一]", "虎穴入不"),
    ("使[三]我長[二]百獣[一]", "我百獣長使"),
    ("為[二]狼所[一レ]食", "狼食所為"),
    ("有[下]鬻[二]盾与[一レ]矛者[上]", "盾矛与鬻者有"),
    ("不[下]為[二]児孫[一]買[中]美田[上]", "児孫為美田買不"),
    ("勿[下]以[二]悪小[一]為[上レ]之", "悪小以之為勿"),
    ("患[レ]所―[二]以立[一]", "立所以患"),
    ("教―[二]育之[一]", "之教育"),
    ("有[乙]如[下]見[二]大賓[一]者[上]人[甲]", "大賓見者如人有"),
    ("有[地]問[乙]如[下]見[二]大賓[一]者[上]人[甲]士[天]", "大賓見者如人問士有"),
    ("欲[丁]使[丙]人見[二]大賓[一]而知[乙]其礼[甲]", "人大賓見而其礼知使欲"),
    ("有[二]甲、乙者[一]。", "甲乙者有"),
]


@pytest.mark.parametrize(("text", "expected"), SCHOOL_EXAMPLES)
def test_marks_give_the_school_order(text, expected):
    characters = marked(text)
    assert "".join(characters[index].text for index in reading_order(characters)) == expected


@pytest.mark.parametrize("text", [text for text, _ in SCHOOL_EXAMPLES if "丁" not in text])
def test_the_order_gives_back_the_school_marks(text):
    characters = marked(text)
    bare = [Character(character.text) for character in characters]
    assert dump(with_order(bare, reading_order(characters)), "brackets").text == text


def test_four_stops_around_a_series_take_kou_otsu():
    result = with_order(unmarked("山" * 10), [1, 3, 6, 7, 5, 8, 9, 4, 2, 0])
    assert [character.kaeriten for character in result] == ["丁", "", "丙", "", "乙", "二", "", "一", "", "甲"]


def test_a_character_read_twice_and_a_silent_one():
    result = with_order(unmarked("未志于学"), [0, 3, 1, 0])
    assert [character.kaeriten for character in result] == ["レ", "二", "", "一"]
    assert result[0].read_twice and result[2].silent


def expressible(n):
    for order in permutations(range(n)):
        try:
            yield with_order(unmarked("山" * n), order)
        except NotExpressibleError:
            continue


@pytest.mark.parametrize(
    ("n", "catalan", "a078482"),
    [(1, 1, 1), (2, 2, 2), (3, 5, 6), (4, 14, 20), (5, 42, 70), (6, 132, 254), (7, 429, 948)],
)
def test_the_number_of_expressible_orders(n, catalan, a078482):
    results = list(expressible(n))
    assert len(results) == a078482
    assert sum(not any(character.tateten for character in result) for result in results) == catalan


@pytest.mark.parametrize(
    ("text", "index"),
    [
        ("入[二]虎穴", 0),
        ("入虎穴[一]", 2),
        ("読書[レ]", 1),
        ("使[三]我長百獣[一]", 0),
        ("有[下]鬻[二]盾者[上]矛[一]", 3),
        ("有[二]鬻[二]盾矛[一]者[一]", 1),
        ("有[二]不[レ]知[一]", 2),
        ("不[レ]\n知", 0),
    ],
)
def test_invalid_marks_name_their_place(text, index):
    with pytest.raises(MarkError) as raised:
        reading_order(marked(text))
    assert raised.value.index == index
    assert f"character {index + 1}" in str(raised.value)


@st.composite
def nested_orders(draw):
    """Texts with orders built as a stack would: compounds, 再読文字, 置き字 and commas included."""
    text, order, stack = "", [], []
    for move in draw(
        st.lists(st.sampled_from(["read", "read", "push", "twice", "compound", "silent", "comma"]), max_size=9)
    ):
        index = len(text)
        text += {"comma": "、", "compound": "山山"}.get(move, "山")
        if move in ("read", "twice"):
            order.append(index)
        if move in ("push", "twice", "compound"):
            stack.append(list(range(index, len(text))))
        for _ in range(draw(st.integers(0, len(stack))) if move == "read" else 0):
            order += stack.pop()
    return text + "山", [*order, len(text), *(index for unit in reversed(stack) for index in unit)]


@given(nested_orders())
@settings(max_examples=300, derandomize=True, deadline=None)
def test_order_to_marks_to_order_is_the_identity(case):
    text, order = case
    assert reading_order(with_order(unmarked(text), order)) == order


@given(st.lists(st.tuples(st.sampled_from(["", "", "", "レ", "一", "二", *MARKS]), st.booleans()), max_size=7))
@settings(max_examples=300, derandomize=True, deadline=None)
def test_any_marks_give_a_permutation_or_an_error(marks):
    characters = [Character("山", mark, joined and not mark) for mark, joined in marks]
    try:
        order = reading_order(characters)
    except MarkError as error:
        assert 0 <= error.index < len(characters)
    else:
        assert sorted(order) == list(range(len(characters)))
