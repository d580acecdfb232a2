"""What the page may ask. It sends passages back as the records that it was given."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from ...kundoku.kunten import Character
from ...kundoku.styles import Style
from ...notations import scan
from ..japanese.analysis import Text
from ..japanese.records import read_record
from .passages import Passage

MAX_LENGTH = 20_000
Title = Annotated[str, Field(max_length=200)]
_CONTEXT: TypeAdapter[str] = TypeAdapter(Annotated[str, Field(max_length=100)])


def read_characters(text: str, notation: str | None) -> list[Character]:
    """The characters of a marked text. Its marks may be invalid, since the page is where they are mended."""
    source = scan(text, notation)
    if source.faults:
        raise source.faults[0]
    require_within_limit(len(source.characters))
    return source.characters


def require_within_limit(length: int) -> None:
    if length > MAX_LENGTH:
        raise ValueError(f"The editor holds at most {MAX_LENGTH:,} characters, not {length:,}. Split the text.")


class Settings(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    style: Style = "school"
    furigana: Literal["all", "hard", "none"] = "hard"


class Paste(Settings):
    """`kind` is detected if it is not given. `work` is the title of a Japanese text."""

    text: str
    notation: str | None = None
    kind: Literal["kanbun", "japanese"] | None = None
    work: Title = ""


class Passages(Settings):
    records: list[str] = Field(max_length=MAX_LENGTH)

    @property
    def is_japanese(self) -> bool:
        """A record of kanbun starts with its context, a JSON string."""
        return bool(self.records) and self.records[0].startswith("{")

    def sentences(self) -> list[Text]:
        """The passages of a Japanese text."""
        found = [read_record(record, number) for number, record in enumerate(self.records, 1)]
        require_within_limit(sum(len(sentence.text) for sentence in found))
        return found

    def passages(self) -> list[Passage]:
        found = []
        for record in self.records:
            context, _, jsonl = record.partition("\n")
            found.append(Passage(read_characters(jsonl, "jsonl"), _CONTEXT.validate_json(context)))
        require_within_limit(sum(len(passage.characters) for passage in found))
        return found

    def joined(self) -> Passage:
        found = self.passages()
        return Passage(
            [character for passage in found for character in passage.characters], found[0].context if found else ""
        )


class Place(Passages):
    """A character, by its index in all the passages."""

    index: int = Field(ge=0)

    def joined(self) -> Passage:
        passage = super().joined()
        if self.index >= len(passage.characters):
            raise ValueError(f"There is no character {self.index + 1} in a passage of {len(passage.characters)}.")
        return passage


class Correction(Place):
    field: str
    value: str | bool


class Reading(Passages):
    reading: str


class Choice(Passages):
    """`marked` is one of the passage's alternatives, as JSONL."""

    marked: str


class Retitling(Passages):
    work: Title


class Export(Passages):
    format: str
    layers: list[str] = []
    blanks: list[str] = []
    title: Title = ""
    paper: str = "A4"
    size: float = 16

    @property
    def sheet(self) -> dict[str, Any]:
        return self.model_dump(include={"layers", "blanks", "title", "paper", "size"})
