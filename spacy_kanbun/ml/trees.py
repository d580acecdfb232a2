"""Decoding dependency trees over characters."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .alphabet import Ints
from .network import Network
from .viterbi import Floats

# Attaches the later characters of a word to its first.
CONTINUATION = "goeswith"
ROOT = "root"


class Tree(NamedTuple):
    """The root is its own head."""

    pos: list[str]
    heads: list[int]
    deps: list[str]


def predict_trees(network: Network, clauses: Sequence[str]) -> list[Tree]:
    tags = network.inventory.tags

    def decode(_: list[str], outputs: list[Floats], lengths: Ints) -> list[Tree]:
        pos, arcs, deps = outputs
        if ROOT in tags["deps"]:
            deps[..., tags["deps"].index(ROOT)] = -np.inf
        trees = []
        for row, length in enumerate(lengths.tolist()):
            heads = best_tree(arcs[row, :length, :length])
            labels = [
                ROOT if heads[i] == i else tags["deps"][dep] for i, dep in enumerate(deps[row, :length].argmax(-1))
            ]
            trees.append(Tree([tags["pos"][tag] for tag in pos[row, :length].argmax(-1)], heads, labels))
        return trees

    return network.start_head("syntax", clauses, decode)()


def best_tree(scores: Floats) -> list[int]:
    """Each word's head, from word × head scores whose diagonal scores being the root."""
    heads = scores.argmax(1)
    ancestors = heads
    for _ in range(len(heads).bit_length()):
        ancestors = ancestors[ancestors]
    if (ancestors == ancestors[0]).all() and heads[ancestors[0]] == ancestors[0]:
        return heads.tolist()
    return _best_projective_tree(scores)


def _best_projective_tree(scores: Floats) -> list[int]:
    """Eisner's algorithm. Both tables are indexed by head, then by the far end of the span."""
    size = len(scores)
    complete, linked = np.zeros((2, size, size))
    complete_at, linked_at = np.zeros((2, size, size), int)
    for width in range(1, size):
        for left in range(size - width):
            right = left + width
            halves = complete[left, left:right] + complete[right, left + 1 : right + 1]
            for head, end, inner in ((left, right, slice(left + 1, right + 1)), (right, left, slice(left, right))):
                linked[head, end], linked_at[head, end] = halves.max() + scores[end, head], left + halves.argmax()
                options = linked[head, inner] + complete[inner, end]
                complete[head, end], complete_at[head, end] = options.max(), inner.start + options.argmax()
    root = int((complete[:, 0] + complete[:, -1] + scores.diagonal()).argmax())
    heads = [root] * size
    spans = [(root, 0), (root, size - 1)]
    while spans:
        head, end = spans.pop()
        if head != end:
            word = complete_at[head, end]
            heads[word] = int(head)
            split = linked_at[head, word]
            spans += [(word, end), (min(head, word), split), (max(head, word), split + 1)]
    return heads
