"""From bunsetsu to a Universal Dependencies tree over words.

The two Japanese treebanks agree on most heads and differ in their labels, so each has its own conventions.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from .words import CONJUNCT, FUNCTION_CLASSES, OBJECT, QUOTATION, SUBJECT, Sentence, Tag, Word

ConventionsName = Literal["meiji", "gsd"]

# The longest prefix of a UniDic tag decides.
_UPOS = {
    "名詞": "NOUN", "名詞-固有名詞": "PROPN", "名詞-数詞": "NUM", "名詞-助動詞語幹": "AUX", "代名詞": "PRON",
    "動詞": "VERB", "形容詞": "ADJ", "形状詞": "ADJ", "形状詞-助動詞語幹": "AUX", "副詞": "ADV", "連体詞": "ADJ",
    "接続詞": "CCONJ", "感動詞": "INTJ", "接頭辞": "NOUN", "接尾辞": "PART", "助動詞": "AUX", "助詞": "ADP",
    "助詞-接続助詞": "SCONJ", "助詞-準体助詞": "SCONJ", "助詞-終助詞": "PART", "記号": "SYM", "補助記号": "PUNCT",
    "補助記号-一般": "SYM",
}  # fmt: skip
_DEMONSTRATIVES = frozenset({"此の", "其の", "彼の", "あの", "何の", "或る"})
_PREDICATES = frozenset({"動詞", "形容詞", "形状詞", "助動詞"})
_NOMINALS = frozenset({"名詞", "代名詞", "接尾辞", "記号"})
_LIGHT_VERB = "為る"
_LEADERS = {"NUM": "nummod", "PUNCT": "punct", "ADP": "case", "DET": "det"}


class Arc(NamedTuple):
    """The root is its own head."""

    upos: str
    head: int
    relation: str


class Phrase(NamedTuple):
    """What a bunsetsu's relation depends on.

    core (int): The place in the sentence of its head word, `word`.
    particle (Word | None): Its last particle.
    is_clause (bool): Whether it holds a verb, an adjective or a copula.
    is_attributive (bool): Whether it ends in a 連体形, の or が.
    """

    core: int
    word: Word
    upos: str
    particle: Word | None
    is_clause: bool
    is_attributive: bool
    role: str


@lru_cache(maxsize=4096)
def _usual_upos(pos: str) -> str:
    return _UPOS.get(pos) or (_usual_upos(pos.rpartition("-")[0]) if pos else "X")


def _core(words: Sequence[Word]) -> int:
    """The head word: the last of the first run of content words, before any verb that only helps it."""
    core = None
    for place, word in enumerate(words):
        word_class = word.tag.word_class
        if word_class in FUNCTION_CLASSES or word.tag.pos.endswith("助動詞語幹"):
            if core is not None and word.tag.pos != "補助記号-一般":
                break
        elif core is not None and _is_helper(word, words[core].tag):
            break
        else:
            core = place
    return next((i for i, word in enumerate(words) if word.tag.word_class != "補助記号"), 0) if core is None else core


def _is_helper(word: Word, after: Tag) -> bool:
    if word.tag.word_class == "接尾辞":
        return "名詞的" not in word.tag.pos
    if word.lexeme == _LIGHT_VERB:
        return after.word_class != "接頭辞"
    return word.tag.pos.endswith("非自立可能") and after.word_class in _PREDICATES


class GSDConventions:
    """Those of UD Japanese GSD, which follows today's guidelines."""

    def upos(self, word: Word) -> str:
        if word.tag.pos == "連体詞" and word.lexeme in _DEMONSTRATIVES:
            return "DET"
        if word.tag.pos.startswith("接尾辞-名詞的"):
            return "PART" if word.text == "さ" else "NOUN"
        return {"記号-文字": "NOUN", "接尾辞-形容詞的": "AUX"}.get(word.tag.pos) or _usual_upos(word.tag.pos)

    def core_upos(self, word: Word, following: Sequence[Word]) -> str:
        pos, after = word.tag.pos, following[0] if following else None
        if after and (after.lexeme == _LIGHT_VERB or (after.lexeme == "出来る" and "サ変" in pos)):
            return "VERB"
        if after and pos.endswith("形状詞可能") and after.tag.conjugation.endswith(("-ダ", "ナリ-断定")):
            return "ADJ"
        return self.upos(word)

    def leader(self, word: Word, is_next_to_core: bool) -> tuple[str, str]:
        """The part of speech and the relation of a word before the head word."""
        upos = self.upos(word)
        return upos, _LEADERS.get(upos, "compound") if is_next_to_core or upos != "NUM" else "compound"

    def is_fixed(self, word: Word, before: Word, anchor: Word | None) -> bool:
        """Whether a word goes on a compound particle or auxiliary: ている, である, によって.

        anchor (Word | None): The first word of the one that `before` goes on, if any.
        """
        if word.tag.word_class == "動詞":
            return before.tag.word_class == "助詞" or (before.text == "で" and word.lexeme == "有る")
        return word.text == "て" and anchor is not None and anchor.tag.pos == "助詞-格助詞"

    def follower(self, word: Word, core_upos: str) -> tuple[str, str]:
        """The part of speech and the relation of a word after the head word."""
        upos = self.upos(word)
        if upos in ("AUX", "VERB", "ADJ"):
            is_copula = word.tag.conjugation.endswith(("断定", "-ダ", "-デス", "-ジャ"))
            return "AUX", "cop" if is_copula and core_upos not in ("VERB", "ADJ") else "aux"
        return upos, {"ADP": "case", "SCONJ": "mark", "PART": "mark", "PUNCT": "punct"}.get(upos, "dep")

    def relation(self, phrase: Phrase, head: Phrase) -> str:
        if phrase.core > head.core:
            return "ccomp"
        if phrase.role == SUBJECT:
            return "csubj" if phrase.is_clause else "nsubj"
        if phrase.role == OBJECT:
            return "obj"
        if phrase.role == QUOTATION and phrase.is_clause:
            return "ccomp"
        if fixed := {"CCONJ": "cc", "INTJ": "discourse", "DET": "det", "ADV": "advmod"}.get(phrase.upos):
            return fixed
        if phrase.word.tag.pos == "連体詞":
            return "amod"
        modifies_noun = head.word.tag.word_class in _NOMINALS and (phrase.is_attributive or not head.is_clause)
        if phrase.is_clause:
            return "acl" if modifies_noun and phrase.is_attributive else "advcl"
        return "nmod" if modifies_noun or phrase.role == CONJUNCT else "obl"


