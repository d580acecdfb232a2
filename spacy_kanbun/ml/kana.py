"""Predicting the kana of each step of a reading, within what is given and what grammar allows."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from ..kundoku.conjugation import Form, form_before, is_unfinished
from ..kundoku.function_words import KANA_FORMS, SECOND_READINGS
from ..kundoku.furigana import endings_after
from ..kundoku.kana import to_hiragana
from ..kundoku.kunten import Character
from ..kundoku.segments import PUNCTUATION_KEYS, STOP
from ..kundoku.styles import IRREGULAR_KEYS, STYLES, Kana, Style, modernise, parse_label
from .alphabet import Ints
from .inventory import FORBIDDEN, stem_key
from .network import Network
from .runtime import batches_by_length, unbatched
from .samples import CLOSING_TO, NO_KANA, Kind
from .viterbi import Floats, best_paths

CANDIDATES = 6
# A sentence whose first candidates break a rule or make a word that does not exist is decoded again with these many.
MORE_CANDIDATES = 32
# Where the network wavers between particles, the likeliest single label is none at all. These offset that.
KANA_BONUS = 0.3
PAUSE_LOGIT = -1.0
# Sentences decoded together, which bounds the memory that a long Doc takes.
_AT_ONCE = 1200
# Each step scores thousands of labels, so larger batches only fill memory.
_BATCH_STEPS = 256
_UNGRAMMATICAL = -100.0
_NONWORD = -9.0
_TOPIC, _COPULA = Kana("", "は"), Kana("", "たり")


class Given(NamedTuple):
    """What the user has fixed about one step; None leaves it open. Kana are hiragana."""

    okurigana: str | None = None
    furigana: str | None = None
    in_kana: bool | None = None


class Request(NamedTuple):
    """A sentence to decode. `given` is keyed by step."""

    keys: str
    memory: Floats
    steps: list[tuple[int, int]]
    given: dict[int, Given]


class Decoded(NamedTuple):
    """An item a step. `kana` are in school style, apart from labels that only modern readings have."""

    kana: list[Kana]
    pauses: list[bool]
    probabilities: list[float]


class KanaDecoder:
    def __init__(self, network: Network, style: Style) -> None:
        self.network = network
        self.style = style
        self.inventory = network.inventory
        self.labels = [parse_label(label) for label in self.inventory.labels]
        self._unfinished = np.array([is_unfinished(kana) for kana in self.labels])
        self._is_auxiliary = np.array(
            [form_before(kana, False) not in (None, Form.ATTRIBUTIVE) for kana in self.labels]
        )
        school = self.inventory.school_labels
        self._in_style = np.array([style == "modern" or label in school for label in self.inventory.labels])
        self._stems = np.array([kana.stem for kana in self.labels])
        self._has_stem = self._stems != ""
        self._forms = [[form_before(kana, second) for kana in self.labels] for second in (False, True)]
        self._masks: dict[str, Floats] = {}
        self._spellings: dict[str, dict[str, list[int]]] = {}
        self._endings: dict[tuple, np.ndarray] = {}
        self._bonus = np.array([KANA_BONUS * min(len(kana.okurigana), 4) for kana in self.labels], np.float32)
        self._special = {*self.inventory.stems, *PUNCTUATION_KEYS}
        self._allowed: dict[tuple[str, int, Form], bool] = {}

    def decode(self, requests: Sequence[Request], *, check_conjugation: bool = True) -> list[Decoded]:
        """check_conjugation (bool): Rule out forms that grammar forbids, and endings that a character does not have."""
        return self.start(requests, check_conjugation=check_conjugation)()

    def start(self, requests: Sequence[Request], *, check_conjugation: bool = True) -> Callable[[], list[Decoded]]:
        """Set the network going on the first sentences. Calling what this returns completes `decode`."""
        parts = (
            self._start_part(requests[start : start + _AT_ONCE], check_conjugation)
            for start in range(0, len(requests), _AT_ONCE)
        )
        first = list(islice(parts, 1))
        return lambda: [decoded for complete in chain(first, parts) for decoded in complete()]

    def _start_part(self, requests: Sequence[Request], check: bool) -> Callable[[], list[Decoded]]:
        first_try = self._start_pass(requests, CANDIDATES, check)

        def complete() -> list[Decoded]:
            decoded = first_try()
            faulty = [
                i
                for i, (result, is_broken) in enumerate(decoded)
                if check and (is_broken or self._has_nonword(requests[i], result))
            ]
            second_try = self._start_pass([requests[i] for i in faulty], MORE_CANDIDATES, check)
            for i, mended in zip(faulty, second_try(), strict=True):
                decoded[i] = mended
            return [_with_clause_ends(request, result) for request, (result, _) in zip(requests, decoded, strict=True)]

        return complete

    def _start_pass(
        self, requests: Sequence[Request], wanted: int, check: bool
    ) -> Callable[[], list[tuple[Decoded, bool]]]:
        batches = list(batches_by_length([len(request.steps) for request in requests], _BATCH_STEPS))
        groups = [[requests[index] for index in batch] for batch in batches]
        outputs = self.score(groups, wanted)
        return lambda: unbatched(batches, map(partial(self._decode, check=check), groups, outputs))

    def score(self, groups: Sequence[Sequence[Request]], wanted: int) -> Iterator[list[np.ndarray]]:
        """For each batch: every step's best labels, their scores, their transitions, and the scores of pauses."""
        inputs = [self._inputs(group, min(wanted, len(self.labels))) for group in groups]
        return self.network.start(lambda arrays: self.network.run("kana", *arrays), inputs)

    def _decode(self, requests: Sequence[Request], output: list[Any], check: bool) -> list[tuple[Decoded, bool]]:
        """Each sentence's best labels, and whether they still break a rule of conjugation."""
        candidates, scores, transitions, pauses = output
        lengths = np.array([len(request.steps) for request in requests])
        penalties = self._penalties(requests, candidates) if check else np.zeros_like(transitions)
        unary = (
            scores + self._nonword_penalties(requests, candidates, scores)
            if candidates.shape[2] > CANDIDATES
            else scores
        )
        paths = best_paths(unary + self._bonus[candidates], transitions + penalties, lengths)
        rows, steps = np.indices(paths.shape)
        is_move = (steps > 0) & (steps < lengths[:, None])
        broken = (penalties[rows, steps, np.roll(paths, 1, axis=1), paths] < 0) & is_move
        columns = (
            candidates[rows, steps, paths],
            pauses > PAUSE_LOGIT,
            np.exp(scores[rows, steps, paths]),
            broken.any(1),
            lengths,
        )
        return [
            (Decoded([self.labels[label] for label in labels[:n]], paused[:n], probabilities[:n]), is_broken)
            for labels, paused, probabilities, is_broken, n in zip(*(c.tolist() for c in columns), strict=True)
        ]

    def _has_nonword(self, request: Request, decoded: Decoded) -> bool:
        steps = zip(request.steps, decoded.kana, strict=True)
        return not all(
            self.inventory.is_word(request.keys[position], kana) for (position, _), kana in steps if kana.okurigana
        )

    def _nonword_penalties(self, requests: Sequence[Request], candidates: Ints, scores: Floats) -> Floats:
        """Only a candidate within reach of the best is looked up; the rest are penalised unseen."""
        penalties = np.full_like(scores, _NONWORD)
        for row, step, column in np.argwhere(scores > scores[..., :1] + _NONWORD).tolist():
            request = requests[row]
            if step < len(request.steps):
                key = request.keys[request.steps[step][0]]
                if step in request.given or self.inventory.is_word(key, self.labels[candidates[row, step, column]]):
                    penalties[row, step, column] = 0
        return penalties

    def _inputs(self, requests: Sequence[Request], wanted: int) -> tuple[np.ndarray, ...]:
        rows, _ = self.inventory.padded_rows([request.keys for request in requests])
        lengths = np.array([len(request.steps) for request in requests])
        memory = np.zeros((*rows.shape, requests[0].memory.shape[1]), np.float32)
        found: list[int] = []
        masks = [self._mask("")]
        mask_rows = {"": 0}
        for row, request in enumerate(requests):
            memory[row, : len(request.keys)] = request.memory
            for step, (position, role) in enumerate(request.steps):
                key = request.keys[position]
                if step in request.given:
                    mask_row = len(masks)
                    masks.append(self._given_mask(stem_key(key, role), request.given[step]))
                elif role == Kind.SECOND or (key in self._special and role != Kind.TWICE):
                    key = stem_key(key, role)
                    if key not in mask_rows:
                        mask_rows[key] = len(masks)
                        masks.append(self._mask(key))
                    mask_row = mask_rows[key]
                else:
                    mask_row = 0
                found += position, role, mask_row
        steps = np.zeros((3, len(requests), lengths.max()), np.int64)
        steps[:, np.arange(steps.shape[2]) < lengths[:, None]] = np.reshape(found, (-1, 3)).T
        styles = np.full(len(requests), STYLES.index(self.style))
        return (
            memory,
            rows,
            steps[0],
            steps[1],
            styles,
            lengths,
            np.stack(masks),
            steps[2],
            np.zeros(wanted, np.float32),
        )

    def _mask(self, key: str) -> Floats:
        """Bars the labels that would write a character in kana it never has. "" is any ordinary kanji."""
        if key not in self._masks:
            if key and key in PUNCTUATION_KEYS:
                closes = key == STOP and self.style == "school"
                allowed = np.array([kana == NO_KANA or (kana == CLOSING_TO and closes) for kana in self.labels])
            elif len(key) == 2:
                allowed = np.isin(self._stems, list(self.inventory.stems.get(key, ()))) & self._in_style
            else:
                stems = self.inventory.stems.get(key, ()) if key in KANA_FORMS else ()
                allowed = np.isin(self._stems, ["", *stems]) & self._in_style
            self._masks[key] = np.where(allowed, 0, FORBIDDEN).astype(np.float32)
        return self._masks[key]

    def _given_mask(self, key: str, given: Given) -> Floats:
        mask = self._mask(key if key in self._special or key[0] in SECOND_READINGS else "")
        stems = self.inventory.stems.get(key, set())
        fitting = np.ones(len(mask), bool)
        if given.furigana:
            fitting &= self._stems == (given.furigana if given.furigana in stems and given.in_kana is not False else "")
        elif given.in_kana is not None:
            fitting &= self._has_stem == given.in_kana
        if given.okurigana is not None:
            fitting &= self._with_okurigana(key[0], given.okurigana)
        elif given.furigana and given.furigana not in stems:
            fitting &= self._after_furigana(key[0], given.furigana)
        narrowed = np.where(fitting, mask, FORBIDDEN)
        return narrowed if (narrowed == 0).any() else mask

    def _after_furigana(self, key: str, furigana: str) -> np.ndarray:
        """The labels that go with this furigana: 説(よろこ) takes ぶ and not く."""
        endings = endings_after(key, furigana)
        if endings not in self._endings:
            fitting = [not endings or any(form.begins(kana.okurigana) for form in endings) for kana in self.labels]
            self._endings[endings] = np.array(fitting)
        return self._endings[endings]

    def _with_okurigana(self, key: str, okurigana: str) -> np.ndarray:
        """The labels that can be written with these okurigana: in either spelling, or with the stem among them."""
        cache_key = key if key in IRREGULAR_KEYS else ""
        if cache_key not in self._spellings:
            index: dict[str, list[int]] = {}
            for row, kana in enumerate(self.labels):
                modern = {modernise(key, kana, before).okurigana for before in (False, True)}
                for spelling in {kana.okurigana, kana.stem + kana.okurigana, *modern}:
                    index.setdefault(spelling, []).append(row)
            self._spellings[cache_key] = index
        fitting = np.zeros(len(self.labels), bool)
        fitting[self._spellings[cache_key].get(okurigana, [])] = True
        return fitting

    def _penalties(self, requests: Sequence[Request], candidates: Ints) -> Floats:
        """A penalty for each pair of neighbouring candidates that breaks a rule of conjugation."""
        unfinished = np.roll(self._unfinished[candidates], 1, axis=1)
        is_auxiliary = self._is_auxiliary[candidates]
        broken = unfinished[..., :, None] & ~is_auxiliary[..., None, :]
        for row, step in np.argwhere(self._has_stem[candidates].any(-1)).tolist():
            request = requests[row]
            if not 0 < step < len(request.steps):
                continue
            key, second = request.keys[request.steps[step - 1][0]], request.steps[step][1] == Kind.SECOND
            if key in PUNCTUATION_KEYS:
                continue
            earlier = candidates[row, step - 1].tolist()
            by_form: dict[Form, list[bool]] = {}
            for column, label in enumerate(candidates[row, step].tolist()):
                if form := self._forms[second][label]:
                    if form not in by_form:
                        by_form[form] = [not self._allows(key, before, form) for before in earlier]
                    broken[row, step, :, column] |= by_form[form]
        return broken * np.float32(_UNGRAMMATICAL)

    def _allows(self, key: str, label: int, form: Form) -> bool:
        if (allowed := self._allowed.get((key, label, form))) is None:
            allowed = self.inventory.conjugations.allows(key, self.labels[label], form)
            self._allowed[key, label, form] = allowed
        return allowed


