"""A tokenizer that makes a token of each character."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from ..kundoku.kunten import split_characters


class CharacterTokenizer(DummyTokenizer):
    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        words = split_characters(text)
        return Doc(self.vocab, words=words, spaces=[False] * len(words))


@registry.tokenizers("spacy-kanbun.CharacterTokenizer.v1")
def make_character_tokenizer() -> Callable[[Language], Any]:
    return lambda nlp: CharacterTokenizer(nlp.vocab)
