"""What the page may ask. It sends passages back as the records that it was given."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from ...kundoku.kunten import Character
from ...kundoku.styles import Style
from ...notations import scan
from .passages import closed_sentences

MAX_LENGTH = 20_000


def read_characters(text: str, notation: str | None) -> list[Character]:
    """The characters of a marked text. Its marks may be invalid, since the page is where they are mended."""
    source = scan(text, notation)
    if source.faults:
        raise source.faults[0]
    return _within_limit(source.characters)


def _within_limit(characters: list[Character]) -> list[Character]:
    if len(characters) > MAX_LENGTH:
        raise ValueError(
            f"The editor holds at most {MAX_LENGTH:,} characters, not {len(characters):,}. Split the text."
        )
    return characters


class Settings(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    style: Style = "school"
    furigana: Literal["all", "hard", "none"] = "hard"


class Paste(Settings):
    text: str
    notation: str | None = None


class Passages(Settings):
    records: list[str] = Field(max_length=MAX_LENGTH)

    def characters(self) -> list[Character]:
        return _within_limit([character for record in self.records for character in read_characters(record, "jsonl")])


class Place(Passages):
    """A character of the passages, by its index in all of them."""

    index: int = Field(ge=0)

    def characters(self) -> list[Character]:
        characters = super().characters()
        if self.index >= len(characters):
            raise ValueError(f"There is no character {self.index + 1} in a passage of {len(characters)}.")
        return characters

    def sentence(self, characters: list[Character]) -> slice:
        for sentence in closed_sentences(characters):
            if self.index in sentence:
                return slice(sentence.start, sentence.stop)
        raise ValueError("A line break belongs to no sentence. Choose a kanji.")


class Correction(Place):
    field: str
    value: str | bool


class Reading(Place):
    reading: str


class Choice(Place):
    """`marked` is the record of one of the sentence's alternatives."""

    marked: str


class Reset(Place):
    scope: Literal["character", "sentence"]


class Export(Passages):
    format: str
    layers: list[str] = []
    blanks: list[str] = []
    title: str = Field("", max_length=200)
    paper: str = "A4"
    size: float = 16
