"""An analysed Japanese Doc as JSON values."""

import json
from typing import Any

from spacy.tokens import Doc, Token

from ...notations.jsonl import JAPANESE, require_text_record
from ...pipeline.handover import KANBUN_WORK
from .analysis import BOTH, Meanings, Text, inflection

_TOKEN = dict.fromkeys(("text", "normalized", "lemma", "lexeme", "pos", "tag", "conjugation", "form", "dep"), str)
_SENSE = {"wlsp": str, "wlsp_label": str, "wlsp_is_guess": bool}
_TRANSLATION = {"modern": str, "untranslated": str}


def japanese_record(doc: Doc, meanings: Meanings, *, from_kanbun: bool = False) -> dict[str, Any]:
    """A token's `start` counts code points; every other number is the index of a token.

    meanings (Meanings): Which of them the Doc has been given.
    from_kanbun (bool): The Doc is from `to_japanese`, so its tokens know their kanbun tokens.
    """
    record = {"kind": JAPANESE, "text": doc.text, "work": doc._.work, "normalized": doc._.normalized}
    if meanings.translation:
        record["modern"] = doc._.modern
    record["sentences"] = [
        {"start": sentence.start, "end": sentence.end}
        | {name: sentence._.get(name) for name in _TRANSLATION if meanings.translation}
        for sentence in doc.sents
    ]
    record["tokens"] = [_token_record(token, meanings, from_kanbun) for token in doc]
    return record


def _token_record(token: Token, meanings: Meanings, from_kanbun: bool) -> dict[str, Any]:
    extensions = token._
    values = (token.text, extensions.normalized, token.lemma_, token.norm_, token.pos_, token.tag_)
    record = {"start": token.idx, **dict(zip(_TOKEN, (*values, *inflection(token), token.dep_), strict=True))}
    record["head"] = token.head.i
    if meanings.senses:
        record |= {name: extensions.get(name) for name in _SENSE}
    if from_kanbun:
        record["kanbun_indices"] = extensions.kanbun_indices
    return record


def japanese_columns(meanings: Meanings, *, from_kanbun: bool = False) -> dict[str, Any]:
    """The type of each field of `japanese_record`: a Python type, a list of one, or a dict of them."""
    token = {"start": int, **_TOKEN, "head": int, **(_SENSE if meanings.senses else {})}
    return {
        **dict.fromkeys(["kind", "text", "work", "normalized", *["modern"] * meanings.translation], str),
        "sentences": [{"start": int, "end": int, **(_TRANSLATION if meanings.translation else {})}],
        "tokens": [token | ({"kanbun_indices": [int]} if from_kanbun else {})],
    }


def translation_fields(doc: Doc) -> dict[str, Any]:
    """What a record of kanbun gains from the Doc of its 書き下し文, once that has senses and a translation."""
    record = japanese_record(doc, BOTH, from_kanbun=True)
    return {"modern": record["modern"], "japanese": record}


def translation_columns() -> dict[str, Any]:
    return {"modern": str, "japanese": japanese_columns(BOTH, from_kanbun=True)}


def read_record(row: str, number: int) -> Text:
    """The Japanese in a line of JSONL: its text, or the 書き下し文 of a record of kanbun.

    number (int): The line's number, for errors.
    """
    try:
        record = json.loads(row)
        require_text_record(record)
        work = KANBUN_WORK if "kakikudashi" in record else record.get("work")
        text = record.get("kakikudashi", record["text"])
        if not isinstance(text, str) or not isinstance(work, str | None):
            raise ValueError('its "kakikudashi" or "work" is not text')
        f"{text}{work}".encode()
    except (ValueError, RecursionError) as error:
        raise ValueError(f"Line {number} cannot be read as JSONL: {error}.") from None
    return Text(text, work)
