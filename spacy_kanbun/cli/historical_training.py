"""The commands that train and score the pipeline for classical and Meiji Japanese."""

from pathlib import Path
from typing import Annotated

import typer
from spacy.cli._util import parse_config_overrides
from spacy.util import load_config

from . import options
from ._app import kanbun
from .files import clean_exit
from .training import PANEL, Assets, Data, Test, print_scores, show_progress

PARTS = ("analyser", "senses", "translator")


@kanbun.command(
    "train-historical",
    rich_help_panel=PANEL,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
@clean_exit()
def train_historical_cli(
    context: typer.Context,
    part: Annotated[str, typer.Argument(help=f"{', '.join(PARTS)} or t5.")],
    config: Path,
    data: Data,
    output: Annotated[Path, typer.Argument(help="The folder for the weights. An interrupted run goes on from it.")],
    assets: Assets = Path("assets"),
    analyser: Annotated[
        Path | None, typer.Option(help="Find the words with these weights, not the shipped ones.")
    ] = None,
    chj: Annotated[
        list[Path] | None, typer.Option(help="For senses: a file or folder of CHJ-WLSP's labels or CHJ's text.")
    ] = None,
) -> None:
    """Train the Japanese analyser, the sense tagger or the translator. `--training.steps 100` overrides the config."""
    options.require_choice("PART", part, (*PARTS, "t5"))
    if chj and part != "senses":
        raise ValueError("--chj gives sense labels, so PART must be senses.")
    from ..training.historical.chj import read_chj
    from ..training.historical.corpora import Corpora
    from ..training.historical.recipes import train

    show_progress()
    settings = dict(load_config(config, overrides=parse_config_overrides(context.args)))
    train(part, settings, Corpora(data, assets), output, analyser, more=read_chj(chj) if chj else ())


@kanbun.command("evaluate-historical", rich_help_panel=PANEL)
@clean_exit()
def evaluate_historical_cli(
    data: Data,
    parts: Annotated[list[str] | None, typer.Option("--part", help=f"Only these of {', '.join(PARTS)}.")] = None,
    test: Test = False,
    weights: Annotated[
        Path | None, typer.Option(help="A folder with a folder of weights for any of the parts.")
    ] = None,
    t5: Annotated[str | None, typer.Option(help="Translate with this fine-tuned T5.")] = None,
    similarity: Annotated[str | None, typer.Option(help="Also compare translations by this sentence encoder.")] = None,
    lexicon: Annotated[bool, typer.Option("--lexicon", help="Let the senses use the added lexicon.")] = False,
    assets: Assets = Path("assets"),
) -> None:
    """Score the analyser, the senses and the translations from raw text."""
    import ja_kanbun

    from ..training.historical import report
    from ..training.historical.corpora import Corpora, Split

    for part in parts or ():
        options.require_choice("--part", part, PARTS)
    if not (data / "japanese").is_dir():
        raise ValueError(f"{data} has no folder japanese.")
    settings = {f"components.kanbun_{p}.weights": str(weights / p) for p in PARTS if weights and (weights / p).is_dir()}
    chosen = {"components.kanbun_translator.t5": t5, "components.kanbun_senses.lexicon": lexicon}
    nlp = ja_kanbun.load_historical(config=settings | chosen)
    corpora = Corpora(data, assets)
    split: Split = "test" if test else "dev"
    sections = {
        "analyser": report.analyser_report(nlp, corpora, split),
        "senses": report.senses_report(nlp, corpora, split),
        "translator": report.translator_report(nlp, corpora, split, similarity),
    }
    for part in parts or PARTS:
        for title, scores in sections[part]:
            print_scores(title, scores)