class MeijiConventions(GSDConventions):
    """Those of UD Japanese-Modern, the one treebank of historical Japanese, except that a subject is always nsubj."""

    def upos(self, word: Word) -> str:
        pos = word.tag.pos
        if pos == "連体詞":
            return "DET" if word.text in ("彼の", "その", "この", "其の", "此の") else (
                "PRON" if word.text in ("其", "此", "或", "ある") else "ADJ"
            )  # fmt: skip
        if pos == "助詞-接続助詞":
            return "SCONJ" if word.text == "て" else "CCONJ"
        if pos == "助詞-終助詞" and word.lexeme in ("や", "か", "ぞ"):
            return "ADP"
        return "AUX" if pos == "形容詞-非自立可能" and word.lexeme == "無い" else _usual_upos(pos)

    def core_upos(self, word: Word, following: Sequence[Word]) -> str:
        return self.upos(word)

    def leader(self, word: Word, is_next_to_core: bool) -> tuple[str, str]:
        return super().leader(word, True)

    def is_fixed(self, word: Word, before: Word, anchor: Word | None) -> bool:
        return False

    def follower(self, word: Word, core_upos: str) -> tuple[str, str]:
        upos = self.upos(word)
        if upos == "VERB":
            return upos, "aux" if core_upos == "VERB" else "compound"
        relations = {"ADP": "case", "AUX": "aux", "ADJ": "aux", "SCONJ": "mark", "CCONJ": "cc", "PUNCT": "punct"}
        return upos, relations.get(upos, "dep")

    def relation(self, phrase: Phrase, head: Phrase) -> str:
        particle = phrase.particle
        case = particle.text if particle and particle.tag.pos != "助詞-接続助詞" else ""
        if phrase.core > head.core:
            return "acl"
        if phrase.core == 0 and phrase.word.lexeme == "然る":
            return "dep"
        if phrase.role == SUBJECT or case == "は":
            return "nsubj"
        if phrase.role == OBJECT and case != "も" or case == "を":
            return "obj"
        if case == "に":
            is_argument = (
                not phrase.is_clause and head.upos == "VERB" and not (head.particle and head.particle.text == "て")
            )
            return "iobj" if is_argument else "obl"
        if case in ("も", "の"):
            return "obl" if case == "も" else "nmod"
        if phrase.upos == "VERB":
            return "acl" if head.word.tag.word_class in _NOMINALS else "advcl"
        relations = {"ADJ": "amod", "ADV": "advmod", "CCONJ": "cc", "DET": "det", "NUM": "nummod", "AUX": "dep",
                     "INTJ": "discourse"}  # fmt: skip
        return relations.get(phrase.upos, "nmod")


