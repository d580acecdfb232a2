import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_kanbun.historical.cutting import short_parts, short_sentences
from spacy_kanbun.historical.rules import Rules
from spacy_kanbun.training.historical.editions import differences_removed, share_changed, split_of_author

RULES = Rules.load()
seeded = settings(derandomize=True, max_examples=300, deadline=None)
FRAGMENTS = [
    *"學國ヿゝゞ〻ゐつたふひ思之を其人ハヲｶﾞ。 \n\r　\ufe00\u3099𛀂𪜈",
    "／＼",
    "／″＼",
    "假令へ",
    "けふ",
    "ぢや",
]
old_texts = st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join)


def with_rules(*sources):
    return Rules([("mine.txt", source) for source in sources])


@pytest.mark.parametrize(
    ("old", "classical", "modern"),
    [
        ("國體の變遷", "国体の変遷", "国体の変遷"),
        ("\ufa19社と葛\U000e0100城", "神社と葛城", "神社と葛城"),
        ("こゝろのつゞき", "こころのつづき", "こころのつづき"),
        ("あゝゝ、屡〻", "あああ、屡々", "あああ、屡々"),
        ("いろ／＼しみ／″＼人〳〵", "いろいろしみじみ人々", "いろいろしみじみ人々"),
        ("かはる／″＼", "かはるがはる", "かわるがわる"),
        ("得るヿ江戸ゟ", "得ること江戸より", "得ること江戸より"),
        ("\U0001b002\U0001b006", "あい", "あい"),
        ("ｶﾞｸﾓﾝとか\u3099", "ガクモンとが", "ガクモンとが"),
        ("天ハ人ノ上ニ人ヲ造ラズト云ヘリ", "天は人の上に人を造らずと云へり", "天は人の上に人を造らずと云えり"),
        ("天皇ハ神聖ニシテ侵スヘカラス", "天皇は神聖にして侵すべからず", "天皇は神聖にして侵すべからず"),
        ("雲去リ雨歇ミ", "雲去り雨歇み", "雲去り雨歇み"),
        ("思つてゐるやうだ", "思つてゐるやうだ", "思っているようだ"),
        ("さうでせう、と言ふ", "さうでせう、と言ふ", "そうでしょう、と言う"),
        ("山へは行かず、答へは言はず", "山へは行かず、答へは言はず", "山へは行かず、答えは言わず"),
        ("否假令へ貸倒れ", "否仮令へ貸倒れ", "否たとえ貸倒れ"),
    ],
)
def test_each_kind_of_old_spelling(old, classical, modern):
    assert RULES.apply(old, classical=True).text == classical
    assert RULES.apply(old).text == modern


@pytest.mark.parametrize(
    "text",
    [
        "アメリカ合衆国",
        "産経デジタルの記事",
        "交響曲第一番ハ長調",
        "竹ノ塚と霞ヶ関",
        "三ノ宮、竹ノ塚、米ドル、豪ドル",
        "あれは何",
        "そのことくらい",
        "鐘を鳴らす。",
        "怪我か病気",
        "一つて二つたす。待つため、かつての友にあいさつする。",
        "東京へは、ふと思い立つたびに行きます。",
        "芥川龍之介といすゞ自動車",
        "人々、色々。／",
        "",
    ],
)
def test_modern_text_is_unchanged(text):
    normalized = RULES.apply(text)
    assert (normalized.text, normalized.edits) == (text, [])


def test_only_the_old_lines_of_a_mixed_text_change():
    modern = "おぢさんは、ちょっと待っているように言った。"
    assert RULES.apply(f"おぢさんは待つてゐた。\n{modern}").text == f"おじさんは待っていた。\n{modern}"
    assert RULES.apply("アメリカで「人ヲ造ラズ」と書いた").text == "アメリカで「人を造らず」と書いた"


def test_offsets_and_edits_lead_back():
    normalized = RULES.apply("學\ufe00ぶヿを")
    assert normalized.text == "学ぶことを"
    assert list(normalized.origins) == [0, 2, 3, 3, 4, 5]
    assert normalized.to_original(4) == 4
    assert [edit[:3] for edit in normalized.edits] == [(0, 2, "学"), (1, 2, ""), (3, 4, "こと")]
    assert normalized.edits[-1].rule == "ligatures: ヿ → こと"
    with pytest.raises(IndexError, match="outside"):
        normalized.to_original(-1)


