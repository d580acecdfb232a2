"""A CoNLL-U treebank, with its words split into characters."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import conllu
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...kundoku.decoding import lines_of
from ...kundoku.forms import fold_text
from ...ml.samples import Sample
from ...ml.trees import CONTINUATION, ROOT, Tree


def read_trees(path: Path) -> Iterator[tuple[str, Tree]]:
    """Each sentence's text and tree. A word's first character stands for it."""
    for sentence in conllu.parse("\n".join(lines_of(path)), fields=conllu.parser.DEFAULT_FIELDS[:8]):
        words = [word for word in sentence if isinstance(word["id"], int)]
        starts = list(accumulate((len(word["form"]) for word in words), initial=0))
        tree = Tree([], [], [])
        for word, start in zip(words, starts, strict=False):
            rest = len(word["form"]) - 1
            tree.pos.extend([word["upos"]] * (1 + rest))
            tree.heads.extend([starts[word["head"] - 1] if word["head"] else start] + [start] * rest)
            tree.deps.extend([word["deprel"] if word["head"] else ROOT] + [CONTINUATION] * rest)
        yield "".join(word["form"] for word in words), tree


def tree_sample(text: str, tree: Tree) -> Sample:
    return {"text": fold_text(text), "pos": tree.pos, "heads": tree.heads, "deps": tree.deps}


def tree_doc(vocab: Vocab, text: str, tree: Tree) -> Doc:
    return Doc(vocab, words=list(text), spaces=[False] * len(text), pos=tree.pos, heads=tree.heads, deps=tree.deps)
