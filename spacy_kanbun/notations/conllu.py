"""CoNLL-U: one token for each character, with its kunten in MISC."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from ..kundoku.kunten import BRACKETS, SENTENCE_ENDS, Character, Note
from .notation import Line, Notation, Syntax
from .source import Source

_STRINGS = {
    "Kaeriten": "kaeriten",
    "Okurigana": "okurigana",
    "Furigana": "furigana",
    "SecondReading": "second_reading",
    "Kutoten": "kutoten",
}
_FLAGS = {
    "Tateten": "tateten",
    "Twice": "twice",
    "Silent": "silent",
    "InKana": "in_kana",
    "Pause": "pause",
    "Compound": "compound",
}
_ESCAPES = {" ": "\\s", "\t": "\\t", "\r": "\\r", "\n": "\\n", "|": "\\p", "\\": "\\\\"}
_UNESCAPES = {escaped: char for char, escaped in _ESCAPES.items()}
_TO_ESCAPE = re.compile(r"[\s|\\=]")
_ESCAPED = re.compile(r"\\(?:[strnp\\]|u00[0-9A-F]{2}|u[1-3][0-9A-F]{3})")
_TRAILERS = SENTENCE_ENDS | set(BRACKETS.values())
_NO_PARSE = "_\t_\t_\t_\t_\t_\t_"


def escape(text: str) -> str:
    """A value as MISC can hold it."""
    if text.isalpha():
        return text
    return _TO_ESCAPE.sub(lambda match: _ESCAPES.get(match[0]) or f"\\u{ord(match[0]):04X}", text)


def _unescape(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPED.sub(lambda match: _UNESCAPES.get(match[0]) or chr(int(match[0][2:], 16)), text)


def _write(lines: Iterable[Line]) -> Iterator[str]:
    numbers = count(1)
    spaces = ""
    for line in lines:
        characters = line.characters
        tokens = [i for i, c in enumerate(characters) if not c.text.isspace() or c.notes or c.furigana or c.kutoten]
        spaces += "".join([c.text for c in characters[: tokens[0] if tokens else None]])
        sentences = []
        for sentence, end in _split_sentences(line, tokens):
            sentences.append(_sentence(line, sentence, end, next(numbers), spaces))
            spaces = ""
        yield "".join(sentences)
    if spaces:
        # Blank lines at the very end have no token to hang on.
        yield _sentence(Line([Character(spaces[0]), Character(spaces[1:])]), [0], 2, next(numbers), "")


def _split_sentences(line: Line, tokens: list[int]) -> Iterator[tuple[list[int], int]]:
    """The characters that are the tokens of each sentence, and where the sentence ends."""
    sentence: list[int] = []
    ended = False
    for index in tokens:
        character = line.characters[index]
        if line.syntax:
            starts = (
                any(syntax.starts_sentence for syntax in line.syntax[sentence[-1] + 1 : index + 1])
                if sentence
                else False
            )
        else:
            starts = ended and character.text not in _TRAILERS
            ended = (ended and not starts) or character.text in SENTENCE_ENDS or character.kutoten == "。"
        if starts:
            yield sentence, index
            sentence = []
        sentence.append(index)
    if sentence:
        yield sentence, len(line.characters)


def _sentence(line: Line, tokens: list[int], end: int, number: int, spaces_before: str) -> str:
    characters = line.characters
    text = " ".join("".join([c.text for c in characters[tokens[0] : end]]).split())
    rows = [f"# sent_id = {number}\n# text = {text or '_'}\n"]
    ids = {index: token_id for token_id, index in enumerate(tokens, 1)}
    for index, following in zip(tokens, [*tokens[1:], end], strict=True):
        character = characters[index]
        form, misc = character.text, _misc(character)
        if form[0].isspace():
            form, misc = "_", f"{misc}Character={escape(form)}|"
        if spaces_before:
            misc, spaces_before = f"{misc}SpacesBefore={escape(spaces_before)}|", ""
        spaces = "".join([c.text for c in characters[index + 1 : following]]) if following > index + 1 else ""
        misc += f"SpacesAfter={escape(spaces)}" if spaces else "SpaceAfter=No"
        parse = _parse_columns(line.syntax, index, ids) if line.syntax else _NO_PARSE
        rows.append(f"{ids[index]}\t{form}\t{parse}\t{misc}\n")
    return "".join(rows) + "\n"


def _parse_columns(syntax: Sequence[Syntax], index: int, ids: dict[int, int]) -> str:
    """LEMMA to DEPS."""
    _, pos, distance, dep = syntax[index]
    head = ids.get(index + distance, 0) if distance else 0
    relation = f"{head}\t{dep if head else 'root'}" if dep else "_\t_"
    return f"_\t{pos or '_'}\t_\t_\t{relation}\t_"


def _misc(character: Character) -> str:
    """The kunten, each followed by a bar."""
    misc = ""
    for key, field in _STRINGS.items():
        if value := getattr(character, field):
            misc += f"{key}={escape(value)}|"
    for key, field in _FLAGS.items():
        if getattr(character, field):
            misc += key + "=Yes|"
    if character.ruby_span > 1:
        misc += f"RubySpan={character.ruby_span}|"
    for number, note in enumerate(character.notes, 1):
        misc += f"Note{number}={escape(note.kind)}:{escape(note.text)}|"
    return misc


def _read(source: Source) -> None:
    break_is_due = may_break = False
    for offset, row in zip(source.line_starts, source.text.split("\n"), strict=True):
        row = row.removesuffix("\r")
        if not row.strip() or row[0] == "#":
            # A treebank has no line breaks of its own: it parts paragraphs, or sentences that a space follows.
            break_is_due = break_is_due or may_break or row.startswith(("# newpar", "# newdoc"))
            if row.strip() and not row.startswith(("# sent_id", "# text ", "# newpar", "# newdoc")):
                source.skipped.add("comments")
            continue
        columns = row.split("\t")
        if len(columns) != 10:
            source.add_fault(offset, f"This row has {len(columns)} columns, not 10", "Part the columns with tabs")
        elif columns[0].isdecimal():
            if break_is_due and not source.at_line_start:
                source.add_text("\n", offset - 1)
            break_is_due, may_break = False, "SpaceAfter=No" not in row and "SpacesAfter=" not in row
            if _NO_PARSE not in row:
                source.skipped.add("the columns from LEMMA to DEPS")
            _read_token(source, columns[1], columns[9], offset + len(columns[0]) + 1)


def _read_token(source: Source, form: str, misc: str, offset: int) -> None:
    if misc in ("SpaceAfter=No", "_"):
        source.add_text(form, offset)
        return
    values = {key: _unescape(value) for key, _, value in (item.partition("=") for item in misc.split("|"))}
    values.pop("SpaceAfter", None)
    if "SpacesBefore" in values:
        source.add_text(values.pop("SpacesBefore"), offset)
    first = len(source.characters)
    source.add_text(values.pop("Character", form), offset)
    if len(source.characters) == first:
        source.add_fault(offset, "This token has no FORM", "Give its character")
        return
    word, spaces = source.characters[first:], values.pop("SpacesAfter", "")
    for key, value in values.items():
        if key in _STRINGS and "\n" not in value:
            setattr(word[0 if key == "Furigana" else -1], _STRINGS[key], value)
        elif key in _FLAGS:
            setattr(word[-1], _FLAGS[key], value == "Yes")
        elif key == "RubySpan" and value.isdecimal() and len(value) < 9:
            word[0].ruby_span = max(int(value), 1)
        elif key.startswith("Note") and ":" in value:
            word[-1].notes += (Note(*value.split(":", 1)),)
        else:
            source.skipped.add(f"{key} in MISC")
    if word[0].furigana and len(word) > 1:
        word[0].ruby_span = max(word[0].ruby_span, len(word))
    if spaces:
        source.add_text(spaces, offset)


NOTATION = Notation(_read, _write, by_line=False, is_edition=False)
