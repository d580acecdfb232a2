"""Making a lexicon from NINJAL's 分類語彙表, as it is published or as tables of lexemes."""

import csv
import gzip
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
from weasel.util import download_file

from ..extras import require_extra
from ..kundoku.decoding import lines_of
from ..kundoku.kana import to_hiragana
from . import unidic
from .senses import Lexicon, coarsened
from .words import FUNCTION_CLASSES

DATABASE, MODERN_IDS, HISTORICAL_IDS = "bunruidb.txt", "BunruiNo_LemmaID.txt", "BunruiNo_LemmaID_historical.txt"
SOURCE = "https://raw.githubusercontent.com/masayu-a"
FOLDERS = {
    DATABASE: "WLSP/e809cf8203f8ab2ab2adef60d2fd0b2f643ac524",
    MODERN_IDS: "WLSP2UniDic/fdbf22e4368de67d10759b4f261150ff01a69a6e",
    HISTORICAL_IDS: "WLSP2UniDic_historical/09f1522a894fcdb7f0fa82b78c7a526bc4a6c07e",
}
LICENCE = """\
The lexicon is for non-commercial use only, and is not covered by ja-kanbun's licence. Credit its makers:
  国立国語研究所 (2004)『分類語彙表増補改訂版データベース』: CC BY-NC-SA 3.0
  国立国語研究所 (2020)『分類語彙表番号－UniDic語彙素番号対応表』, by 近藤明日子 and 田中牧郎: CC BY-NC-SA 3.0
  国立国語研究所 (2020)『古典対照分類語彙表分類番号－UniDic語彙素番号対応表』: CC BY-NC 4.0,
    after 宮島達夫・鈴木泰・石井久雄・安部清哉 (2014)『日本古典対照分類語彙表』"""

_DEEPEST = 4
_CODE = re.compile(r"[1-4]\.\d{4}")
_DATABASE_COLUMNS = 15
# A divider, a pattern of a phrase, two headwords in one, or a character that Shift_JIS lacks.
_NO_HEADWORD = re.compile(r"^$|[＊…／・〓\s]")
# The word classes that each first digit of a code is for.
_CLASSES = {
    "1": ("名詞", "代名詞", "接頭辞", "接尾辞"),
    "2": ("動詞", "接尾辞"),
    "3": ("形容詞", "形状詞", "副詞", "連体詞", "名詞", "接頭辞", "接尾辞"),
    "4": ("接続詞", "感動詞", "副詞"),
}

# A lexeme and one of its codes.
Link = tuple[str, str]


def download(report: Callable[[str], None]) -> Lexicon:
    """report (Callable[[str], None]): Told of each download."""
    require_extra("historical")
    with TemporaryDirectory() as scratch:
        for name, folder in FOLDERS.items():
            url = f"{SOURCE}/{folder}/{name}"
            report(f"Downloading {url}")
            try:
                download_file(url, Path(scratch, name))
            except httpx2.HTTPError as error:
                reason = str(error).partition("\n")[0] or type(error).__name__
                raise ValueError(f"{name} could not be downloaded ({reason}). Give a folder that holds it.") from None
        return read_folder(Path(scratch))