def _with_clause_ends(request: Request, decoded: Decoded) -> Decoded:
    """A character that is said of itself, as in 兄は兄たり, makes a whole clause, so a pause follows."""
    if _COPULA in decoded.kana:
        keys = [request.keys[position] for position, _ in request.steps]
        for step in range(1, len(keys)):
            if keys[step - 1] == keys[step] and decoded.kana[step - 1 : step + 1] == [_TOPIC, _COPULA]:
                decoded.pauses[step] = True
    return decoded


def decoder_for(network: Network, style: Style) -> KanaDecoder:
    """A decoder, kept for as long as the network learns nothing new."""
    if style not in network.decoders:
        network.decoders[style] = KanaDecoder(network, style)
    return network.decoders[style]


def given_kana(members: Sequence[Character], steps: Sequence[tuple[int, int]]) -> dict[int, Given]:
    """What the user has fixed about each step."""
    found: dict[int, Given] = {}
    for step, (position, role) in enumerate(steps):
        character = members[position]
        if role == Kind.SECOND:
            if character.second_reading:
                found[step] = Given(to_hiragana(character.second_reading))
        elif character.given and character.given & {"okurigana", "furigana", "in_kana", "compound"}:
            found[step] = Given(
                to_hiragana(character.okurigana) if "okurigana" in character.given or character.compound else None,
                to_hiragana(character.furigana),
                character.in_kana if "in_kana" in character.given else None,
            )
    return found
