import csv
import re
from copy import deepcopy
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_kanbun.kundoku.alignment import align
from spacy_kanbun.kundoku.furigana import add_furigana
from spacy_kanbun.kundoku.kakikudashi import kakikudashi, pieces
from spacy_kanbun.kundoku.kunten import Character, unmarked
from spacy_kanbun.kundoku.marks import MARKS

RUBY = re.compile(r"\([ぁ-ゖ]+\)")


def with_ruby(characters):
    """The 書き下し文, with each furigana after the last character it covers."""
    ends = {i + c.ruby_span - 1: c.furigana for i, c in enumerate(characters) if c.furigana}
    return "".join(
        p.base + (f"({ends[p.index]})" if p.base and p.index in ends else "") + p.kana for p in pieces(characters)
    )


def glossed(text, reading, **options):
    characters = align(text, RUBY.sub("", reading))
    add_furigana(characters, **options)
    return with_ruby(characters)


def furigana(characters, **options):
    add_furigana(characters, **options)
    return [character.furigana for character in characters]


def word(text, okurigana="ヲ"):
    characters = unmarked(text)
    characters[-1].okurigana = okurigana
    return characters


def table(name):
    lines = files("spacy_kanbun.kundoku.furigana").joinpath(name).read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t"))


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("学而時習之", "学(まな)びて時(とき)に之(これ)を習(なら)ふ"),
        ("不亦説乎", "亦(また)説(よろこ)ばしからずや"),
        ("撫育百姓", "百(ひやく)姓(せい)を撫(ぶ)育(いく)す"),
        # One character, several words.
        ("為政", "政(まつりごと)を為(な)す"),
        ("為人謀", "人(ひと)の為(ため)に謀(はか)る"),
        ("為宋国笑", "宋(そう)国(こく)の笑(わら)ひと為(な)る"),
        ("為蛇足", "蛇(へび)の足(あし)を為(つく)る"),
        ("之楚", "楚(そ)に之(ゆ)く"),
        ("見王", "王(わう)に見(まみ)ゆ"),
        ("不如帰", "帰(かへ)るに如(し)かず"),
        ("如斉", "斉(せい)に如(ゆ)く"),
        ("尽殺之", "尽(ことごと)く之(これ)を殺(ころ)す"),
        ("糧尽", "糧(かて)尽(つ)く"),
        ("是以知之", "是(ここ)を以(もつ)て之(これ)を知(し)る"),
        ("以是知之", "是(これ)を以(もつ)て之(これ)を知(し)る"),
        # The same kana as an inflection and as a particle.
        ("不道", "道(い)はず"),
        ("道遠", "道(みち)は遠(とほ)し"),
        ("不得", "得(え)ず"),
        ("可得", "得(う)べし"),
        # 再読文字, and the same characters read once.
        ("未見海", "未(いま)だ海(うみ)を見(み)ず"),
        ("将行", "将(まさ)に行(ゆ)かんとす"),
        ("問将", "将(しやう)に問(と)ふ"),
        ("須惜時", "須(すべか)らく時(とき)を惜(を)しむべし"),
        ("宜教育之", "宜(よろ)しく之(これ)を教(けう)育(いく)すべし"),
        # Where a run of kanji divides.
        ("人皆知之", "人(ひと)皆(みな)之(これ)を知(し)る"),
        ("天下治", "天(てん)下(か)治(をさ)まる"),
        ("民服", "民(たみ)服(ふく)す"),
        ("与世推移", "世(よ)と推(すい)移(い)す"),
        ("父子相愛", "父(ふ)子(し)相(あひ)愛(あい)す"),
        ("民相往来", "民(たみ)相(あひ)往(わう)来(らい)す"),
        ("其葉蓁蓁", "其(そ)の葉(は)蓁(しん)蓁(しん)たり"),
        ("与之戦", "之(これ)と戦(たたか)ふ"),
        ("文公卒", "文(ぶん)公(こう)卒(しゆつ)す"),
        ("多党者進", "党(たう)多(おほ)き者(もの)は進(すす)む"),
        ("楚人曰", "楚(そ)人(ひと)曰(い)はく"),
        ("大夫之家", "大(たい)夫(ふ)の家(いへ)"),
        # Words that are not the sum of their characters.
        ("患所以立", "立(た)つ所(ゆゑ)以(ん)を患(うれ)ふ"),
        ("所謂道", "所(いは)謂(ゆる)道(みち)なり"),
        ("今日之事何如", "今(こん)日(にち)の事(こと)何如(いかん)"),
        ("以為畏狐", "以為(おも)へらく狐(きつね)を畏(おそ)ると"),
        ("何為不去", "何(なん)為(す)れぞ去(さ)らざる"),
        ("奈若何", "若(なんぢ)を奈(いか)何(ん)せん"),
    ],
)
def test_school_furigana_fit_the_reading(text, reading):
    assert glossed(text, reading) == reading


