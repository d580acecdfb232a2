"""`spacy kanbun mine-rules`."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer
from spacy.language import Language

from ..extras import require_extra
from ..historical.parses import ParsedWord
from . import options
from ._app import kanbun
from .files import Input, clean_exit, open_output, report
from .japanese_parsers import NAMES, OWN, load_parser
from .training import show_progress

MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"

# Every form is tried by parsing its sentence again, so long ones are cut.
_LONGEST_SENTENCE = 80


def _parse(nlp: Language, sentences: Sequence[str]) -> list[list[ParsedWord]]:
    return [
        [ParsedWord(token.idx, token.idx + len(token), token.pos_, token.head.i, token.dep_) for token in doc]
        for doc in nlp.pipe(sentences)
    ]


@kanbun.command("mine-rules")
@clean_exit()
def mine_rules_cli(
    corpus: Annotated[
        list[Path] | None,
        typer.Argument(help="Text files, or folders of .txt files; standard input if none.", show_default=False),
    ] = None,
    output: options.Output = None,
    adapted: Annotated[str, typer.Option(help=f"The parser that suits historical text: {NAMES}.")] = OWN,
    pretrained: Annotated[str, typer.Option(help="The parser that the rules are for, named likewise.")] = "ja_ginza",
    encoder: Annotated[
        str, typer.Option(help="The BERT that proposes forms: a Hugging Face name, or a folder from tune-encoder.")
    ] = MULTILINGUAL_BERT,
    rules: options.RuleFiles = None,
    predictions: Annotated[int, typer.Option(min=1, help="Characters to try in each place of a bigram.")] = 15,
    contexts: Annotated[int, typer.Option(min=1, help="Sentences to try each form in.")] = 5,
    min_count: Annotated[int, typer.Option(min=1, help="How often a bigram must be flagged.")] = 2,
    bigrams: Annotated[int, typer.Option(min=0, help="Try only so many, the most often flagged; 0 tries all.")] = 0,
    encoding: options.Encoding = None,
) -> None:
    """Find spellings in your corpus that mislead a parser, and write rules for them to review."""
    from ..historical.cutting import short_sentences
    from ..historical.mining import Miner, rule_file
    from ..historical.rules import Rules

    paths = [sorted(path.rglob("*.txt")) if path.is_dir() else [path] for path in corpus or [Path("-")]]
    sources = [Input(path, encoding=encoding) for path in chain.from_iterable(paths)]
    known = Rules.load(*rules or ())
    texts = (known.apply("\n".join(chain.from_iterable(source.blocks()))).text for source in sources)
    sentences = [sentence for text in texts for _, sentence in short_sentences(text, _LONGEST_SENTENCE)]
    if not sentences:
        raise ValueError("The corpus has no text.")
    with open_output(output, *(source.status for source in sources), *(path.stat() for path in rules or ())) as stream:
        require_extra("transformers")
        from transformers import logging

        from ..ml.torch_backend.masked_characters import MaskedCharacters

        # Loading a BERT without its next-sentence head is no cause for a warning.
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        show_progress()
        parsers = partial(_parse, load_parser(adapted)), partial(_parse, load_parser(pretrained))
        mined = Miner(*parsers, MaskedCharacters(encoder), predictions, contexts, min_count, bigrams).mine(sentences)
        stream.write(rule_file(mined).encode())
    report(f"{len(mined)} rules, expected to settle {sum(rule.gain for rule in mined):.0f} disagreements.")
