"""`kanbun_dictionary`: pins the user's names, compounds and house readings before anything is predicted."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import srsly
from spacy.tokens import Doc

from ..kundoku.dictionary import Dictionary, make_entry, read_entries
from ..kundoku.dictionary.files import FORMAT_VERSION, check_format
from .storage import DICTIONARY, GIVEN, get_characters, offsets_of, set_records

SAVED_FILE = "dictionary.json"


class UserDictionary:
    """Entries apply to every text, except where the user has given something else in that text."""

    def __init__(self, path: str | None = None) -> None:
        self.path = path
        self._dictionary = Dictionary()
        # A saved pipeline's config still names the file, so it is not read before `from_disk` has had its turn.
        self._is_path_read = path is None

    @property
    def dictionary(self) -> Dictionary:
        """RAISES (DictionaryError): If the file of the `path` setting cannot be used."""
        if self.path is not None and not self._is_path_read:
            self._dictionary.update(read_entries(self.path))
            self._is_path_read = True
        return self._dictionary

    def add(self, phrase: str, reading: str = "") -> None:
        """Add an entry, in place of any for the same phrase.

        reading (str): Furigana, a 書き下し文, or nothing for a word that is only to be kept together.
        RAISES (DictionaryError): If the two do not make an entry.
        """
        self.dictionary.update([make_entry(phrase, reading)])

    def load(self, path: str | os.PathLike[str]) -> None:
        """Add the entries of a file.

        RAISES (DictionaryError): If it cannot be read or has bad lines. Nothing is added then.
        """
        self.dictionary.update(read_entries(path))

    def __call__(self, doc: Doc) -> Doc:
        if dictionary := self.dictionary:
            characters = get_characters(doc, (GIVEN,))
            offsets = offsets_of(characters)
            set_records(doc, DICTIONARY, ((offsets[i], pins) for i, pins in dictionary.pins(characters).items()))
        elif doc.user_data:
            set_records(doc, DICTIONARY, ())
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        entries = [[entry.phrase, entry.reading] for entry in self.dictionary]
        return srsly.json_dumps({"format": FORMAT_VERSION, "path": self.path, "entries": entries}).encode()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take the saved entries. The file of the `path` setting is added to them, unless they came from it."""
        saved = srsly.json_loads(bytes_data)
        check_format(str(saved["format"]), "The saved dictionary")
        self._dictionary = Dictionary(make_entry(phrase, reading) for phrase, reading in saved["entries"])
        self._is_path_read = self.path == saved["path"]
        # Reading a new file now reports its faults when the pipeline is loaded.
        _ = self.dictionary
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / SAVED_FILE).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes((Path(path) / SAVED_FILE).read_bytes())
