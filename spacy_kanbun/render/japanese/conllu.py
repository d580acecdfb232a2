"""Analysed Japanese as CoNLL-U, with a token for each word."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from spacy.tokens import Doc, Token

from ...notations.conllu import escape
from ...pipeline.analyser import BUNSETSU
from .analysis import Meanings, inflection, is_word


class _Word(NamedTuple):
    """`start` and `end` leave out any whitespace that a tokenizer has kept with the word."""

    token: Token
    start: int
    end: int


class ConlluWriter:
    """Whitespace is no token. It goes into SpacesAfter and SpacesBefore, from which the text can be put together."""

    def __init__(self, meanings: Meanings) -> None:
        self.meanings = meanings
        self._numbers = count(1)
        self._unwritten_spaces = ""

    def write(self, lines: Iterable[Doc]) -> Iterator[str]:
        """The sentences of some lines. A line waits for the next, as its last word carries any blank lines after it."""
        held: tuple[Doc, list[list[_Word]]] | None = None
        before = ""
        for doc in lines:
            sentences = [words for sentence in doc.sents if (words := list(map(_word, filter(is_word, sentence))))]
            if not sentences:
                self._unwritten_spaces += doc.text + "\n"
                continue
            spaces, self._unwritten_spaces = self._unwritten_spaces, "\n"
            if held:
                yield self._line(*held, before, spaces)
            held, before = (doc, sentences), "" if held else spaces
        if held:
            spaces, self._unwritten_spaces = self._unwritten_spaces, ""
            yield self._line(*held, before, spaces)

    def _line(self, doc: Doc, sentences: list[list[_Word]], before: str, after: str) -> str:
        text = doc.text + after
        before += text[: sentences[0][0].start]
        opens = {span.start for span in doc.spans.get(BUNSETSU, ())}
        rows = ["# newpar"]
        for words, end in zip(sentences, [*(words[0].start for words in sentences[1:]), len(text)], strict=True):
            forms = [text[word.start : word.end] for word in words]
            starts = [*(word.start for word in words[1:]), end]
            gaps = [text[word.end : start] for word, start in zip(words, starts, strict=True)]
            rows += self._comments(
                words, "".join(form + " " * bool(gap) for form, gap in zip(forms, gaps, strict=True))
            )
            for number, ((token, _, _), form, gap, arc) in enumerate(
                zip(words, forms, gaps, _arcs(words), strict=True), 1
            ):
                misc = self._misc(token) | _spacing(form, before, gap)
                if opens:
                    misc["BunsetuBILabel"] = "B" if token.i in opens else "I"
                rows.append(_row(number, form, token, arc, misc))
                before = ""
            rows.append("")
        return "\n".join(rows) + "\n"

    def _comments(self, words: list[_Word], text: str) -> list[str]:
        first = words[0].token
        comments = {"sent_id": str(next(self._numbers)), "text": text, "work": first.doc._.work or ""}
        if self.meanings.translation:
            sentence = first.doc[first.i : words[-1].token.i + 1]
            comments |= {"modern": sentence._.modern, "untranslated": sentence._.untranslated}
        return [f"# {key} = {line}" for key, value in comments.items() if (line := _one_line(value))]

    def _misc(self, token: Token) -> dict[str, str]:
        extensions = token._
        misc = {
            "Norm": extensions.normalized,
            "Lexeme": token.norm_,
            "Inflection": ",".join(filter(None, inflection(token))),
        }
        if self.meanings.senses:
            misc |= {"WLSP": extensions.wlsp, "WLSPLabel": extensions.wlsp_label}
            misc["WLSPGuess"] = "Yes" * extensions.wlsp_is_guess
        return {key: value.strip() for key, value in misc.items()}


def _word(token: Token) -> _Word:
    text = token.text
    return _Word(token, token.idx + len(text) - len(text.lstrip()), token.idx + len(text.rstrip()))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _arcs(words: list[_Word]) -> list[tuple[int, str]]:
    """Each word's head and relation, in one tree even where a parser has hung words on whitespace."""
    numbers = {word.token.i: number for number, word in enumerate(words, 1)}
    heads = [next((numbers[a.i] for a in word.token.ancestors if a.i in numbers), 0) for word in words]
    root = heads.index(0) + 1
    return [
        (head, word.token.dep_) if head else (0, "root") if number == root else (root, "dep")
        for number, (word, head) in enumerate(zip(words, heads, strict=True), 1)
    ]


def _spacing(form: str, before: str, after: str) -> dict[str, str]:
    return {
        "Form": form if form != _one_line(form) else "",
        "SpacesBefore": before,
        "SpaceAfter": "" if after else "No",
        "SpacesAfter": "" if after == " " else after,
    }


def _row(number: int, form: str, token: Token, arc: tuple[int, str], misc: dict[str, str]) -> str:
    # UD's features are ASCII, which spaCy's Inflection and Reading are not.
    features = "|".join(feature for feature in token.morph if feature.isascii() and not feature.startswith("Reading"))
    items = "|".join(f"{key}={escape(value)}" for key, value in sorted(misc.items()) if value)
    columns = (number, _one_line(form), _one_line(token.lemma_), token.pos_, token.tag_, features, *arc, "", items)
    return "\t".join(str(column) or "_" for column in columns)
