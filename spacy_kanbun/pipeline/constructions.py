"""`kanbun_constructions`: names the 句法 of a text that has been read."""

from functools import partial

from spacy.tokens import Doc, Span

from ..kundoku.constructions import LABELS, find_constructions, rules
from .extensions import add_extension, token_indices
from .storage import LAYERS, get_characters, hand_on, offsets_of

SPANS_KEY = "constructions"


class ConstructionFinder:
    """Sets `doc.spans["constructions"]`. A span's label is the school's name, and its `id_` the particular form."""

    labels = LABELS

    def __call__(self, doc: Doc) -> Doc:
        characters = get_characters(doc)
        found = find_constructions(characters)
        offsets = offsets_of(characters)
        tokens = token_indices(doc, [offset for c in found for offset in (offsets[c.start], offsets[c.end] - 1)])
        doc.spans[SPANS_KEY] = [
            Span(doc, first, last + 1, rule.label, span_id=rule.form)
            for (_, _, rule), first, last in zip(found, tokens[::2], tokens[1::2], strict=True)
        ]
        hand_on(doc, LAYERS, characters)
        return doc


def _explanation(language: str, span: Span) -> str:
    # Looked up and not stored, so that it survives whatever the span itself survives.
    rule = rules().get((span.label_, span.id_))
    return getattr(rule, language) if rule else ""


for _name, _language in (("explanation", "ja"), ("explanation_en", "en")):
    add_extension(Span, _name, getter=partial(_explanation, _language))
