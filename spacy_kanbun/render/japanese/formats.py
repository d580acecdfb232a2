"""The forms of text in which analysed Japanese is written."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from spacy.tokens import Doc

from ...notations.jsonl import to_line
from .analysis import Meanings
from .conllu import ConlluWriter
from .records import japanese_record

# What each format can hold.
TEXT_FORMATS = {
    "conllu": Meanings(senses=True, translation=True),
    "jsonl": Meanings(senses=True, translation=True),
    "normalized": Meanings(),
    "translation": Meanings(translation=True),
}
_LINE_WRITERS: dict[str, Callable[[Doc, Meanings], str]] = {
    "jsonl": lambda doc, meanings: to_line(japanese_record(doc, meanings)),
    "normalized": lambda doc, _: doc._.normalized + "\n",
    "translation": lambda doc, _: doc._.modern + "\n",
}


def dump_docs(blocks: Iterable[Iterable[Doc]], format: str, meanings: Meanings) -> Iterator[str]:
    """The text piece by piece.

    blocks (Iterable[Iterable[Doc]]): A Doc for each line. All of a block is yielded before the next is asked for.
    meanings (Meanings): Which of them the Docs have been given.
    """
    if format == "conllu":
        return chain.from_iterable(map(ConlluWriter(meanings).write, blocks))
    return (_LINE_WRITERS[format](doc, meanings) for doc in chain.from_iterable(blocks))
