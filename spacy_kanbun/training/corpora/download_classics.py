"""The published editions of the classics, as passages in the one form that assets/labels is joined to."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import opencc

from ...kundoku.forms import is_kanji

# The work, and a paragraph or a poem of it.
Passage = tuple[str, str]

CLASSICAL_MODERN_WORKS = (
    "六韬 三略 吴子 司马法 尉缭子 李卫公问对 孙子兵法 老子 墨子 左传 汉书 后汉书 三国志 晋书 资治通鉴 贞观政要 说苑 "
    "孔子家语 颜氏家训 近思录 传习录 菜根谭 伤寒论 搜神记 唐传奇 郁离子 梦溪笔谈 阅微草堂笔记"
).split()
_TEI = "{http://www.tei-c.org/ns/1.0}"
_STOPS = str.maketrans(dict.fromkeys("，,：:", "、") | dict.fromkeys("．？?！!；;", "。"))
# Editors' notes and the readings that they reject. Their additions, in 〔〕, stay.
_NOTE = re.compile(r"（[^（）]*）|\([^()]*\)")
_KANRIPO_MARKUP = re.compile(r"^[#*].*|<[^<>]*>|&\w+;", re.MULTILINE)
_opencc = cache(opencc.OpenCC)


def _japanese_forms(text: str) -> str:
    return _opencc("t2jp").convert(unicodedata.normalize("NFC", text))


def _prose(text: str) -> str:
    """Only kanji, 、 and 。, in Japanese forms, and ending in 。 unless empty."""
    text = "".join(char for char in _NOTE.sub("", text).translate(_STOPS) if is_kanji(char) or char in "、。")
    text = re.sub("[、。]+", lambda stops: "。" if "。" in stops[0] else "、", text).strip("、。")
    return _japanese_forms(text) + "。" if text else ""


def zipped_texts(path: Path, pattern: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each file of an archive whose whole name matches: the match, and its text."""
    with ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            if match := re.fullmatch(pattern, name):
                yield match, archive.read(name).decode("utf-8-sig").replace("\r\n", "\n")


def _tei_text(element: ElementTree.Element) -> str:
    """TLS writes punctuation as <c n="。"/>."""
    if element.tag == f"{_TEI}note":
        return ""
    own = element.get("n", "") if element.tag == f"{_TEI}c" else ""
    return "".join([own, element.text or "", *(_tei_text(child) + (child.tail or "") for child in element)])


def tls_passages(path: Path) -> Iterator[Passage]:
    for paragraph in ElementTree.parse(path).iterfind(f".//{_TEI}body//{_TEI}p"):
        yield path.stem, _prose(_tei_text(paragraph))


def kanripo_passages(path: Path) -> Iterator[Passage]:
    """Blank lines part the paragraphs. Those with a | are chronological tables."""
    for _, text in zipped_texts(path, r".*/KR\w+\.txt"):
        for paragraph in _KANRIPO_MARKUP.sub("¶", text).split("\n\n"):
            if "|" not in paragraph:
                yield path.stem, _prose(paragraph)


def classical_modern_passages(path: Path) -> Iterator[Passage]:
    """A paragraph a line, in simplified characters."""
    traditional = _opencc("s2t").convert
    for match, text in zipped_texts(path, rf".*/古文原文/({'|'.join(CLASSICAL_MODERN_WORKS)})/(.*/)?text\.txt"):
        work = _japanese_forms(traditional(match[1]))
        yield from ((work, _prose(line)) for line in traditional(text).splitlines())


def tang_poems(path: Path) -> Iterator[Passage]:
    """One line of verse a line, without punctuation. Lines with a gap or an emendation are left out."""
    for _, text in zipped_texts(path, r".*/全唐诗/poet\.tang\.\d+\.json"):
        for poem in json.loads(text):
            lines = re.split("[、。]", _NOTE.sub("", "。".join(poem["paragraphs"])).translate(_STOPS))
            yield "全唐詩", _japanese_forms("\n".join(line for line in lines if line and all(map(is_kanji, line))))


EDITIONS = {
    "tls": tls_passages,
    "kanripo": kanripo_passages,
    "classical-modern": classical_modern_passages,
    "chinese-poetry": tang_poems,
}
