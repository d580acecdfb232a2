import pytest

from spacy_kanbun.kundoku.furigana import can_take
from spacy_kanbun.notations import parse
from spacy_kanbun.pipeline.storage import get_characters
from spacy_kanbun.training.evaluation.grammar import faults


def found(marked):
    return list(faults(parse(marked, "brackets")))


@pytest.mark.parametrize(
    "word",
    "学バズ 学ビテ 衰ヘバ 受クルナリ 恥ヂザルハ 見ルベシ 得ンヤ 有ルベカラズ 非ザルナリ 高キコト 久シカラズ 愛セラル "
    "信ズレバ 死ヌ 聞ケリ 行カシメントス 乃チ 安クンゾ 畢ハリテ 王タリ 山ノゴトシ 明ラカナリ".split(),
)
def test_sound_words_pass(word):
    assert found(word) == []


@pytest.mark.parametrize(
    "word",
    "学ビズ 学ブテ 衰ハバ 書クル 受ケルナリ 愛スルベシ 有リベシ 高シナリ 学バザラズ "
    "学バ 肥ガリテ 豊シクス 耐イ 峙ラズ".split(),
)
def test_wrong_forms_and_words_that_do_not_exist_are_found(word):
    assert len(found(word)) == 1


def test_the_form_before_an_auxiliary_of_another_character_is_checked():
    characters = parse("不(ず)[レ]学ビ", "brackets")
    characters[0].in_kana = True
    assert list(faults(characters)) == ["学びず"]


@pytest.mark.parametrize(
    ("char", "okurigana", "allowed"),
    [
        ("肥", "がりて", False),
        ("肥", "がごとし", True),
        ("上", "がりて", True),
        ("豊", "しくして", False),
        ("久", "しくして", True),
        ("県", "しとす", False),
        ("愛", "せしむ", True),
        ("鎮", "ます", False),
        ("宿", "らせり", False),
        ("走", "らせて", True),
        ("励", "ます", True),
        ("竣", "まる", False),
        ("竣", "す", True),
        ("胖", "かなり", True),
    ],
)
def test_the_decoder_gives_a_character_only_its_own_endings(char, okurigana, allowed):
    assert can_take(char, okurigana) is allowed


@pytest.mark.parametrize("text", ["有司已於事而竣。", "詩云、釐爾士女、従以孫子。"])
def test_a_rare_character_gets_no_invented_ending(shipped, text):
    assert list(faults(get_characters(shipped(text)))) == []
