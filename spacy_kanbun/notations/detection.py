"""Telling which notation a text is in, so that marks are never read as kanji."""

import re

from .honkoku import KAERITEN as HONKOKU_KAERITEN
from .inline import LABEL
from .signs import BLOCK_CLASS, KANA_CLASS, KANJI_CLASS, MARK_CLASS
from .source import Source


def _patterns(*rows: tuple[str, str]) -> list[tuple[str, re.Pattern[str]]]:
    return [(name, re.compile(pattern)) for name, pattern in rows]


_FILE_FORMATS = _patterns(
    ("jsonl", r'\A\ufeff?\s*+\{\s*+"'),
    ("tei", r"\A\ufeff?\s*+<(?:\?xml|!DOCTYPE|(?:tei:)?(?:TEI|text|body|div|p|ab|lg?|w|ruby|seg)[\s>])|<metamark[\s>]"),
    ("conllu", r"(?m)(?<![^\n\r])1(?:\t[^\t\n\r]*+){9}(?:\r|$)|\A\ufeff?# (?:sent_id|newdoc|newpar|global\.columns)"),
    ("sfkanbun", r"\\kundoku|\\tagyobox"),
    ("gckanbun", r"\\(?:グ?振り|送り|返り|gckanbun|KanHyphen|par\b)"),
)
# Signs that only one notation has.
_SIGNATURES = _patterns(
    ("aozora", "［＃"),
    ("honkoku", f"(?<![\x00-\x7f]){HONKOKU_KAERITEN}|￣[{KANA_CLASS}]|《(?:振り仮名|送り仮名|返り点)："),
    ("brackets", rf"(?<=[^\s\\])[\[［][{MARK_CLASS}㆐]{{1,3}}[\]］]"),
)
# Likelier first. Every one of these notations also reads the Kanbun block.
_HINTS = _patterns(
    (
        "brackets",
        rf"[{KANJI_CLASS}{KANA_CLASS}’](?:[(\[{{‹«][{KANA_CLASS}]*+[)\]}}›»]|\[[{MARK_CLASS}])|[{MARK_CLASS}]\]",
    ),
    ("aozora", f"[{KANJI_CLASS}]《[{KANA_CLASS}ー]++》|[{KANJI_CLASS}]〈[{KANA_CLASS}]*+〉"),
    ("honkoku", f"[{KANJI_CLASS}]（[{KANA_CLASS}ー｜]++）"),
    ("unicode", f"[{BLOCK_CLASS}]"),
    ("brackets", f"[{KANJI_CLASS}][{KANA_CLASS}]|《{LABEL}"),
)
_OTHER_BRACKETS = re.compile(
    rf"[{KANJI_CLASS}{KANA_CLASS}][(（【〔<＜{{](?:[一上]?レ[)）】〕>＞}}]|二[)）】〕>＞}}][{KANJI_CLASS}{KANA_CLASS}]++[(（【〔<＜{{]一)"
)
# Marks copied from a page or passed through NFKC become plain letters. After a pronoun, レ is okurigana.
_BARE_RE = re.compile(f"(?<=[{KANJI_CLASS}])(?<![是之此其夫我吾彼誰孰何斯惟維])レ(?=[{KANJI_CLASS}])")
_OTHER_KANA = re.compile(f"(?!レ)[{KANA_CLASS}]")
_ADVICE = "or name the notation with --from (`notation=` in Python)"


def file_format(text: str) -> str | None:
    """The notation of a text whose lines are not lines of kanbun, such as XML. Its start is enough."""
    return next((name for name, pattern in _FILE_FORMATS if pattern.search(text)), None)


def sure_signs(text: str) -> dict[str, int]:
    """The notations whose own signs a text has, each with the offset of the first, earliest first."""
    found = [(match.start(), name) for name, pattern in _SIGNATURES if (match := pattern.search(text))]
    return {name: offset for offset, name in sorted(found)}


def detect(text: str, *, default: str = "plain", first_line: int = 1) -> str:
    """The name of the notation that a text is in.

    default (str): The answer for a text with no sure sign of a notation; if "plain", hints decide.
    first_line (int): The number of the text's first line, for errors.
    RAISES (NotationError): If the text mixes notations, or has marks in none of them.
    """
    if name := file_format(text):
        return name
    source = Source(text, first_line)
    if signs := sure_signs(text):
        first, *others = signs
        if others:
            cause = f"The text mixes the notations {first} and {others[0]}"
            raise source.error_at(signs[others[0]], cause, f"Keep to one, {_ADVICE}")
        return first
    if default != "plain":
        return default
    if match := _OTHER_BRACKETS.search(text):
        cause = "These look like 返り点, but in no notation that can be read"
        raise source.error_at(match.start() + 1, cause, f"Write them as [レ], [二] and [一], {_ADVICE}")
    if (match := _BARE_RE.search(text)) and not _OTHER_KANA.search(text):
        cause = "This レ may be a 返り点 or okurigana, and 一 and 二 may be marks or kanji"
        raise source.error_at(match.start(), cause, f"Write the marks as [レ], [二] and [一], {_ADVICE}")
    return next((name for name, pattern in _HINTS if pattern.search(text)), default)