CONVENTIONS: dict[str, GSDConventions] = {"meiji": MeijiConventions(), "gsd": GSDConventions()}


def word_arcs(sentence: Sentence, conventions: GSDConventions) -> list[Arc]:
    """The part of speech, head and relation of each word."""
    arcs: list[Arc] = []
    phrases = []
    for start, end, _, role in sentence.bunsetsu:
        words = sentence.words[start:end]
        core = _core(words)
        upos = conventions.core_upos(words[core], words[core + 1 :])
        for place, word in enumerate(words[:core], 1):
            before, relation = conventions.leader(word, place == core)
            arcs.append(Arc(before, start + core, relation))
        arcs.append(Arc(upos, start + core, "ROOT"))
        for place, word in enumerate(words[core + 1 :], start + core + 1):
            anchor = arcs[-1].head if arcs[-1].relation == "fixed" else None
            first = None if anchor is None else sentence.words[anchor]
            if place > start + core + 1 and conventions.is_fixed(word, sentence.words[place - 1], first):
                arcs.append(Arc(conventions.upos(word), anchor or place - 1, "fixed"))
            else:
                after, relation = conventions.follower(word, upos)
                arcs.append(Arc(after, start + core, relation))
        last = next((word for word in reversed(words) if word.tag.word_class != "補助記号"), words[core])
        particle = last if last.tag.word_class == "助詞" else None
        is_clause = any(word.tag.word_class in _PREDICATES for word in words[core:])
        is_attributive = last.tag.form.startswith("連体形") or last.text in ("の", "が")
        phrases.append(Phrase(start + core, words[core], upos, particle, is_clause, is_attributive, role))
    for phrase, place in zip(phrases, _heads(sentence, phrases), strict=True):
        if (head := phrases[place]) is not phrase:
            arcs[phrase.core] = Arc(phrase.upos, head.core, conventions.relation(phrase, head))
    return arcs


def _heads(sentence: Sentence, phrases: Sequence[Phrase]) -> list[int]:
    """Every bunsetsu depends on a later one, but a speech depends on the 曰く that opens it."""
    heads = [bunsetsu.head for bunsetsu in sentence.bunsetsu]
    for place, phrase in enumerate(phrases):
        if phrase.word.lexeme == "曰く" and (speech := heads[place]) > place and phrases[speech].word.lexeme != "曰く":
            heads[:place] = [place if head == speech else head for head in heads[:place]]
            heads[place], heads[speech] = place if heads[speech] == speech else heads[speech], place
    return heads
