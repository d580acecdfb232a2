"""The closing と of speech in quotation marks."""

from collections.abc import Sequence

from .automaton import transduce
from .forms import fold
from .kunten import BRACKETS, COMMAS, LINE_BREAKS, SENTENCE_ENDS, Character, is_kanbun, paired_texts

_QUOTES = {opener: BRACKETS[opener] for opener in "「『“‘｢〝﹁﹃"}
_SIGNS = frozenset([*_QUOTES, *_QUOTES.values()])
_SPEECH_VERBS = frozenset(map(fold, "曰云言謂問対答語告称道謳歌為"))


def close_quotations(characters: Sequence[Character]) -> None:
    """Give each quoted speech one と, at its end, where its sentences may each have been given their own."""
    texts = paired_texts(characters)
    if _SIGNS.isdisjoint(texts):
        return
    # Each open quotation's closing sign, start, and whether it is speech.
    opened: list[tuple[str, int, bool]] = []
    begun: set[int] = set()
    last_read: tuple[int, bool] | None = None
    has_closed_speech = False
    for index in transduce(characters):
        character, text = characters[index], texts[index]
        if opened and text == opened[-1][0]:
            _, start, is_speech = opened.pop()
            if is_speech and last_read and last_read[0] > start:
                _set_closing(characters[last_read[0]], last_read[1], wanted=True)
            last_read, has_closed_speech = None, is_speech
        elif text in _QUOTES:
            opened.append((_QUOTES[text], index, _follows_speech_verb(characters, index)))
        elif text in _SIGNS and last_read and characters[index - 1].text in SENTENCE_ENDS:
            # The end of a speech that began on an earlier line.
            _set_closing(characters[last_read[0]], last_read[1], wanted=True)
            last_read = None
        elif text in LINE_BREAKS:
            opened.clear()
        elif text in SENTENCE_ENDS:
            if last_read and (opened or has_closed_speech):
                _set_closing(characters[last_read[0]], last_read[1], wanted=False)
            has_closed_speech = False
        elif is_kanbun(text) and not character.silent:
            last_read = (index, index in begun)
            begun.add(index)


def _follows_speech_verb(characters: Sequence[Character], opener: int) -> bool:
    before = [c for c in characters[max(0, opener - 3) : opener] if c.text not in COMMAS and not c.text.isspace()]
    return bool(before) and fold(before[-1].text) in _SPEECH_VERBS and not before[-1].kaeriten


def _set_closing(character: Character, second: bool, *, wanted: bool) -> None:
    field = "second_reading" if second else "okurigana"
    kana = getattr(character, field)
    is_closed = kana.endswith("ト") and not kana.endswith("コト")
    if field not in character.given and is_closed != wanted:
        setattr(character, field, kana + "ト" if wanted else kana[:-1])
