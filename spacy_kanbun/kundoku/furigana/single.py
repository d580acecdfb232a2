"""The reading of a character that is a word by itself."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ..kana import is_hiragana, to_hiragana
from ..kunten import Character
from .context import Condition, parse_condition
from .inflection import FALSE_TAIL, NOUN_TAIL, SURU_TAIL, Form, forms_of
from .sound_changes import before_suru
from .spelling import modern_kana, school_kana
from .tables import Kun, headword_of, kun_readings, on_of

NOUN_CLASSES = frozenset(["noun", "subject", "solo", "adverb"])
CACHE_SIZE = 1 << 16


class Reading(NamedTuple):
    """Furigana in both styles.

    everyday (bool): It needs no gloss.
    ending (str): For a 訓 that its okurigana belong to, their dictionary form.
    span (int): How many characters it covers.
    """

    school: str
    modern: str
    everyday: bool
    ending: str = ""
    span: int = 1


Choice = tuple[Condition, Reading]


class _Entry(NamedTuple):
    """The ways to read one character.

    forms (dict): Its inflected forms by their first kana, in order of preference.
    nouns (list): Its readings as a noun that depend on the context, each after its condition.
    noun (Reading): Its reading as a noun otherwise.
    """

    rows: list[Kun]
    forms: dict[str, list[tuple[Form, str, Reading]]]
    nouns: list[tuple[str, Reading]]
    noun: Reading


@cache
def spell(kana: str, everyday: bool, ending: str = "", span: int = 1) -> Reading:
    return Reading(school_kana(kana), modern_kana(kana), everyday, ending, span)


@lru_cache(CACHE_SIZE)
def plain_kana(okurigana: str) -> str:
    """Okurigana as full-size hiragana, however they were typed."""
    return school_kana(to_hiragana(okurigana))


def _reading_of(row: Kun) -> Reading:
    is_kun = not row.furigana or is_hiragana(row.furigana[0])
    # A bare stem belongs to a verb in る.
    ending = (row.okurigana or "る") if is_kun and row.word_class not in NOUN_CLASSES else ""
    reading = spell(to_hiragana(row.furigana), bool(row.everyday), ending)
    return reading._replace(modern=row.modern) if row.modern else reading


@cache
def _entry(headword: str) -> _Entry:
    rows = kun_readings(headword)
    forms: dict[str, list[tuple[Form, str, Reading]]] = {}
    nouns: list[tuple[str, Reading]] = []
    noun = None
    for row in rows:
        reading = _reading_of(row)
        if row.word_class not in NOUN_CLASSES:
            for form in forms_of(row.okurigana, row.word_class):
                forms.setdefault(form.kana[:1], []).append((form, row.when, reading))
        elif when := row.when or ("bare+adverb" if row.word_class == "adverb" else ""):
            nouns.append((when, reading))
        elif noun is None:
            noun = reading
    return _Entry(rows, forms, nouns, noun or spell(*on_of(headword)))


def _matches(entry: _Entry, okurigana: str) -> list[tuple[Form, str, Reading]]:
    """The inflected forms that the okurigana begin with, longest first."""
    found = [match for match in entry.forms.get(okurigana[:1], ()) if match[0].begins(okurigana)]
    if okurigana and "" in entry.forms:
        found += [match for match in entry.forms[""] if match[0].begins(okurigana)]
    return sorted(found, key=lambda match: -len(match[0].kana)) if len(found) > 1 else found


def _redivided(rows: list[Kun], okurigana: str) -> Iterator[tuple[int, Reading]]:
    """Readings for okurigana that start earlier or later in the word than the table's: 曰ク, 行ナフ."""
    for row in rows:
        word = row.furigana + row.okurigana
        word_class = "fixed" if row.word_class in NOUN_CLASSES else row.word_class
        if word_class == "stem" or not is_hiragana(word[0]):
            continue
        for boundary in range(1, len(word) - (word_class == "ichidan")):
            for form in forms_of(word[boundary:], word_class):
                if form.begins(okurigana):
                    yield len(form.kana), spell(word[:boundary], bool(row.everyday), word[boundary:])


def _unlisted(entry: _Entry, okurigana: str) -> Reading:
    """The best guess for okurigana that fit no row as it stands."""
    if found := max(_redivided(entry.rows, okurigana), key=lambda match: match[0], default=None):
        return found[1]
    inflected = (row for row in entry.rows if row.word_class not in (*NOUN_CLASSES, "fixed"))
    return next(map(_reading_of, inflected), entry.noun)


@lru_cache(CACHE_SIZE)
def _choices(headword: str, okurigana: str) -> tuple[tuple[Choice, ...], Reading]:
    """The readings that depend on the context, and the one to use if none of them fits."""
    entry = _entry(headword)
    okurigana = plain_kana(okurigana)
    is_noun_tail = NOUN_TAIL.match(okurigana)
    choices: list[Choice] = []
    for form, when, reading in _matches(entry, okurigana):
        # 道ハ is a noun and its particle, unless an auxiliary makes it a verb.
        if form.when_alone and form.kana == okurigana and (is_noun_tail or okurigana == "せ"):
            when = " ".join(f"{part}+{form.when_alone}" for part in when.split()) or form.when_alone
        if not when:
            return tuple(choices), reading
        choices.append((parse_condition(when), reading))
    if is_noun_tail:
        for when, reading in entry.nouns:
            if not (okurigana and all("bare" in part for part in when.split())):
                choices.append((parse_condition(when), reading))
        return tuple(choices), entry.noun
    if SURU_TAIL.match(okurigana):
        kana, everyday = on_of(headword)
        return tuple(choices), spell(before_suru(kana, okurigana), everyday)
    return tuple(choices), _unlisted(entry, okurigana)


def read_single(characters: Sequence[Character], index: int, headword: str) -> Reading:
    """The reading of the character at `index`, as a word by itself."""
    choices, otherwise = _choices(headword, characters[index].okurigana)
    for condition, reading in choices:
        if condition(characters, index):
            return reading
    return otherwise


def endings_after(char: str, furigana: str) -> tuple[Form, ...]:
    """How the okurigana can begin when a character has this furigana. Empty if the tables do not know it."""
    headword, furigana = headword_of(char), plain_kana(furigana)
    noun, suru = Form("", NOUN_TAIL), Form("", SURU_TAIL)
    forms = [noun, suru] if furigana in map(plain_kana, spell(*on_of(headword))[:2]) else []
    for row in kun_readings(headword):
        if furigana in map(plain_kana, _reading_of(row)[:2]):
            forms += [noun] if row.word_class in NOUN_CLASSES else forms_of(row.okurigana, row.word_class)
    return tuple(forms)


@lru_cache(CACHE_SIZE)
def can_take(char: str, okurigana: str) -> bool:
    """Whether these okurigana belong to any reading of the character. Any character can be a noun, or take す."""
    if (NOUN_TAIL.match(okurigana) or SURU_TAIL.match(okurigana)) and not FALSE_TAIL.match(okurigana):
        return True
    entry, kana = _entry(headword_of(char)), plain_kana(okurigana)
    return any(not _is_made_up_causative(entry, form, kana) for form, _, _ in _matches(entry, kana))


def _is_made_up_causative(entry: _Entry, form: Form, okurigana: str) -> bool:
    """Kundoku makes causatives with しむ, so a 未然形 and す must be a verb of its own: 走らす, but not 鎮ます."""
    is_causative = form.when_alone == "negated" and okurigana.startswith(("す", "せ"), len(form.kana))
    return is_causative and all(row.okurigana != f"{form.kana}す" for row in entry.rows)
