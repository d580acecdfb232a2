"""The commands that the steps of project.yml run."""

import logging
from itertools import islice
from pathlib import Path
from typing import Annotated

import spacy
import srsly
import typer

from . import options
from ._app import kanbun
from .files import clean_exit, open_output, report

PANEL = "Training (see docs/training.md)"
Data = Annotated[Path, typer.Argument(help="The folder of corpora.")]
Assets = Annotated[Path, typer.Option(help="The folder of the project's drills and labels.")]
Test = Annotated[bool, typer.Option("--test", help="Score the test data, not the dev data.")]


def print_scores(title: str, scores: dict[str, float], decimals: int = 1) -> None:
    print(f"{title}: " + ", ".join(f"{name} {100 * score:.{decimals}f}" for name, score in scores.items()), flush=True)


def show_progress() -> None:
    logger = logging.getLogger("spacy_kanbun")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)


@kanbun.command("corpus", rich_help_panel=PANEL)
@clean_exit()
def corpus_cli(
    data: Data,
    output: Path,
    assets: Assets = Path("assets"),
    only: Annotated[list[str] | None, typer.Option(help="Build just this part.")] = None,
) -> None:
    """Turn the corpora into training samples and dev sets. Whatever is missing is named and left out."""
    from ..training.corpora.build import CorpusBuilder

    show_progress()
    builder = CorpusBuilder(data, assets, output)
    for part in only or ():
        options.require_choice("--only", part, builder.parts)
    output.mkdir(parents=True, exist_ok=True)
    for part in only or builder.parts:
        builder.parts[part]()
    if builder.lacking:
        report(f"Built without these, which {builder.data} lacks: {', '.join(builder.lacking)}.")


@kanbun.command("adapt-encoder", rich_help_panel=PANEL)
@clean_exit()
def adapt_encoder_cli(
    encoder: Annotated[str, typer.Argument(help="A Hugging Face model's name or folder.")],
    data: Data,
    output: Path,
    steps: int = 900,
    layers: Annotated[int, typer.Option(help="Keep only the lowest layers; 0 keeps all.")] = 0,
) -> None:
    """Extend an encoder's vocabulary and continue its masked-language training on the raw text."""
    from ..kundoku.forms import fold_text
    from ..training.adapt_encoder import adapt_encoder
    from ..training.corpora.build import CorpusBuilder

    show_progress()
    passages = [fold_text(row["text"]) for row in CorpusBuilder(data, Path(), output).passages]
    if not passages:
        raise ValueError(f"There is no raw text in {data}.")
    adapt_encoder(encoder, passages, output, steps=steps, layers=layers)


@kanbun.command("label", rich_help_panel=PANEL)
@clean_exit()
def label_cli(
    teacher: Annotated[Path, typer.Argument(help="A trained pipeline's folder.")],
    data: Data,
    output: Annotated[Path, typer.Argument(help="The file of samples. An interrupted run goes on where it stopped.")],
    partner: Annotated[list[Path] | None, typer.Option(help="Another pipeline, whose scores are averaged in.")] = None,
    characters: int = 2_000_000,
    assets: Assets = Path("assets"),
    shard: Annotated[tuple[int, int], typer.Option(help="Take sentence I of every N only.")] = (0, 1),
) -> None:
    """Let a teacher read the raw text that has no readings yet, for a smaller network to learn from."""
    from ..pipeline.network import find_network
    from ..training.corpora.build import CorpusBuilder
    from ..training.corpora.files import rows_of
    from ..training.distillation import distil, sentences_of

    builder = CorpusBuilder(data, assets, output.parent)
    done = [sample["text"] for sample in rows_of(output)] if output.exists() else []
    known = {*done, *builder.labelled_sentences()}
    mine = islice(sentences_of(builder.passages), shard[0], None, shard[1])
    sentences = (keys for keys in mine if keys not in known and not builder.is_held_out(keys))
    teachers = [find_network(spacy.load(folder)) for folder in (teacher, *(partner or ()))]
    total = sum(map(len, done))
    for samples in distil(teachers, sentences, characters - total):
        srsly.write_jsonl(output, samples, append=True, append_new_line=False)
        total += sum(len(sample["text"]) for sample in samples)
        report(f"{total:,} characters labelled")


@kanbun.command("ablate", rich_help_panel=PANEL)
@clean_exit()
def ablate_cli(config: Path, output: Path) -> None:
    """Train with every set of auxiliary tasks, and write the dev scores as a Markdown table."""
    from ..training.ablation import COLUMNS, run_variant, variants

    lines = [f"| Auxiliary tasks | {' | '.join(COLUMNS)} |", "|---" * (len(COLUMNS) + 1) + "|"]
    for name, overrides in variants().items():
        lines.append(f"| {name} | {' | '.join(f'{score:.1f}' for score in run_variant(config, overrides))} |")
        report(lines[-1])
    output.parent.mkdir(parents=True, exist_ok=True)
    with open_output(output, config.stat()) as stream:
        stream.write("\n".join([*lines, ""]).encode())


@kanbun.command("assemble", rich_help_panel=PANEL)
@clean_exit()
def assemble_cli(
    trained: Annotated[Path, typer.Argument(help="A training run's model folder.")],
    output: Path,
    dev: Annotated[Path | None, typer.Option(help="A DocBin of readings to calibrate confidences on.")] = None,
) -> None:
    """Write a complete pipeline around a trained network."""
    from ..training.packaging import assemble

    assemble(trained, output, dev)
