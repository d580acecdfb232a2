"""The wrapper that `kanbun_normalizer` puts around a pipeline's tokenizer."""

import inspect
import re
from collections.abc import Container
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..historical.cutting import short_parts
from .restoration import SUB_TOKENS

# The key in `user_data` of a Doc that is, for now, in normalised spelling.
ORIGINAL = "kanbun_original"
# Sudachi takes 49,149 bytes, and 65,535 after its own normalisation, which turns one character into up to 33.
_LONGEST_PIECE = 1900


class NormalizingTokenizer:
    """Tokenizes in pieces, and normalises first if a normaliser is going to put the original back.

    Attributes, such as `to_disk`, are those of the wrapped tokenizer.
    """

    def __init__(self, nlp: Language) -> None:
        vars(self).update(nlp=nlp, wrapped=nlp.tokenizer)

    def __getattr__(self, name: str) -> Any:
        # Unpickling looks for special methods before there is anything to wrap.
        if name.startswith("__") or "wrapped" not in vars(self):
            raise AttributeError(name)
        return getattr(self.wrapped, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.wrapped, name, value)

    def __call__(self, text: str) -> Doc:
        skipped = _disabled_in_this_call(self.nlp)
        running = (component for name, component in self.nlp.pipeline if name not in skipped)
        normalizer = next((component for component in running if getattr(component, "wraps_tokenizer", False)), None)
        normalized = normalizer.rules.apply(text, normalizer.classical).text if normalizer else text
        doc = _join([part for _, piece in short_parts(normalized, _LONGEST_PIECE) for part in self._tokenize(piece)])
        if normalized != text:
            doc.user_data[ORIGINAL] = text
        return doc

    def _tokenize(self, text: str) -> list[Doc]:
        doc = self.wrapped(text)
        if doc.text == text:
            return [doc]
        # MeCab and its like drop white space.
        docs = [
            Doc(doc.vocab, [run], [False]) if run.isspace() else self.wrapped(run)
            for run in re.findall(r"\s+|\S+", text)
        ]
        if "".join(doc.text for doc in docs) != text:
            raise ValueError(f"The tokenizer changes the text {text[:20]!r}…, so its words cannot be placed in it.")
        return docs


def _join(docs: list[Doc]) -> Doc:
    if len(docs) == 1:
        return docs[0]
    splits = [doc.user_data.pop(SUB_TOKENS, None) for doc in docs]
    joined = Doc.from_docs(docs, ensure_whitespace=False)
    if any(splits):
        joined.user_data[SUB_TOKENS] = [
            split for doc, own in zip(docs, splits, strict=True) for split in own or [None] * len(doc)
        ]
    # The first token of every Doc counts as starting a sentence, which a parser would take as given.
    if not any(len(doc) > 1 and doc.has_annotation("SENT_START") for doc in docs):
        starts = joined.to_array("SENT_START")
        starts[1:] = 0
        joined.from_array(["SENT_START"], starts)  # type: ignore[arg-type]
    return joined


def _disabled_in_this_call(nlp: Language) -> Container[str]:
    """The components that `nlp(text, disable=…)` or `nlp.pipe(texts, disable=…)` is skipping.

    spaCy does not tell the tokenizer, and the Doc would keep the normalised text, so they are read off the stack.
    """
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_globals.get("__name__") == Language.__module__:
            names = frame.f_locals
            if names.get("self") is nlp and "disable" in names:
                return names["disable"]
            if frame.f_code.co_name == "_apply_pipes":
                return set(nlp.pipe_names) - {pipe.keywords["name"] for pipe in names["pipes"]}
    return ()
