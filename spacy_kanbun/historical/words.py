"""Words and bunsetsu, as UniDic and its corpora describe them."""

from typing import NamedTuple

FUNCTION_CLASSES = frozenset({"助詞", "助動詞", "補助記号", "空白"})
WORD_CLASSES = FUNCTION_CLASSES.union(
    "名詞 代名詞 動詞 形容詞 形状詞 副詞 連体詞 接続詞 感動詞 接頭辞 接尾辞 記号".split()
)
# What a bunsetsu is to the one that it depends on, where its particles do not say.
NO_ROLE, SUBJECT, OBJECT, QUOTATION, CONJUNCT = ROLES = ("", "s", "o", "q", "p")
NEGATIVE_AUXILIARIES = ("-ズ", "-ジ", "-マジ", "助動詞-ナイ", "助動詞-ナンダ", "助動詞-マイ")


class Tag(NamedTuple):
    """
    pos (str): As 動詞-一般.
    conjugation (str): As 文語四段-ハ行, or "".
    form (str): As 連用形-一般, or "".
    """

    pos: str
    conjugation: str = ""
    form: str = ""

    @property
    def word_class(self) -> str:
        return self.pos.partition("-")[0]

    @property
    def is_negative(self) -> bool:
        # 文語助動詞-ヌ is the perfective; only the colloquial ぬ negates.
        return self.conjugation.endswith(NEGATIVE_AUXILIARIES) or self.conjugation == "助動詞-ヌ"


SPACE = Tag("空白")


class Word(NamedTuple):
    """
    text (str): As the analyser reads it: today's kanji and hiragana, but historical spelling.
    lexeme (str): UniDic's 語彙素, which is the same for every spelling: 言う for 云ふ and いへ.
    """

    text: str
    tag: Tag
    lexeme: str


class Bunsetsu(NamedTuple):
    """
    start (int), end (int): Its words.
    head (int): The later bunsetsu that it depends on. The last one is its own head.
    """

    start: int
    end: int
    head: int
    role: str = NO_ROLE


class Sentence(NamedTuple):
    words: list[Word]
    bunsetsu: list[Bunsetsu]
