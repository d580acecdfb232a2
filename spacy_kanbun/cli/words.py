"""`spacy kanbun words`."""

from itertools import chain

from . import options
from ._app import kanbun
from .files import Input, clean_exit, open_output


@kanbun.command("words")
@clean_exit()
def words_cli(
    file: options.File = None,
    text: options.Text = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
    model: options.Model = "ja_kanbun",
) -> None:
    """Cut each line into words and tag them, in EvaHan's word/tag format."""
    from ..training.corpora.evahan import format_words
    from ..training.evaluation.tasks import load_with_components

    source = Input(file, text, encoding)
    nlp = load_with_components(model, "kanbun_punctuator", "kanbun_words")
    with open_output(output, source.status) as stream:
        for doc in chain.from_iterable(map(nlp.pipe, source.blocks())):
            stream.write(f"{format_words(doc)}\n".encode())
