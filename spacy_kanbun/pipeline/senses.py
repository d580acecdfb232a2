"""`kanbun_senses`: a 分類語彙表 code and its name for every content word."""

from collections.abc import Sequence
from functools import partial

from spacy.language import Language
from spacy.tokens import Doc, Token

from ..historical import lexicon_file
from ..historical.senses import Granularity, SenseInventory, coarsened
from ..ml.japanese.senses import SenseChooser, SenseTagger
from .base import map_flat
from .extensions import add_extension
from .japanese_words import placed_words, require_analysis, work_of
from .storage import record_at, set_records
from .trained import TrainedPipe

SENSES = "kanbun_senses"
# What is stored for a token, in this order, and what a function word has instead.
_FIELDS = {"wlsp": "", "wlsp_label": "", "wlsp_is_guess": False}
_NO_SENSE = tuple(_FIELDS.values())

Records = list[tuple[int, tuple[str, str, bool]]]


class SensePipe(TrainedPipe[SenseTagger, Records]):
    """
    granularity (str): "fine" for codes such as 1.1641, "middle" for 1.16.
    least_examples (int): A word with fewer labels than this in training gets its most frequent sense.
    lexicon (bool | str): Use the one that `spacy kanbun add-lexicon` added, or this file. It is never saved.
    """

    kind, shipped_folder = SenseTagger, "senses"

    def __init__(
        self,
        nlp: Language,
        name: str,
        weights: str | None,
        granularity: Granularity,
        least_examples: int,
        lexicon: bool | str,
    ) -> None:
        super().__init__(nlp, name, weights)
        self.granularity = granularity
        self.least_examples = least_examples
        self.lexicon = lexicon
        self._chooser: SenseChooser | None = None

    @property
    def chooser(self) -> SenseChooser:
        tagger, chooser = self.trained, self._chooser
        if not (chooser and chooser.tagger is tagger and chooser.least_examples == self.least_examples):
            inventory = SenseInventory(tagger.tables["counts"], lexicon_file.load(self.lexicon))
            chooser = self._chooser = SenseChooser(tagger, inventory, self.least_examples)
        return chooser

    def predict(self, docs: Sequence[Doc]) -> list[Records]:
        for doc in docs:
            require_analysis(doc, self.name)
        chooser = self.chooser
        sentences = list(map(placed_words, docs))
        works = map(work_of, docs)
        requests = [[(placed.words, work) for placed in found] for work, found in zip(works, sentences, strict=True)]
        senses = map_flat(chooser, requests)
        records = {}
        for sense in {sense for of_doc in senses for of_sentence in of_doc for sense in of_sentence if sense.code}:
            code = coarsened(sense.code, self.granularity)
            records[sense] = code, chooser.inventory.name(code), sense.is_guess
        return [
            [
                (at, records[sense])
                for placed, of_sentence in zip(found, of_doc, strict=True)
                for at, sense in zip(placed.offsets, of_sentence, strict=True)
                if sense.code
            ]
            for found, of_doc in zip(sentences, senses, strict=True)
        ]

    def set_annotation(self, doc: Doc, annotation: Records) -> None:
        set_records(doc, SENSES, annotation)


def _get(place: int, token: Token) -> str | bool:
    return record_at(token.doc, SENSES, token.idx, _NO_SENSE)[place]


for _place, _name in enumerate(_FIELDS):
    add_extension(Token, _name, getter=partial(_get, _place))
