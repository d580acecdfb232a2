"""The measures of the CoNLL 2018 shared task, for Docs parsed from raw text. Words match by their characters."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from spacy.scorer import PRFScore
from spacy.tokens import Doc

_CONTENT = frozenset(
    "nsubj obj iobj csubj ccomp xcomp obl vocative expl dislocated advcl advmod discourse nmod appos nummod acl amod "
    "conj fixed flat compound list parataxis orphan goeswith reparandum root dep".split()
)
_FUNCTIONAL = frozenset("aux cop mark det clf case cc".split())


class _Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    xpos: str
    polarity: str
    head: int | None
    relation: str


def _gold_words(sentence: Sequence[Any]) -> list[_Word]:
    return [
        _Word(t["form"], t["lemma"], t["upos"], t["xpos"], (t["feats"] or {}).get("Polarity", ""),
              t["head"] - 1 if t["head"] else None, t["deprel"].split(":")[0])
        for t in sentence
    ]  # fmt: skip


def _predicted_words(doc: Doc) -> list[_Word]:
    places = {token.i: place for place, token in enumerate(token for token in doc if not token.is_space)}
    return [
        _Word(t.text, t.lemma_, t.pos_, t.tag_, "".join(t.morph.get("Polarity", [])),
              None if t.head == t else places.get(t.head.i), "root" if t.head == t else t.dep_.split(":")[0])
        for t in doc if not t.is_space
    ]  # fmt: skip


def _items(words: Sequence[_Word]) -> dict[str, set[tuple]]:
    spans, end = [], 0
    for word in words:
        spans.append((end, end := end + len("".join(word.form.split()))))
    children: list[list[tuple]] = [[] for _ in words]
    for span, word in zip(spans, words, strict=True):
        if word.head is not None and word.relation in _FUNCTIONAL:
            children[word.head].append((span, word.relation, word.upos, word.polarity))
    items: dict[str, set[tuple]] = {
        name: set() for name in ("Words", "UPOS", "XPOS", "Lemmas", "UAS", "LAS", "MLAS", "BLEX")
    }
    for span, word, helpers in zip(spans, words, children, strict=True):
        arc = (span, None if word.head is None else spans[word.head])
        items["Words"].add(span)
        items["UPOS"].add((span, word.upos))
        items["XPOS"].add((span, word.xpos))
        items["Lemmas"].add((span, word.lemma))
        items["UAS"].add(arc)
        items["LAS"].add((*arc, word.relation))
        if word.relation in _CONTENT:
            items["MLAS"].add((*arc, word.relation, word.upos, word.polarity, *helpers))
            items["BLEX"].add((*arc, word.relation, word.lemma))
    return items


def f_scores(pairs: Iterable[tuple[dict[str, set], dict[str, set]]]) -> dict[str, float]:
    """F1 for each kind of item, from the gold and the predicted items of each sentence."""
    scores: defaultdict[str, PRFScore] = defaultdict(PRFScore)
    for gold, predicted in pairs:
        for name, items in gold.items():
            scores[name].score_set(predicted[name], items)
    return {name: score.fscore for name, score in scores.items()}


def score(gold_sentences: Iterable[Sequence[Any]], docs: Iterable[Doc]) -> dict[str, float]:
    """F1 from 0 to 1, for sentences as the `conllu` package reads them and a Doc of each one's text."""
    pairs = zip(gold_sentences, docs, strict=True)
    return f_scores((_items(_gold_words(gold)), _items(_predicted_words(doc))) for gold, doc in pairs)
