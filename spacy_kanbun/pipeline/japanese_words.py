"""Between the tokens of an analysed Japanese Doc and plain `Word`s."""

from functools import lru_cache

from spacy.tokens import Doc, Span, Token

from ..historical.words import SPACE, Tag, Word
from .storage import record_at

# Keyed like a token extension, and only where the analyser read something other than the token's text.
READ_AS = "kanbun_read_as"


def features(tag: Tag) -> str:
    """A tag's conjugation as `token.morph` has it, in the form that spaCy's own Japanese pipelines use."""
    inflection = [f"Inflection={tag.conjugation};{tag.form}"] if tag.conjugation else []
    return "|".join(inflection + ["Polarity=Neg"] * tag.is_negative)


@lru_cache(maxsize=8192)
def _tag(pos: str, morph: str) -> Tag:
    inflection = morph.partition("Inflection=")[2].partition("|")[0]
    return Tag(pos, *inflection.split(";", 1))


def require_analysis(doc: Doc, name: str) -> None:
    if doc.text.strip() and not doc.has_annotation("TAG"):
        raise ValueError(f"{name} needs words with UniDic tags. Put kanbun_analyser before it.")


def sentence_words(doc: Doc) -> list[tuple[Span, list[Token], list[Word]]]:
    """Each sentence, its tokens other than whitespace, and those as words."""
    strings = doc.vocab.strings
    columns = doc.to_array(["ORTH", "TAG", "MORPH", "NORM", "IDX"]).tolist()  # type: ignore[arg-type]
    found = []
    for sentence in doc.sents if doc.has_annotation("SENT_START") else [doc[:]]:
        tokens, words = [], []
        for token, (orth, pos, morph, norm, at) in zip(sentence, columns[sentence.start : sentence.end], strict=True):
            if strings[pos] not in (SPACE.pos, ""):
                text = record_at(doc, READ_AS, at) or strings[orth]
                tokens.append(token)
                words.append(Word(text, _tag(strings[pos], strings[morph]), strings[norm]))
        found.append((sentence, tokens, words))
    return found
