"""What a handout shows, and on what paper."""

from collections.abc import Iterable
from dataclasses import dataclass

from .japanese.analysis import Meanings

KANBUN_LAYERS = ("kaeriten", "okurigana", "furigana", "order", "kakikudashi")
# 語釈 and 現代語訳, which Japanese text can have too.
MEANING_LAYERS = ("glosses", "translation")
LAYERS = ("hakubun", *KANBUN_LAYERS, *MEANING_LAYERS)
DEFAULT_LAYERS = ("kaeriten", "okurigana", "furigana", "kakikudashi")
# Width and height in millimetres. B4 and B5 are the JIS sizes that Japanese schools stock.
_LANDSCAPE = {"A3": (420, 297), "A4": (297, 210), "B4": (364, 257), "B5": (257, 182)}
PAPERS = _LANDSCAPE | {f"{name}-portrait": (height, width) for name, (width, height) in _LANDSCAPE.items()}
MIN_SIZE, MAX_SIZE = 9, 36
_MARGIN_MM = 18
_POINTS_PER_MM = 72 / 25.4


def layer_set(names: str | Iterable[str]) -> frozenset[str]:
    """Layers from their names, which one string may list with commas. "kundoku" is all three kinds of kunten."""
    layers = {name.strip() for name in (names.split(",") if isinstance(names, str) else names)} - {""}
    if "kundoku" in layers:
        layers = layers - {"kundoku"} | {"kaeriten", "okurigana", "furigana"}
    if unknown := sorted(layers.difference(LAYERS)):
        raise ValueError(f"There is no layer {unknown[0]!r}. Choose from {', '.join(LAYERS)} and kundoku.")
    return frozenset(layers)


def meaning_layers(meanings: Meanings) -> list[str]:
    return [layer for layer, is_shown in zip(MEANING_LAYERS, meanings, strict=True) if is_shown]


@dataclass(frozen=True)
class Sheet:
    """A handout's settings; see `handout`. Lengths are in points unless they say otherwise."""

    layers: frozenset[str]
    blanks: frozenset[str] = frozenset()
    title: str = ""
    paper: str = "A4"
    size: float = 16

    def __post_init__(self) -> None:
        if self.paper not in PAPERS:
            raise ValueError(f"There is no paper {self.paper!r}. Choose from {', '.join(PAPERS)}.")
        if not MIN_SIZE <= self.size <= MAX_SIZE:
            raise ValueError(f"The size must be from {MIN_SIZE} to {MAX_SIZE} points, not {self.size}.")

    @property
    def width(self) -> float:
        return PAPERS[self.paper][0] * _POINTS_PER_MM

    @property
    def height(self) -> float:
        return PAPERS[self.paper][1] * _POINTS_PER_MM

    @property
    def margin(self) -> float:
        return _MARGIN_MM * _POINTS_PER_MM

    def shows(self, layer: str) -> bool:
        return layer in self.layers and layer not in self.blanks

    def has_room_for(self, layer: str) -> bool:
        return layer in self.layers or layer in self.blanks

    @property
    def meanings(self) -> Meanings:
        """What must be found for it. Blank glosses still list their words."""
        return Meanings(self.has_room_for("glosses"), self.shows("translation"))

    @property
    def has_kanbun(self) -> bool:
        """The text is left out only when the 書き下し文 is asked for alone, or with its furigana and meanings."""
        return (self.layers | self.blanks) - {"furigana", *MEANING_LAYERS} != {"kakikudashi"}
