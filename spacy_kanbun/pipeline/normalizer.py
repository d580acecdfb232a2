"""`kanbun_normalizer`: lets any Japanese pipeline read historical text in today's spelling."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import srsly
from spacy.tokens import Doc

from ..historical.rule_files import FORMAT
from ..historical.rules import Rules
from .normalized_text import add_normalized_extensions, store
from .normalizing_tokenizer import ORIGINAL
from .restoration import restore

SAVED_FILE = "rules.json"


class Normalizer:
    """Records which rules fire, and puts the original spelling back if the tokenizer has replaced it."""

    def __init__(self, paths: Sequence[str] = (), classical: bool = False, wrap_tokenizer: bool = True) -> None:
        self.paths, self.classical, self.wraps_tokenizer = list(paths), classical, wrap_tokenizer
        # A saved pipeline's config still names the files, so they are not read before `from_disk` has had its turn.
        self._rules: Rules | None = None
        add_normalized_extensions()

    @property
    def rules(self) -> Rules:
        """The shipped rules and the user's. Assign to it to change them."""
        if self._rules is None:
            self._rules = Rules.load(*self.paths)
        return self._rules

    @rules.setter
    def rules(self, rules: Rules) -> None:
        self._rules = rules

    def __call__(self, doc: Doc) -> Doc:
        text = doc.text
        original = doc.user_data.pop(ORIGINAL, text)
        normalized = self.rules.apply(original, self.classical)
        if original != text:
            if normalized.text != text:
                raise ValueError("The text or the rules changed after tokenizing, so the original cannot be put back.")
            doc = restore(doc, original, normalized.origins)
        store(doc, original, normalized)
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.json_dumps({"format": FORMAT, "paths": self.paths, "files": self.rules.sources}).encode()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take the saved rules. If the `rules` setting names other files now, theirs go first."""
        saved = srsly.json_loads(bytes_data)
        if saved["format"] != FORMAT:
            raise ValueError(f"The saved rules have format {saved['format']}, and this version reads {FORMAT}.")
        added = Rules.load(*(path for path in self.paths if path not in saved["paths"]))
        self._rules = Rules([*added.sources, *saved["files"]])
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / SAVED_FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes((Path(path) / SAVED_FILE).read_bytes())
