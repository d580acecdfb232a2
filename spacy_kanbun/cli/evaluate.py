"""`spacy kanbun evaluate`."""

import json
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from ..kundoku.styles import STYLES
from . import options
from ._app import kanbun
from .files import Input, clean_exit, open_output, report

TASKS = ("readings", "punctuation", "words", "syntax")
_TASK_OF_SUFFIX = {".txt": "words", ".conllu": "syntax"}
_READINGS = "Readings"


@kanbun.command("evaluate")
@clean_exit()
def evaluate_cli(
    file: Annotated[
        Path,
        typer.Argument(
            help="The test set: JSONL, EvaHan's word/tag text or CoNLL-U; may be gzipped. Or a data folder."
        ),
    ],
    model: options.Model = "ja_kanbun",
    task: Annotated[str | None, typer.Option(help=f"{', '.join(TASKS)}. By default the file's suffix says.")] = None,
    system: Annotated[Path | None, typer.Option(help="Score this output of another system, a line a row.")] = None,
    notation: Annotated[
        str | None, typer.Option("--from", help="The notation of --system, if it is marked text.")
    ] = None,
    style: Annotated[str | None, typer.Option(help="By default the test set's own.", rich_help_panel=_READINGS)] = None,
    where: Annotated[
        str | None, typer.Option(help="Only rows in which this field is true.", rich_help_panel=_READINGS)
    ] = None,
    bertscore: Annotated[
        str | None, typer.Option(help="Add BERTScore, with this encoder.", rich_help_panel=_READINGS)
    ] = None,
    conjugation: Annotated[bool, typer.Option(help="Enforce conjugation.", rich_help_panel=_READINGS)] = True,
    works: Annotated[list[str] | None, typer.Option("--work", help="For punctuation: a work to score.")] = None,
    baseline: Annotated[
        Path | None, typer.Option(help="For words: score maximum matching on this file's words.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Also write the scores as JSON.")] = None,
) -> None:
    """Score a pipeline, or another system's output, on a test set. Every sentence counts."""
    from ..training.evaluation import tasks

    options.require_choice("--task", task, TASKS)
    options.require_choice("--style", style, STYLES)
    task = task or _TASK_OF_SUFFIX.get(Path(file.name.removesuffix(".gz")).suffix, "readings")
    outside = list(chain.from_iterable(Input(system).blocks())) if system else None
    if outside is not None and task in ("punctuation", "syntax"):
        raise ValueError("--system scores readings and words.")
    if file.is_dir() or not (file.exists() or file.suffix):
        scores = tasks.evaluate_folder(file, model)
        if not scores:
            report(f"{file} holds no test set.")
    elif task == "readings":
        scores = tasks.evaluate_readings(
            file, model, style=style, where=where, outside=outside, notation=notation,  # type: ignore[arg-type]
            bertscore=bertscore, check_conjugation=conjugation,
        )  # fmt: skip
    elif task == "punctuation":
        scores = tasks.evaluate_punctuation(file, model, works)
    elif task == "syntax":
        scores = tasks.evaluate_syntax(file, model)
    elif baseline:
        scores = tasks.evaluate_maximum_matching(file, baseline)
    else:
        scores = tasks.evaluate_words(file, model, outside)

    percentages = {name: round(100 * score, 2) for name, score in scores.items()}
    for name, score in percentages.items():
        print(f"{score:6.2f}  {name}")
    if output:
        with open_output(
            output, *(path.stat() for path in (file, system, baseline) if path and path.exists())
        ) as stream:
            stream.write(json.dumps(percentages, indent=2).encode())
