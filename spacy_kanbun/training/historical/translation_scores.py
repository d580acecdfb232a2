"""Scoring translations: BLEU, and how often one invents, repeats, leaves out, or flips."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import sacrebleu
from spacy.language import Language
from spacy.tokens import Doc

from ...historical import unidic
from ...historical.rewording import is_name, is_negative
from ...historical.words import Word
from ...kundoku.forms import is_kanji
from ...pipeline.japanese_words import sentence_words
from ..metrics import bleu
from .parallel import Pair

_REPEATED = re.compile(r"(.{4,20})\1")
_NEGATIVE_IN_MODERN = frozenset({"ない", "無い", "ず", "まい", "ぬ", "無し"})


class Output(NamedTuple):
    words: list[Word]
    modern: str
    is_refused: bool


def translate(nlp: Language, pairs: Sequence[Pair], *, with_work: bool = True) -> list[Output]:
    docs = [nlp.make_doc(pair.classical) for pair in pairs]
    for doc, pair in zip(docs, pairs, strict=True):
        doc._.work = pair.work if with_work else None
    return [_output(doc) for doc in nlp.pipe(docs)]


def _output(doc: Doc) -> Output:
    words = [word for _, _, found in sentence_words(doc) for word in found]
    return Output(words, doc._.modern, bool(doc[:]._.untranslated))


def character_bleu(outputs: Sequence[str], pairs: Sequence[Pair]) -> float:
    return bleu(outputs, [pair.modern for pair in pairs])


def _split(text: str) -> list[Word]:
    return unidic.split("".join(text.split()))


def word_bleu(outputs: Sequence[str], pairs: Sequence[Pair]) -> float:
    """Over UniDic's short units."""
    spaced, references = (
        [" ".join(w.text for w in _split(text)) for text in texts] for texts in (outputs, [p.modern for p in pairs])
    )
    return sacrebleu.corpus_bleu(spaced, [references], tokenize="none", force=True).score / 100


def similarity(outputs: Sequence[str], pairs: Sequence[Pair], encoder: str) -> float:
    """The mean cosine between the mean-pooled embeddings of each output and its reference."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder).eval()
    cosines = []
    with torch.no_grad():
        for output, pair in zip(outputs, pairs, strict=True):
            inputs = tokenizer([output, pair.modern], padding=True, truncation=True, return_tensors="pt")
            summed = (model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1)
            cosines.append(float(torch.cosine_similarity(summed[0], summed[1], dim=0)))
    return sum(cosines) / len(cosines)


def faults(words: Sequence[Word], modern: str, reference: str) -> dict[str, bool]:
    """Signs of each kind of fault. A difference that the reference shares is none."""
    source = "".join(word.text + word.lexeme for word in words)
    output, wanted = _split(modern), _split(reference)
    has_negation, should_have = (any(w.lexeme in _NEGATIVE_IN_MODERN for w in side) for side in (output, wanted))
    nouns = [word.text for word in words if word.tag.word_class == "名詞" and all(map(is_kanji, word.text))]
    return {
        "invents a name or a number": any(
            (is_name(word) or word.tag.pos == "名詞-数詞") and not set(word.text) & set(source + reference)
            for word in output
        ),
        "repeats itself": bool(_REPEATED.search(modern))
        and not _REPEATED.search(reference + "".join(w.text for w in words)),
        "leaves out a noun": any(noun in reference and not set(noun) & set(modern) for noun in nouns),
        "loses a name": any(is_name(w) and w.text in reference and w.text not in modern for w in words),
        "flips a negation": has_negation != should_have == any(map(is_negative, words)),
    }


def fault_rates(outputs: Sequence[Output], pairs: Sequence[Pair]) -> dict[str, float]:
    """The share of sentences that are refused, and of the others with each kind of fault."""
    found = [faults(o.words, o.modern, pair.modern) for o, pair in zip(outputs, pairs, strict=True) if not o.is_refused]
    rates = {name: sum(row[name] for row in found) / len(found) for name in (found[0] if found else ())}
    return rates | {"says that it cannot": 1 - len(found) / len(outputs)}
