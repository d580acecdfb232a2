"""The user dictionary: names, compounds and house readings that apply to every text."""

from .entries import DictionaryError, Entry, make_entry
from .files import parse_entries, read_entries
from .lookup import Dictionary

__all__ = ["Dictionary", "DictionaryError", "Entry", "make_entry", "parse_entries", "read_entries"]
