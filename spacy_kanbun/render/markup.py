"""Columns as HTML, for the handout, the notebook and the editor alike."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files

from .cells import Run
from .pages import FONTS, STYLES


def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def column_css() -> str:
    """The rules that `runs_html` needs, inside an element of class "kanbun-column"."""
    fonts = ", ".join(f'"{font}"' for font in FONTS)
    return f".kanbun-column {{ font-family: {fonts}, serif; }}\n{asset('column.css')}"


def flowing_column_html(part: str, runs: Iterable[Run]) -> str:
    """A column that takes its place after the last one, inside an element of class "kanbun-flow"."""
    size, width = STYLES[part]
    return (
        f'<div class="kanbun-slot" style="width:{width}em">'
        f'<div class="kanbun-column {part}" style="font-size:{size}em">{runs_html(runs)}</div></div>'
    )


def runs_html(runs: Iterable[Run]) -> str:
    return "".join(map(_run_html, runs))


def _run_html(run: Run) -> str:
    # CSS measures these in the run's own ems.
    style = f"left:{run.x / run.size - 0.5:.3f}em;top:{run.y / run.size:.3f}em"
    if run.size != 1:
        style += f";font-size:{run.size:.3f}em"
    if run.step != run.size:
        style += f";letter-spacing:{run.step / run.size - 1:.3f}em;height:{(run.end - run.y) / run.size:.3f}em"
    text = escape(run.text)
    content = {"tateten": "", "order": f"<b>{text}</b>", "reference": f"<b>{text}</b>"}.get(run.kind, text)
    source = f' data-i="{run.source}"' if run.source >= 0 else ""
    return f'<span class="{run.kind}"{source} style="{style}">{content}</span>'
