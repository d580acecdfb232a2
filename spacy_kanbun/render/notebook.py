"""A text set vertically in Jupyter."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from .content import Source, content_of, default_layers
from .markup import column_css, flowing_column_html
from .pages import STYLES, compose, visible_runs
from .sheet import Sheet, layer_set


@dataclass(frozen=True)
class Display:
    """HTML that a notebook shows when it is the value of a cell."""

    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        return self.html


def display(doc: Source, *, layers: str | Iterable[str] | None = None, title: str = "") -> Display:
    """A text set as on a handout, without the pages. See `handout` for the arguments."""
    sheet = Sheet(layer_set(default_layers(doc) if layers is None else layers), title=title, paper="B5")
    columns = [
        (paragraph.part, list(visible_runs(column, sheet)))
        for paragraph in compose(content_of(doc, sheet), sheet)
        for column in paragraph.columns
    ]
    length = max((run.end * STYLES[part].size for part, runs in columns for run in runs), default=0) + 1
    return Display(
        f"<style>{column_css()}</style>"
        f'<div class="kanbun-flow" lang="ja" style="width:fit-content;font-size:22px;--column-length:{length:.1f}em">'
        f"{''.join(flowing_column_html(*column) for column in columns)}</div>"
    )
