"""語釈: a word's dictionary form, grammar and sense, in the terms that schools use."""

from typing import NamedTuple

from spacy.tokens import Token

from .analysis import inflection

_CONTENT_CLASSES = frozenset("名詞 代名詞 動詞 形容詞 形状詞 副詞 連体詞 接続詞 感動詞".split())
_SCHOOL_CLASSES = {"形状詞": "形容動詞", "接頭辞": "接頭語", "接尾辞": "接尾語", "補助記号": "記号"}
# Subdivisions that schools name in place of the class.
_SCHOOL_SUBCLASSES = frozenset("固有名詞 数詞 格助詞 係助詞 副助詞 接続助詞 終助詞".split())


class Gloss(NamedTuple):
    """
    grammar (str): As 動詞・ハ行四段・連用形.
    code (str), sense (str): The 分類語彙表 code and its name; empty for a function word.
    is_guess (bool): The word is outside the inventory of senses.
    """

    text: str
    lemma: str
    grammar: str
    code: str
    sense: str
    is_guess: bool

    @property
    def explanation(self) -> str:
        """What a handout prints after the word. A guessed sense is left out."""
        lemma = f"〔{self.lemma}〕" if self.lemma not in ("", self.text) else ""
        return f"{lemma}　{self.grammar}" + (f"　〈{self.sense}〉" if self.sense and not self.is_guess else "")


def gloss(token: Token) -> Gloss:
    extensions = token._
    sense = extensions.wlsp, extensions.wlsp_label, extensions.wlsp_is_guess
    return Gloss(token.text.strip(), token.lemma_.strip(), _grammar(token), *sense)


def is_content_word(token: Token) -> bool:
    return token.tag_.partition("-")[0] in _CONTENT_CLASSES and token.tag_ != "名詞-数詞"


def _grammar(token: Token) -> str:
    word_class, *subclasses = token.tag_.split("-")
    name = next(filter(_SCHOOL_SUBCLASSES.__contains__, subclasses), _SCHOOL_CLASSES.get(word_class, word_class))
    conjugation, form = inflection(token)
    form, _, sound_change = form.partition("-")
    if sound_change.endswith("音便"):
        form += f"（{sound_change}）"
    return "・".join(filter(None, (name, _conjugation(conjugation), form)))


def _conjugation(unidic: str) -> str:
    """文語四段-ハ行 is ハ行四段, 文語形容詞-シク is シク活用, and 文語助動詞-ナリ-断定 is 断定."""
    kind, *details = unidic.removeprefix("文語").split("-")
    if kind == "助動詞":
        return "".join(details[1:])
    if kind == "形容詞":
        return f"{details[0]}活用" if details else ""
    return "".join(details[:1]) + kind
