"""Finding rules where a parser adapted to historical text and a pretrained one disagree, after Bonnell and Ogihara."""

import logging
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..kundoku.forms import is_kanji
from .parses import Parse, ParsedWord
from .rule_files import FORMAT

logger = logging.getLogger(__name__)

# For each sentence and offset, the likeliest characters there with their probabilities.
Predict = Callable[[Sequence[tuple[str, int]], int], Sequence[Sequence[tuple[str, float]]]]

_LETTERS = re.compile("[々ぁ-ゖァ-ヺー㐀-鿿𠀀-𱍊]+")
_SENTENCES_AT_A_TIME = 256
_LEAST_AGREEMENT = 0.6
_OTHER_FORMS_SHOWN, _EXAMPLES_SHOWN, _EXAMPLE_MARGIN = 4, 3, 14


class Context(NamedTuple):
    """A sentence, and a word of two characters in it as the adapted parser has it."""

    sentence: str
    word: ParsedWord

    def with_form(self, form: str) -> str:
        return self.sentence[: self.word.start] + form + self.sentence[self.word.end :]

    def is_matched_by(self, words: Sequence[ParsedWord]) -> bool:
        """Whether FORM, UPOS and DEPREL agree."""
        return _analysis(self.word) in map(_analysis, words)


def _analysis(word: ParsedWord) -> tuple[int, int, str, str]:
    return word.start, word.end, word.pos, word.dep.partition(":")[0]


class Form(NamedTuple):
    """
    agreed (int): In how many contexts it brings the parsers into agreement.
    probability (float): The mean that the masked model gives it.
    """

    text: str
    agreed: int
    probability: float


@dataclass
class MinedRule:
    """
    flagged (int): How often the pretrained parser splits the bigram where the adapted one has a word.
    contexts (list[Context]): Those of them in which forms were tried.
    forms (list[Form]): The forms that were kept, best first.
    """

    bigram: str
    flagged: int
    contexts: list[Context]
    forms: list[Form]

    @property
    def gain(self) -> float:
        """How many disagreements in the corpus the best form can be expected to settle."""
        return self.flagged * self.forms[0].agreed / len(self.contexts)


@dataclass
class Miner:
    """
    predictions (int): How many characters the masked model proposes for each of a bigram's two.
    contexts (int): In how many of a bigram's sentences each form is tried.
    least_count (int): How often a bigram must be flagged.
    bigrams (int): Try only so many, the most often flagged; 0 tries all.
    """

    adapted: Parse
    pretrained: Parse
    predict: Predict
    predictions: int = 15
    contexts: int = 5
    least_count: int = 2
    bigrams: int = 0

    def mine(self, sentences: Sequence[str]) -> list[MinedRule]:
        """Rules for the sentences, the most useful first."""
        flagged = self.flag(sentences)
        logger.info("%d bigrams flagged in %d sentences", len(flagged), len(sentences))
        rules = []
        for number, (bigram, contexts) in enumerate(list(flagged.items())[: self.bigrams or None], 1):
            sample = contexts[:: max(len(contexts) // self.contexts, 1)][: self.contexts]
            if forms := self._verify(self._propose(bigram, sample), sample):
                rules.append(MinedRule(bigram, len(contexts), sample, forms))
            if number % 20 == 0:
                logger.info("%d bigrams tried, %d rules found", number, len(rules))
        return sorted(rules, key=lambda rule: -rule.gain)

    def flag(self, sentences: Sequence[str]) -> dict[str, list[Context]]:
        """Words of two characters, one at least a kanji, that the pretrained parser splits. The commonest first."""
        flagged: defaultdict[str, list[Context]] = defaultdict(list)
        for first in range(0, len(sentences), _SENTENCES_AT_A_TIME):
            batch = sentences[first : first + _SENTENCES_AT_A_TIME]
            for sentence, words, others in zip(batch, self.adapted(batch), self.pretrained(batch), strict=True):
                cuts = {word.start for word in others}
                for word in words:
                    form = sentence[word.start : word.end]
                    if (
                        len(form) == 2
                        and word.start + 1 in cuts
                        and _LETTERS.fullmatch(form)
                        and any(map(is_kanji, form))
                    ):
                        flagged[form].append(Context(sentence, word))
        # A rule fires wherever its characters stand, so it must be needed in most of those places.
        pairs = (sentence[at : at + 2] for sentence in sentences for at in range(len(sentence) - 1))
        occurrences = Counter(pair for pair in pairs if pair in flagged)
        ranked = sorted(flagged.items(), key=lambda item: -len(item[1]))
        return {b: found for b, found in ranked if len(found) >= max(self.least_count, occurrences[b] / 2)}

    def _propose(self, bigram: str, contexts: list[Context]) -> dict[str, float]:
        proposed: dict[str, float] = {}
        for side in (0, 1):
            totals: defaultdict[str, float] = defaultdict(float)
            for guesses in self.predict([(c.sentence, c.word.start + side) for c in contexts], self.predictions):
                for character, probability in guesses:
                    totals[bigram[:side] + character + bigram[side + 1 :]] += probability / len(contexts)
            best = sorted(totals, key=lambda form: -totals[form])[: self.predictions]
            proposed |= {form: totals[form] for form in best if form != bigram and _LETTERS.fullmatch(form)}
        return proposed

    def _verify(self, proposed: dict[str, float], contexts: list[Context]) -> list[Form]:
        spare = len(contexts) - math.ceil(_LEAST_AGREEMENT * len(contexts))
        failures = dict.fromkeys(proposed, 0)
        for context in contexts:
            parses = self.pretrained([context.with_form(form) for form in failures])
            counted = zip(failures.items(), parses, strict=True)
            failures = {form: count + (not context.is_matched_by(words)) for (form, count), words in counted}
            failures = {form: count for form, count in failures.items() if count <= spare}
        forms = [Form(form, len(contexts) - count, proposed[form]) for form, count in failures.items()]
        return sorted(forms, key=lambda form: (-form.agreed, -form.probability))


def rule_file(rules: Sequence[MinedRule]) -> str:
    """The rules, with their evidence as comments, as a file that `Rules.load` reads."""
    return "".join(f"{line}\n" for line in _lines(rules))


def _lines(rules: Sequence[MinedRule]) -> Iterator[str]:
    yield "# Mined rules, the most useful first. Each form makes a parser behave, and may not mean the same."
    yield "# Review them: correct the form, take one of the others, or delete the rule."
    yield from (f"format: {FORMAT}", "", "[mined]", "classical: no", "runs: last")
    for rank, rule in enumerate(rules, 1):
        best, *others = rule.forms
        [(analysis, _)] = Counter(f"{c.word.pos} {c.word.dep}" for c in rule.contexts).most_common(1)
        yield ""
        yield f"# {rank}. {analysis}; flagged {rule.flagged} times; agrees in {best.agreed} of {len(rule.contexts)}"
        for sentence, word in rule.contexts[:_EXAMPLES_SHOWN]:
            before, after = sentence[: word.start][-_EXAMPLE_MARGIN:], sentence[word.end :][:_EXAMPLE_MARGIN]
            yield "#    " + " ".join(f"{before}【{rule.bigram}】{after}".split())
        if others:
            yield "#    Other forms: " + ", ".join(
                f"{form.text} ({form.agreed})" for form in others[:_OTHER_FORMS_SHOWN]
            )
        yield f"{rule.bigram} → {best.text}"
