"""The commands of the domain adaptation workflow, and those that score rules."""

from pathlib import Path
from typing import Annotated

import typer

from ..extras import require_extra
from . import options
from ._app import kanbun
from .files import clean_exit, open_output
from .japanese_parsers import NAMES, load_parser
from .mine_rules import MULTILINGUAL_BERT
from .training import Data, Test, print_scores, show_progress

PANEL = "Domain adaptation (see docs/rule-mining.md)"


@kanbun.command("tune-encoder", rich_help_panel=PANEL)
@clean_exit()
def tune_encoder_cli(
    data: Data,
    output: Annotated[Path, typer.Argument(help="Gets the encoders untuned and tuned, and held-out.txt.")],
    encoder: Annotated[str, typer.Option(help="A Hugging Face BERT's name or folder.")] = MULTILINGUAL_BERT,
    layers: Annotated[int, typer.Option(min=0, help="Keep only the lowest layers; 0 keeps all.")] = 0,
    passes: Annotated[float, typer.Option(min=0, help="Over the text: three epochs of ten maskings.")] = 30,
    held_out: Annotated[int, typer.Option(min=0, help="Characters to keep of each held-out work; 0 keeps all.")] = 0,
) -> None:
    """Continue an encoder's masked-language training on historical Japanese, leaving a quarter of the works out."""
    require_extra("transformers")
    from ..training.historical import adaptation
    from ..training.historical.corpora import GSD_TRAIN, RAW_WORKS

    show_progress()
    tuning, mining = adaptation.split_works(data / RAW_WORKS)
    texts = tuning + [text for text, _ in adaptation.read_trees(data / GSD_TRAIN)]
    adaptation.cut_encoder(encoder, texts, output / "untuned", layers)
    with open_output(output / "held-out.txt") as stream:
        stream.write("".join(f"{text[: held_out or None]}\n" for text in mining).encode())
    adaptation.tune_encoder(output / "untuned", texts, output / "tuned", passes)


@kanbun.command("train-parser", rich_help_panel=PANEL)
@clean_exit()
def train_parser_cli(
    encoder: Annotated[Path, typer.Argument(help="An encoder that tune-encoder wrote.", exists=True, file_okay=False)],
    treebank: Annotated[Path, typer.Argument(help="A CoNLL-U file; may be gzipped.")],
    output: Path,
    epochs: Annotated[float, typer.Option(min=0)] = 3,
) -> None:
    """Train word boundaries, UPOS and dependencies on top of an encoder."""
    require_extra("transformers")
    from ..training.historical import adaptation

    show_progress()
    adaptation.train_parser(encoder, adaptation.read_trees(treebank), output, epochs)


@kanbun.command("evaluate-parser", rich_help_panel=PANEL)
@clean_exit()
def evaluate_parser_cli(
    parser: Annotated[str, typer.Argument(help=f"One of: {NAMES}.")],
    data: Data,
    rules: options.RuleFiles = None,
    test: Test = False,
) -> None:
    """Score a parser on Meiji text: alone, behind the shipped rules, and behind yours too."""
    from ..historical.rules import Rules
    from ..training.historical.analyser_scores import score_treebank
    from ..training.historical.corpora import Corpora

    nlp, corpora = load_parser(parser), Corpora(data, Path())

    def show(title: str) -> None:
        scores = score_treebank(nlp, corpora, "test" if test else "dev")
        if not scores:
            raise ValueError(f"{data} does not hold UD Japanese-Modern.")
        print_scores(title, {name: scores[name] for name in ("Words", "UPOS", "UAS", "LAS", "MLAS", "BLEX")})

    if "kanbun_normalizer" not in nlp.pipe_names:
        show("alone")
        nlp.add_pipe("kanbun_normalizer")
    show("with the shipped rules")
    if rules:
        nlp.get_pipe("kanbun_normalizer").rules = Rules.load(*rules)  # type: ignore[attr-defined]
        show(f"with {', '.join(path.name for path in rules)} too")


@kanbun.command("evaluate-normalizer", rich_help_panel=PANEL)
@clean_exit()
def evaluate_normalizer_cli(data: Data, rules: options.RuleFiles = None, test: Test = False) -> None:
    """Score the rules on old and new editions by authors that they were not written from."""
    from ..historical.rules import Rules
    from ..kundoku.decoding import lines_of
    from ..training.historical import editions

    loaded = Rules.load(*rules or ())
    pairs = list(editions.read_pairs(data, "test" if test else "dev"))
    print_scores("Differences removed (%)", editions.differences_removed(loaded, pairs))
    modern = {"new editions": [new for _, new in pairs]}
    if (treebank := data / f"japanese/ud/ja_gsd-ud-{'test' if test else 'dev'}.conllu.gz").exists():
        modern["GSD"] = [line.removeprefix("# text = ") for line in lines_of(treebank) if line.startswith("# text = ")]
    changed = {name: editions.share_changed(loaded, texts) for name, texts in modern.items()}
    print_scores("Characters changed (%)", changed, decimals=3)