@seeded
@given(old_texts, st.booleans())
def test_the_offset_map_is_exact(text, classical):
    normalized = RULES.apply(text, classical)
    origins = list(normalized.origins)
    assert len(origins) == len(normalized.text) + 1
    assert origins == sorted(origins) and origins[0] == 0 and origins[-1] == len(text)
    assert all(0 <= edit.start < edit.end <= len(text) for edit in normalized.edits)
    edited = {at for edit in normalized.edits for at in range(edit.start, edit.end)}
    kept = [(at, character) for at, character in zip(origins, normalized.text, strict=False) if at not in edited]
    assert kept == [(at, character) for at, character in enumerate(text) if at not in edited]


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        ("澤 → 澤", "福澤の學問", "福澤の学問"),
        ("假令へ -> たとへ", "假令へ思ふ", "たとへ思う"),
        ("学問\tがくもん", "學問", "がくもん"),
        ("猶 → なお / (は|されど) _ [^予]", "されど猶、猶は猶予", "されどなお、猶は猶予"),
        ("{方角} = [東西]\n{方角}京 → 都; ※ → {nothing}  # a note", "※東京と北京", "都と北京"),
        ("[old kanji]\n嶋 → 島; 學 → 斈", "嶋の學", "島の斈"),
        ("[late]\nruns: last\n思う → 考える", "思ふ", "考える"),
    ],
)
def test_the_users_rules(source, old, new):
    assert with_rules(source).apply(old).text == new


def test_earlier_files_win_and_leave_other_rule_sets_alone(tmp_path):
    first, second = tmp_path / "規則.txt", tmp_path / "b.txt"
    first.write_bytes("\ufeff猶　→　なお\r\n".encode())
    second.write_bytes("猶 → まだ\n[old kanji]\n嶋 → 島".encode("utf-16"))
    assert Rules.load(first, second).apply("猶嶋", classical=True).text == "なお島"
    assert Rules.load().apply("猶嶋").text == "猶嶋"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("假令へ", "not a rule"),
        ("a → b / c", "needs one _"),
        ("{kana} → b", "no class"),
        ("[ab → c", "unmatched"),
        ("a → {upper}", "no replacement"),
        ("[^a] → b", "cannot start"),
        ("format: 2", "only as '1'"),
        ("only in: verse", "katakana text"),
    ],
)
def test_a_bad_line_is_named(line, message):
    with pytest.raises(ValueError, match=f"mine.txt, line 2: .*{message}"):
        with_rules(f"# mine\n{line}")


@seeded
@given(*[st.lists(st.sampled_from([*"あ學[]()|^-_/\\*{}; ", "{kanji}", "U+0020"]), max_size=6).map("".join)] * 3)
def test_a_rule_works_or_is_refused(matched, left, right):
    try:
        rules = with_rules(f"{matched} → ん / {left} _ {right}")
    except ValueError as error:
        assert "line 1" in str(error)
    else:
        assert rules.apply("あ學*\\ あ-^").origins[-1] == 8


@seeded
@given(old_texts, st.integers(1, 12))
def test_pieces_make_up_the_text(text, longest):
    assert "".join(piece for _, piece in short_parts(text, longest)) == text
    cut = list(short_sentences(text, longest))
    assert all(0 < len(piece) <= longest and text.startswith(piece, at) for at, piece in cut)
    assert "".join("".join(piece for _, piece in cut).split()) == "".join(text.split())


def test_the_measure_counts_what_rules_bring_in():
    pairs = [("學校に又ゐる", "学校にまたいる"), ("いろ／＼", "いろ／＼")]
    assert differences_removed(RULES, pairs[:1]) == {"kanji": 1, "kana": 1, "kana and kanji": 1, "all": 0.5}
    assert differences_removed(RULES, pairs)["kana and kanji"] == 0
    assert share_changed(RULES, ["学校", "國語"]) == 0.25
    assert split_of_author("デカルト / 三木清訳") == split_of_author("三木清")
