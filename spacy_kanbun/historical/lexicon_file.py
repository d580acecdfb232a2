"""The file in which a user's copy of the full 分類語彙表 is kept, outside any pipeline."""

import json
import os
from functools import lru_cache
from pathlib import Path

from .senses import Lexicon

FOLDER_VARIABLE = "JA_KANBUN_HOME"
_FORMAT, _VERSION = "ja-kanbun lexicon", 1
_REMEDY = "Make it again with `python -m spacy kanbun add-lexicon`, or set `lexicon` to false."


def default_path() -> Path:
    """Where `spacy kanbun add-lexicon` puts the lexicon, and where `kanbun_senses` looks for it."""
    from platformdirs import user_data_dir

    return Path(os.environ.get(FOLDER_VARIABLE) or user_data_dir("ja-kanbun", appauthor=False), "lexicon.json")


def to_bytes(lexicon: Lexicon, licence: str) -> bytes:
    data = {"format": _FORMAT, "version": _VERSION, "licence": licence, **lexicon._asdict()}
    return json.dumps(data, ensure_ascii=False).encode()


def load(source: bool | str) -> Lexicon:
    """
    source (bool | str): A file; True for the added lexicon, if there is one; False for none.
    RAISES (ValueError): If the file is no lexicon, or a named one is missing.
    """
    if source is False or (source is True and not default_path().exists()):
        return Lexicon()
    path = default_path() if source is True else Path(source).expanduser()
    if not path.is_file():
        raise ValueError(f"There is no lexicon file {path}. {_REMEDY}")
    return _read(path.resolve(), path.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _read(path: Path, _modified: int) -> Lexicon:
    try:
        data = json.loads(path.read_bytes())
    except ValueError:
        data = None
    match data:
        case {"format": kind, "version": int(version)} if kind == _FORMAT and version > _VERSION:
            raise ValueError(f"{path} has format version {version}, which needs a newer ja-kanbun. {_REMEDY}")
        case {"format": kind, "codes": dict(codes), "names": dict(names)} if kind == _FORMAT:
            return Lexicon(codes, names)
    raise ValueError(f"{path} is damaged, or is not a lexicon. {_REMEDY}")