def read_folder(folder: Path) -> Lexicon:
    """Tables of lexemes are used if there are any, since they need no matching of headwords."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder.")
    if tables := _find(folder, "lexicon-*.tsv.gz", "lexicon-*.tsv"):
        lexicon = _from_tables([path for path in tables if path.parent == tables[0].parent])
    elif databases := _find(folder, DATABASE):
        lexicon = _from_database(databases[0], _find(folder, MODERN_IDS), _find(folder, HISTORICAL_IDS))
    else:
        raise ValueError(f"Neither {DATABASE} nor lexicon-*.tsv.gz is in {folder}, or up to {_DEEPEST} folders down.")
    if not lexicon.codes:
        raise ValueError(f"The lexicon in {folder} has no words.")
    return lexicon


def _find(folder: Path, *patterns: str) -> list[Path]:
    """The matches that lie least deep."""
    levels = (
        sorted(path for pattern in patterns for path in folder.glob("*/" * depth + pattern))
        for depth in range(_DEEPEST + 1)
    )
    return next(filter(None, levels), [])


def _lexicon(links: Iterable[Link], categories: Iterable[tuple[str, str, str]]) -> Lexicon:
    """A word's codes keep their order, but those that several entries give come first.

    categories (Iterable[tuple[str, str, str]]): A code, the name of its middle class, and its own name.
    """
    names: dict[str, str] = {}
    for code, middle, fine in categories:
        names |= {code: fine, coarsened(code, "middle"): middle}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for lexeme, code in links:
        if _CODE.fullmatch(code) and coarsened(code, "middle") in names:
            counts[lexeme][code] += 1
    return Lexicon({lexeme: [code for code, _ in found.most_common()] for lexeme, found in counts.items()}, names)


def _columns(path: Path, *names: str) -> Iterator[list[str]]:
    """Some columns of a tab-separated table with a header."""
    try:
        rows = [line.split("\t") for line in lines_of(path) if line.strip()]
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise ValueError(f"{path} is damaged.") from None
    if not rows or not set(names) <= set(rows[0]):
        raise ValueError(f"{path} needs a header with the columns {', '.join(names)}.")
    places = [rows[0].index(name) for name in names]
    for number, row in enumerate(rows[1:], 2):
        if len(row) <= max(places):
            raise ValueError(f"{path}, row {number}: columns are missing.")
        yield [row[place] for place in places]


def _from_tables(tables: list[Path]) -> Lexicon:
    if not (categories := tables[0].with_name("categories.tsv")).is_file():
        raise ValueError(f"{categories} is missing. It gives the codes their names.")
    links = (
        (unidic.plain_lexeme(lemma), code)
        for table in tables
        for lemma, pos, codes in _columns(table, "lemma", "pos", "codes")
        if lemma and not {tag.partition("-")[0] for tag in pos.split(";")} <= FUNCTION_CLASSES
        for code in codes.split(";")
    )
    names = _columns(categories, "code", "section", "article")
    return _lexicon(links, ((code, middle, fine) for code, middle, fine in names))


def _from_database(database: Path, modern_ids: list[Path], historical_ids: list[Path]) -> Lexicon:
    categories = set()
    at_place: dict[str, list[Link]] = defaultdict(list)
    for number, row in enumerate(csv.reader(lines_of(database), quoting=csv.QUOTE_NONE), 1):
        if not "".join(row).strip("\x1a "):
            continue
        if len(row) < _DATABASE_COLUMNS - 1 or not _CODE.fullmatch(row[7]):
            raise ValueError(f"{database}, line {number}: a record has {_DATABASE_COLUMNS} fields, the eighth a code.")
        middle, fine, code, *place, _, headword, reading = row[5:14]
        categories.add((code, middle, fine))
        if not _NO_HEADWORD.search(headword := headword.strip("－−-")):
            # The records that follow one of kind B spell it out in kanji.
            lexemes = _lexemes(headword, reading, code, guess=row[2] != "B")
            at_place["-".join([code, *place])] += [(lexeme, code) for lexeme in lexemes]
    historical = _historical(at_place, modern_ids[0], historical_ids[0]) if modern_ids and historical_ids else ()
    modern = (link for links in at_place.values() for link in dict.fromkeys(links))
    return _lexicon([*historical, *modern], sorted(categories))


def _lexemes(headword: str, reading: str, code: str, guess: bool) -> list[str]:
    """The lexeme of a headword, which is the headword itself if UniDic lacks it.

    guess (bool): Where several lexemes fit, as 会う and 合う fit あう, take the likeliest rather than none.
    """
    fitting = [
        entry
        for entry in unidic.entries(headword)
        if entry.tag.word_class in _CLASSES[code[0]] and entry.tag.form.startswith("終止形") == bool(entry.tag.form)
    ]
    fitting = [entry for entry in fitting if to_hiragana(entry.kana) == reading] or fitting
    fitting = [entry for entry in fitting if "固有名詞" not in entry.tag.pos] or fitting
    lexemes = list(dict.fromkeys(entry.lexeme for entry in fitting))
    if not lexemes or headword in lexemes:
        return [headword]
    if len(lexemes) == 1:
        return lexemes
    likeliest = unidic.lexeme_of(headword, fitting[0].tag.word_class)
    return [likeliest if likeliest in lexemes else lexemes[0]] if guess else []


def _historical(at_place: dict[str, list[Link]], modern_ids: Path, historical_ids: Path) -> Iterator[Link]:
    """The classical senses are listed by UniDic's numbers alone. The modern list ties those to headwords."""
    lexemes: dict[str, Counter[str]] = defaultdict(Counter)
    for record, number in _pairs(modern_ids):
        lexemes[number].update(lexeme for lexeme, _ in at_place.get(record.rpartition(",")[2], ()))
    for digits, number in _pairs(historical_ids):
        for lexeme, _ in lexemes[number].most_common(1):
            yield lexeme, f"{digits[:1]}.{digits[1:]}"


def _pairs(path: Path) -> Iterator[tuple[str, str]]:
    # Only the digits matter, so the encoding does not.
    rows = (line.partition("\t") for line in lines_of(path, "ascii", "ignore"))
    return ((first, second.strip()) for first, _, second in rows)
