"""Assembling the shipped pipeline around a trained network."""

import shutil
from importlib.metadata import version
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from ..ml.architectures import network_of
from ..pipeline.network import NAME
from .calibration import fit_temperature

COMPONENTS = (
    "kanbun_dictionary",
    "kanbun_punctuator",
    "kanbun_kaeriten",
    "kanbun_reorderer",
    "kanbun_okurigana",
    "kanbun_constructions",
)
DISABLED_COMPONENTS = ("kanbun_words", "kanbun_syntax")
# In fine-tuning the heads must move fast to take in new labels, and the shared encoder slowly to keep its other tasks.
FINE_TUNING_RATE = 0.1


def assemble(trained: Path, output: Path, dev: Path | None = None) -> None:
    """Write a pipeline with every component and the network of a training run.

    dev (Path | None): A DocBin of readings to calibrate the confidences on.
    """
    source = spacy.load(trained)
    nlp = spacy.blank("xx", config={"nlp": {"tokenizer": source.config["nlp"]["tokenizer"]}})
    config = {"model": source.config.interpolate()["components"][NAME]["model"] | {"encoder_rate": FINE_TUNING_RATE}}
    network = network_of(nlp.add_pipe(NAME, config=config).model)  # type: ignore[attr-defined]
    network.from_files(network_of(source.get_pipe(NAME).model).to_files())  # type: ignore[attr-defined]
    if dev:
        network.temperature = fit_temperature(network, DocBin().from_disk(dev).get_docs(source.vocab))
    for name in COMPONENTS + DISABLED_COMPONENTS:
        nlp.add_pipe(name)
    for name in DISABLED_COMPONENTS:
        nlp.disable_pipe(name)
    nlp.meta.update(
        name="ja_kanbun",
        version=version("ja-kanbun"),
        description="Reads classical Chinese as Japanese: 句読点, 返り点, 送り仮名 and 書き下し文.",
        spacy_version=">=3.8.16,<4",
        license="See the model card, docs/model-card.md",
    )
    shutil.rmtree(output / NAME, ignore_errors=True)
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
