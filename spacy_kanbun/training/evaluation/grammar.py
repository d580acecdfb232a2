"""Finding okurigana that are not Japanese: no form of their word, or the wrong form for what follows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from ...kundoku.forms import is_kanji
from ...kundoku.furigana import add_furigana
from ...kundoku.kakikudashi import pieces
from ...kundoku.kana import to_hiragana
from ...kundoku.kunten import Character
from .inflections import ARI, KU, SURU, Is, Paradigm, after, endings_of, is_listed, nidan, paradigm

_ANY_FORM = ~Is(0)
_NOMINAL = Is.NOUN | Is.ATTRIBUTIVE | Is.CONTINUATIVE
_PHRASE = _NOMINAL | Is.PARTICLE
_FINISHED = _PHRASE | Is.CONCLUSIVE | Is.IMPERATIVE | Is.REALIS
_CONTINUING = Is.CONTINUATIVE | Is.SHI


def _words(spellings: str, kind: Is = Is.PARTICLE) -> Paradigm:
    return [(spelling, kind) for spelling in spellings.split()]


# What a word must be for each auxiliary, particle or light verb to follow it.
_FOLLOWERS: list[tuple[Is, Paradigm]] = [
    (Is.IRREALIS, paradigm("ざら", "ず ざり", "ず", "ざる ぬ", "ざれ ね", "ざれ", like_ari=True)),
    (Is.IRREALIS, [*after("し", nidan("め", "む")), *after("ら", nidan("れ", "る"))]),
    (Is.PASSIVE_BASE, nidan("れ", "る")),
    (Is.IRREALIS, _words("ん む じ", Is.CONCLUSIVE | Is.ATTRIBUTIVE) + _words("ば で ずんば") + _words("く", Is.NOUN)),
    (_CONTINUING, paradigm("-", "-", "き けり けん", "し ける けん", "しか けれ", "-")),
    (_CONTINUING, [*paradigm("な", "-", "ぬ", "ぬる", "ぬれ", "-"), *paradigm("-", "-", "つ", "つる", "-", "-")]),
    (_CONTINUING, [*after("たま", paradigm("は", "ひ", "ふ", "ふ", "へ", "へ")), *_words("つつ ながら んば")]),
    (_CONTINUING | Is.EUPHONIC, _words("て で")),
    (_CONTINUING | Is.EUPHONIC | Is.NOUN, after("た", ARI)),
    (Is.PERFECT_BASE, [*ARI, ("し", Is.ATTRIBUTIVE), ("らく", Is.NOUN)]),
    (Is.MODAL_BASE, [*after("べ", KU), ("らく", Is.NOUN)]),
    (Is.REALIS, _words("ば ど ども ぞ")),
    (Is.EUPHONIC, _words("かな")),
    (Is.PARTICLE | Is.ATTRIBUTIVE, after("ごと", KU)),
    (_PHRASE, [*after("な", ARI), *after("あ", ARI), *after("な", KU), *SURU]),
    (_PHRASE, _words("を に は も の が ぞ か へ より すら だに こそ まで のみ かな しも")),
    (_NOMINAL | Is.PARTICLE, _words("こと もの ところ とき かた ひと ごと", Is.NOUN)),
    (Is.NOUN, _words("たび", Is.NOUN) + after("ふ", paradigm("ら", "り", "る", "る", "れ", "れ"))),
    (Is.PARTICLE, _words("て") + after("い", paradigm("は", "ひ", "ふ", "ふ", "へ", "へ"))),
    (_FINISHED, _words("と や よ")),
]
_BY_FIRST_KANA: dict[str, list[tuple[Is, str, Is]]] = defaultdict(list)
for _needs, _endings in _FOLLOWERS:
    for _kana, _form in _endings:
        _BY_FIRST_KANA[_kana[0]].append((_needs, _kana, _form))
_DOUBLED_NEGATIVE = re.compile("ざら[ずざ]")
_KANA = re.compile("[ぁ-ゖ]*")


@lru_cache(maxsize=50_000)
def _can_follow(form: Is, kana: str) -> bool:
    if not kana:
        return bool(form & (_FINISHED | Is.SHI))
    return any(
        form & needs and kana.startswith(word) and _can_follow(next_form, kana[len(word) :])
        for needs, word, next_form in _BY_FIRST_KANA.get(kana[0], ())
    )


def _is_japanese(kanji: str, furigana: str, okurigana: str, auxiliaries: str) -> bool:
    """Any kanji can be a noun. UniDic lacks many spellings of kanbun, so a word may be found by its furigana."""
    kana = okurigana + auxiliaries
    if _DOUBLED_NEGATIVE.search(kana):
        return False
    if _can_follow(Is.NOUN, kana):
        return True
    starts = [(kanji, _ANY_FORM)]
    if furigana:
        # A homophone must not speak for a word that UniDic has: 掛くる does not excuse 書くる.
        starts.append((furigana, Is.NOUN if is_listed(kanji, furigana, okurigana) else _ANY_FORM))
    return any(
        form & wanted and len(start) <= end <= len(start + okurigana) and _can_follow(form, (start + kana)[end:])
        for start, wanted in starts
        for end, form in _words_at_start(start + okurigana)
    )


def _words_at_start(text: str) -> Iterator[tuple[int, Is]]:
    """Where each can end, and its form."""
    for cut in range(1, len(text) + 1):
        yield from (
            (cut + len(ending), form) for ending, form in endings_of(text[:cut]) if text.startswith(ending, cut)
        )


def faults(characters: Sequence[Character]) -> Iterator[str]:
    """The words of a school-style reading that break classical grammar, each with the kana after it."""
    glossed = [replace(character) for character in characters]
    add_furigana(glossed)
    # The furigana of a word such as 以為へらく stand on its first kanji.
    furigana = {index + c.ruby_span - 1: to_hiragana(c.furigana) for index, c in enumerate(glossed) if c.furigana}
    found = pieces(glossed)
    for place, piece in enumerate(found):
        if not (piece.base and is_kanji(piece.base[0])):
            continue
        end = place + 1
        while end < len(found) and not found[end].base:
            end += 1
        written = _KANA.match("".join(following.kana for following in found[place:end]))[0]  # type: ignore[index]
        cut = len(piece.kana)
        if not _is_japanese(piece.base[0], furigana.get(piece.index, ""), written[:cut], written[cut:]):
            yield piece.base + written
