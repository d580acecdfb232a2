"""語釈 and 現代語訳 for the page, which asks for them apart from corrections so that those never wait."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Token

from ...api import shipped_pipeline
from ..japanese.analysis import BOTH, Text, analyse, is_word
from ..japanese.glosses import gloss, is_content_word
from ..prose import Word
from .view import prose_html

_LABEL = "〔機械訳〕"


def meaning_views(passages: Sequence[Sequence[Word]], work: str | None) -> list[dict[str, Any]]:
    """
    passages (Sequence[Sequence[Word]]): The Japanese of each, with the characters of the page that it comes from.
    """
    texts = [Text("".join(word.text for word in words), work) for words in passages]
    sources = [[word.source for word in words for _ in word.text] for words in passages]
    return list(map(_meaning_view, analyse(shipped_pipeline(), texts, BOTH), sources))


def _meaning_view(doc: Doc, sources: list[int]) -> dict[str, Any]:
    translation = " ".join(doc._.modern.split())
    return {
        "translation": translation,
        "untranslated": doc[:]._.untranslated,
        "html": prose_html("translation", [Word(_LABEL + translation)]) if translation else "",
        "words": [_word_view(token, sources) for token in filter(is_word, doc)],
    }


def _word_view(token: Token, sources: list[int]) -> dict[str, Any]:
    own = sources[token.idx : token.idx + len(token)]
    return {"start": min(own), "end": max(own) + 1, "is_content": is_content_word(token), **gloss(token)._asdict()}
