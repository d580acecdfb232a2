"""Samples from sentences with their 書き下し文."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from ...kundoku.alignment import AlignmentError, align
from ...kundoku.conjugation import Form, form_before
from ...kundoku.forms import fold_text
from ...kundoku.kunten import Character, is_kanbun
from ...kundoku.styles import Kana, Style, modernise, parse_label
from ...ml.samples import NO_KANA, Sample, reading_samples, steps_of

Pair = tuple[str, str]
MIN_LABEL_COUNT = 2


def aligned(pairs: Iterable[Pair]) -> Iterator[list[Character]]:
    """The pairs that align, as marked characters."""
    for text, reading in pairs:
        with suppress(AlignmentError):
            yield align(text, reading)


def samples_of(pairs: Iterable[Pair], style: Style) -> list[Sample]:
    return [sample for characters in aligned(pairs) for sample in reading_samples(characters, style, kana=True)]


class Overlap:
    """Finds text that shares six kanji in a row with held-out text, or the whole of a shorter sentence."""

    RUN = 6

    def __init__(self, texts: Iterable[str]) -> None:
        self.runs = {run for text in texts for run in self._runs(text)}

    def _runs(self, text: str) -> list[str]:
        keys = fold_text("".join(filter(is_kanbun, text)))
        return [keys[start : start + self.RUN] for start in range(max(1, len(keys) - self.RUN + 1))]

    def __contains__(self, text: str) -> bool:
        return not self.runs.isdisjoint(self._runs(text))


def _keyed_labels(sample: Sample) -> list[tuple[str, str | None]]:
    steps = steps_of(sample["kinds"], sample["waits"])
    return [(sample["text"][position], label) for (position, _), label in zip(steps, sample["labels"], strict=True)]


def blank_rare_labels(samples: Sequence[Sample]) -> None:
    """Leave out labels seen only once, most of which are slips. Their sentences still teach the rest."""
    counts = Counter(label for sample in samples for label in sample.get("labels", ()))
    for sample in samples:
        if "labels" in sample:
            sample["labels"] = [label if counts[label] >= MIN_LABEL_COUNT else None for label in sample["labels"]]


class SchoolSpelling:
    """Maps modern labels back to the school labels that they respell, so that both styles teach the same ones."""

    def __init__(self, school: Iterable[tuple[str, str]]) -> None:
        """school (Iterable[tuple[str, str]]): Each occurrence of a character with a school label."""
        self.sources: dict[tuple[str, Kana, bool], Counter[str]] = defaultdict(Counter)
        for (key, label), count in Counter(school).items():
            for before_auxiliary in (False, True):
                modern = modernise(key, parse_label(label), before_auxiliary)
                self.sources[key, modern, before_auxiliary][label] += count
                if modern == modernise("", parse_label(label), before_auxiliary):
                    self.sources["", modern, before_auxiliary][label] += count

    @classmethod
    def of_samples(cls, samples: Iterable[Sample]) -> "SchoolSpelling":
        return cls((key, label) for sample in samples for key, label in _keyed_labels(sample) if label)

    def respell(self, sample: Sample) -> Sample:
        keyed = _keyed_labels(sample)
        kana = [parse_label(label) if label else NO_KANA for _, label in keyed]
        labels = []
        for (key, label), own, following in zip(keyed, kana, [*kana[1:], NO_KANA], strict=True):
            before_auxiliary = form_before(following, False) == Form.IRREALIS
            found = self.sources.get((key, own, before_auxiliary)) or self.sources.get(("", own, before_auxiliary))
            labels.append(found.most_common(1)[0][0] if found and label else label)
        return {**sample, "labels": labels}