@pytest.mark.parametrize(
    ("text", "okurigana", "school", "modern"),
    [
        ("百姓", "ヲ", "ひやく せい", "ひゃく せい"),
        ("学校", "ニ", "がく かう", "がっ こう"),
        ("王", "ハ", "わう", "おう"),
        ("光陰", "ハ", "くわう いん", "こう いん"),
        ("春風", "ニ", "しゆん ぷう", "しゅん ぷう"),
        ("一片", "ノ", "いつ ぺん", "いっ ぺん"),
        ("一言", "ニシテ", "いち げん", "いち げん"),
        ("十歳", "ニシテ", "じつ さい", "じっ さい"),
        ("十三", "ニシテ", "じふ さん", "じゅう さん"),
        ("三百人", "ヲ", "さん びやく にん", "さん びゃく にん"),
        ("胡蝶", "ト", "こ てふ", "こ ちょう"),
        ("発", "ス", "はつ", "はっ"),
        ("欲", "ス", "ほつ", "ほっ"),
        ("仰", "グ", "あふ", "あお"),
        ("甚", "ダ", "はなは", "はなは"),
        ("続", "ク", "つづ", "つづ"),
        ("各々", "", "おの おの", "おの おの"),
    ],
)
def test_each_style_has_its_kana(text, okurigana, school, modern):
    assert furigana(word(text, okurigana)) == school.split()
    assert furigana(word(text, okurigana), style="modern") == modern.split()


@pytest.mark.parametrize(
    ("text", "okurigana", "expected"),
    [
        ("曰", "ク", "いわ"),
        ("言", "ウ", "い"),
        ("食", "ラエバ", "く"),
        ("用", "ウル", "もち"),
        ("亦", "タ", "ま"),
        ("先", "ズ", "ま"),
        ("行", "ナウ", "おこ"),
        ("因", "ッテ", "よ"),
        ("説", "ばし", "よろこ"),
    ],
)
def test_okurigana_may_be_modern_or_start_elsewhere(text, okurigana, expected):
    assert furigana(word(text, okurigana), style="modern") == [expected]


def test_auxiliaries_that_keep_their_kanji():
    as_water = [Character("如", "レ", okurigana="シ"), Character("水", okurigana="ノ")]
    assert furigana(as_water, style="modern") == ["ごと", "みず"]
    assert furigana([Character("可", "レ", okurigana="シ"), Character("知", okurigana="ル")]) == ["べ", "し"]
    assert furigana(word("如", "シ")) == ["も"]


def test_a_function_word_is_not_spelled_twice():
    characters = [Character("不", "レ", okurigana="ズ", in_kana=True), Character("知", okurigana="ラ")]
    add_furigana(characters)
    assert kakikudashi(characters) == "知らず"
    assert furigana([Character("之", okurigana="ノ", in_kana=True)]) == [""]
    assert furigana([Character("不", okurigana="ル", in_kana=True)], which="hard") == ["ざ"]


@pytest.mark.parametrize(
    "forms", ["読書楽 讀書樂 读书乐", "国号発 國號發 国号发", "神社 \ufa19社 神\U000e0100社", "無礼 无礼 無禮"]
)
def test_all_forms_of_a_character_read_alike(forms):
    first, *others = (furigana(word(form)) for form in forms.split())
    assert all(first) and all(other == first for other in others)


