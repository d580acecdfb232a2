"""`kanbun_syntax`: UD parts of speech and dependencies, after the Kyoto treebank."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc

from ..kundoku.segments import PUNCTUATION_KEYS
from ..ml.trees import ROOT, Tree, predict_trees
from .base import KanbunPipe, map_flat
from .extensions import token_indices
from .sentences import Sentences, sentences_of
from .storage import KUTOTEN


class Clause(NamedTuple):
    """The treebank's sentences are clauses, so the text is parsed between its punctuation marks."""

    keys: str
    offsets: list[int]


class Parser(KanbunPipe[list[tuple[Clause, Tree]]]):
    def predict(self, docs: Sequence[Doc]) -> list[list[tuple[Clause, Tree]]]:
        clauses = [list(_clauses(sentences_of(doc, (KUTOTEN,)))) for doc in docs]
        trees = map_flat(lambda found: predict_trees(self.network, [clause.keys for clause in found]), clauses)
        return [list(zip(found, parsed, strict=True)) for found, parsed in zip(clauses, trees, strict=True)]

    def set_annotation(self, doc: Doc, annotation: list[tuple[Clause, Tree]]) -> None:
        if not len(doc):
            return
        parsed = _token_arcs(doc, annotation)
        rows = []
        for sentence in list(doc.sents) if doc.has_annotation("SENT_START") else [doc[:]]:
            inside = range(sentence.start, sentence.end)
            loose = [i for i in inside if i in parsed and (parsed[i][1] == i or parsed[i][1] not in inside)]
            root = clause_root = loose[0] if loose else sentence.start
            for token in sentence:
                other = ("SPACE", "dep") if token.is_space else ("PUNCT", "punct") if token.is_punct else ("X", "dep")
                pos, head, dep = parsed.get(token.i, (other[0], clause_root, other[1]))
                if token.i == root:
                    head, dep = root, "ROOT"
                elif token.i in parsed and (head == token.i or head not in inside):
                    head, dep, clause_root = root, "parataxis", token.i
                rows.append((IDS[pos], (head - token.i) % 2**64, doc.vocab.strings.add(dep)))
        doc.from_array(["POS", "HEAD", "DEP"], np.array(rows, np.uint64))  # type: ignore[arg-type]


def _clauses(text: Sentences) -> Iterator[Clause]:
    for keys, indices in text.segments:
        start = 0
        for position, key in enumerate(keys + PUNCTUATION_KEYS[0]):
            if key in PUNCTUATION_KEYS:
                if position > start:
                    yield Clause(keys[start:position], [text.offsets[index] for index in indices[start:position]])
                start = position + 1


def _token_arcs(doc: Doc, annotation: Sequence[tuple[Clause, Tree]]) -> dict[int, tuple[str, int, str]]:
    """Each parsed token's tag, head and relation. A token of several characters takes those of its highest."""
    tokens = iter(token_indices(doc, [offset for clause, _ in annotation for offset in clause.offsets]))
    arcs: dict[int, tuple[str, int, str]] = {}
    for clause, tree in annotation:
        owners = [next(tokens) for _ in clause.offsets]
        level = [tree.deps.index(ROOT)]
        while level:
            for word in level:
                arcs.setdefault(owners[word], (tree.pos[word], owners[tree.heads[word]], tree.deps[word]))
            level = [word for word, head in enumerate(tree.heads) if head in level and head != word]
    return arcs
