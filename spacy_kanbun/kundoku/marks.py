"""The inventory of 返り点."""

from typing import NamedTuple

RE = "レ"
# From the innermost series to the outermost, as schools nest them.
SERIES = ("一二三四五六七八九十", "上中下", "甲乙丙丁戊己庚辛壬癸", "天地人")


class Mark(NamedTuple):
    """A 返り点 taken apart: 一レ is stop 0 of the series 一二三, with レ."""

    series: str
    stop: int
    re: bool


MARKS: dict[str, Mark] = {
    RE: Mark("", 0, True),
    **{sign: Mark(series, stop, False) for series in SERIES for stop, sign in enumerate(series)},
    **{series[0] + RE: Mark(series, 0, True) for series in SERIES},
}


def follows(later: Mark, earlier: Mark) -> bool:
    """Whether reading goes straight on from `earlier` to `later`. 上 may skip 中."""
    if later.series != earlier.series or not later.series:
        return False
    return later.stop == earlier.stop + 1 or (later.series == "上中下" and later.stop > earlier.stop)


def signs(series: str, stops: int) -> str:
    """The signs that a series uses for so many stops."""
    return "上下" if series == "上中下" and stops == 2 else series[:stops]