def test_characters_that_fold_together_keep_their_own_readings():
    assert furigana(word("沖") + word("衝") + word("製") + word("鍾", "ム")) == ["ちゆう", "しよう", "せい", "あつ"]


def test_hard_furigana_leave_out_everyday_readings():
    reading = "項王の軍垓(がい)下(か)に壁す"
    assert glossed("項王軍壁垓下", reading, which="hard") == reading
    reading = "百(ひやく)姓(せい)之を聞きて説(よろこ)ぶ"
    assert glossed("百姓聞之而説", reading, which="hard") == reading


def test_what_is_given_is_kept():
    characters = unmarked("百姓而仲尼、王、道")
    characters[0].furigana = "ひゃく"
    characters[2].silent = True
    characters[3].furigana, characters[3].ruby_span = "チュウジ", 2
    characters[6].given = frozenset(["furigana"])
    assert furigana(characters) == ["ひゃく", "せい", "", "チュウジ", "", "", "", "", "みち"]


def test_one_ruby_does_not_cover_a_given_reading():
    characters = unmarked("何如")
    characters[1].furigana = "ごと"
    assert furigana(characters) == ["", "ごと"]
    assert characters[0].ruby_span == 1


def test_a_compound_that_the_user_joined_is_read_as_one_word():
    characters = word("吾山")
    assert furigana(deepcopy(characters)) == ["われ", "やま"]
    characters[0].compound = True
    assert furigana(characters) == ["ご", "さん"]


def test_unknown_characters_get_none():
    assert furigana(unmarked("々、\ue000、〓、A、\U00030000")) == [""] * 9


@pytest.mark.parametrize("options", [{"style": "old"}, {"which": "easy"}])
def test_unknown_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options.values()))):
        add_furigana(unmarked("王"), **options)


CHARACTERS = st.builds(
    Character,
    text=st.sampled_from("以為何如所謂之不得見相益者今人天下一十六百卒是々〓、\n\ue000"),
    kaeriten=st.sampled_from(["", "", "", "?", *list(MARKS)[:4], "一レ"]),
    tateten=st.booleans(),
    okurigana=st.sampled_from(["", "", "", "ス", "ズ", "ニ", "ル", "ハ", "ヘラク", "せ", "?"]),
    furigana=st.sampled_from(["", "", "", "あ"]),
    ruby_span=st.sampled_from([1, 1, 1, 2]),
    silent=st.sampled_from([False, False, False, True]),
    in_kana=st.sampled_from([False, False, False, True]),
    compound=st.booleans(),
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(CHARACTERS, max_size=8), st.sampled_from(["school", "modern"]), st.sampled_from(["all", "hard"]))
def test_any_kunten_gain_only_furigana_and_only_once(before, style, which):
    after = deepcopy(before)
    add_furigana(after, style=style, which=which)
    again = deepcopy(after)
    add_furigana(again, style=style, which=which)
    assert again == after
    for index, (old, new) in enumerate(zip(before, after, strict=True)):
        if new != old:
            assert not old.furigana and not old.silent and re.fullmatch("[ぁ-ゖ]+", new.furigana)
            assert index + new.ruby_span <= len(after)
            new.furigana, new.ruby_span = "", 1
            assert new == old


def test_every_character_of_the_tables_has_one_on():
    listed = "".join(row["everyday"] + row["hard"] for row in table("on.tsv"))
    assert len(listed) == len(set(listed)) > 6000
    used = [row["character"] for row in table("kun.tsv")] + [row["word"] for row in table("words.tsv")]
    assert set("".join(used)) <= set(listed)


def test_every_row_of_kun_can_be_read():
    for row in table("kun.tsv"):
        assert re.fullmatch("[ぁ-ゖ]*", furigana(word(row["character"], row["okurigana"]), style="modern")[0]), row


def test_every_listed_word_gets_its_reading():
    full_size = str.maketrans("ゃゅょっゎ", "やゆよつわ")
    for row in table("words.tsv"):
        found = [kana for kana in furigana(word(row["word"], row["okurigana"] or "ヲ")) if kana]
        assert found == row["furigana"].translate(full_size).split(), row
