"""Moving a Doc's annotations from the normalised text to the original."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from spacy.attrs import LEMMA, NORM
from spacy.tokens import Doc, Span, SpanGroup

SUB_TOKENS = "sub_tokens"
_ATTRIBUTES: list[Any] = "NORM LEMMA TAG POS MORPH HEAD DEP SENT_START ENT_IOB ENT_TYPE ENT_KB_ID ENT_ID".split()


def in_place_of(doc: Doc, rebuilt: Doc) -> Doc:
    """Give a Doc that takes another's place what belongs to the whole document."""
    rebuilt.user_data, rebuilt.cats = doc.user_data, doc.cats
    # `nlp.pipe(as_tuples=True)` carries each context here.
    rebuilt._context = doc._context  # type: ignore[attr-defined]
    for hooks in ("user_hooks", "user_token_hooks", "user_span_hooks"):
        getattr(rebuilt, hooks).update(getattr(doc, hooks))
    return rebuilt


def restore(doc: Doc, original: str, origins: Sequence[int]) -> Doc:
    """A Doc over the original text. A token with no character of its own there is merged with the next.

    doc (Doc): The Doc over the normalised text, which is used up.
    origins (Sequence[int]): The original offset for each offset in it.
    """
    if not doc:
        return in_place_of(doc, Doc(doc.vocab, [original], [False]))
    starts = doc.to_array("IDX").tolist()
    bounds = [*(origins[start] for start in starts), len(original)]
    new_index = [0, *accumulate(int(start < end) for start, end in pairwise(bounds))]
    groups = {
        name: (group.attrs, [(s.start, s.end, s.label, s.kb_id, s.id) for s in group])
        for name, group in doc.spans.items()
    }
    if SUB_TOKENS in doc.user_data and len(doc.user_data[SUB_TOKENS]) == len(doc):
        doc.user_data[SUB_TOKENS] = [
            _respell(splits, start, original, origins)
            for splits, start in zip(doc.user_data[SUB_TOKENS], starts, strict=True)
        ]
    doc.user_data = {_moved_key(key, origins): value for key, value in doc.user_data.items()}
    if new_index[-1] < len(doc):
        _merge(doc, new_index)

    stretches = [original[start:end] for start, end in pairwise(bounds) if start < end]
    spaces = [bool(t.whitespace_) and s[1:].endswith(" ") for t, s in zip(doc, stretches, strict=True)]
    words = [stretch[:-1] if space else stretch for stretch, space in zip(stretches, spaces, strict=True)]
    values: Any = doc.to_array(_ATTRIBUTES)
    restored = in_place_of(doc, Doc(doc.vocab, words, spaces).from_array(_ATTRIBUTES, values))
    restored.tensor = doc.tensor
    for name, (attrs, spans) in groups.items():
        moved = [
            Span(restored, new_index[start], new_index[end - 1] + 1, label, kb_id=kb_id, span_id=span_id)
            for start, end, label, kb_id, span_id in spans
            if start < end
        ]
        restored.spans[name] = SpanGroup(restored, name=name, attrs=attrs, spans=moved)
    return restored


def _moved_key(key: Any, origins: Sequence[int]) -> Any:
    """Extension values are keyed by character offsets."""
    if type(key) is tuple and len(key) == 4 and key[0] == "._.":
        return *key[:2], *(offset if offset is None else origins[offset] for offset in key[2:])
    return key


def _respell(splits: Any, start: int, original: str, origins: Sequence[int]) -> Any:
    """Sudachi's shorter units of one token in the original spelling, or None if they cannot be told apart there."""
    respelled = []
    for units in splits or ():
        bounds = [origins[offset] for offset in accumulate((len(unit[0]) for unit in units), initial=start)]
        surfaces = [original[first:last] for first, last in pairwise(bounds)]
        if not all(surfaces):
            return None
        respelled.append(
            [
                unit._replace(surface=surface) if hasattr(unit, "_replace") else [surface, *unit[1:]]
                for unit, surface in zip(units, surfaces, strict=True)
            ]
        )
    return respelled or None


def _merge(doc: Doc, new_index: list[int]) -> None:
    """Merge the tokens that have the same new index."""
    firsts = [i for i in range(len(doc)) if not i or new_index[i] != new_index[i - 1]]
    spans = [doc[start:end] for start, end in pairwise([*firsts, len(doc)])]
    data, doc.user_data = doc.user_data, {}
    _renumber_ginza(data, spans, new_index)
    with doc.retokenize() as retokenizer:
        for span in spans:
            if len(span) > 1:
                lemma = span[-1].lemma_ and span[:-1].text + span[-1].lemma_
                retokenizer.merge(span, {NORM: "".join(token.norm_ for token in span), LEMMA: lemma})
    doc.user_data = data


def _renumber_ginza(data: dict[Any, Any], spans: list[Span], new_index: list[int]) -> None:
    """GiNZA keeps token indices, and lists with an item a token, under keys of its own."""
    if SUB_TOKENS in data:
        data[SUB_TOKENS] = [data[SUB_TOKENS][span.start] if len(span) == 1 else None for span in spans]
    if "bunsetu_heads" not in data:
        return
    data["bunsetu_heads"] = tuple(dict.fromkeys(new_index[i] for i in data["bunsetu_heads"]))
    data["bunsetu_bi_labels"] = [data["bunsetu_bi_labels"][span.start] for span in spans]
    data["bunsetu_position_types"] = [data["bunsetu_position_types"][span.root.i] for span in spans]
    heads = [data["clause_heads"][span.root.i] for span in spans]
    data["clause_heads"] = [new_index[head] if head >= 0 else head for head in heads]
    data["clauses"] = {}
    for index, head in enumerate(data["clause_heads"]):
        if head >= 0:
            data["clauses"].setdefault(head, []).append(index)
