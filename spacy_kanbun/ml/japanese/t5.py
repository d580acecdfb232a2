"""Translating with a fine-tuned Hugging Face T5, which is told the title as a prefix."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from ...extras import require_extra
from ...historical.rewording import is_negative, negates
from ...historical.words import Sentence
from ..folders import write_files
from ..runtime import batches_by_length, unbatched
from .translator import BEAM, Translation


def prompt(text: str, work: str | None) -> str:
    return f"{work}:{text}" if work else text


class T5Translator:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model = model
        self.tokenizer = tokenizer

    @classmethod
    def load(cls, name: str | Path) -> Self:
        require_extra("transformers")
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        return cls(AutoModelForSeq2SeqLM.from_pretrained(name), AutoTokenizer.from_pretrained(name))

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            write_files(files, Path(folder))
            return cls.load(folder)

    def to_files(self) -> dict[str, bytes]:
        with TemporaryDirectory() as folder:
            self.model.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
            return {file.name: file.read_bytes() for file in Path(folder).iterdir()}

    def __call__(self, requests: Sequence[tuple[Sentence, str | None]]) -> list[Translation]:
        """A sentence's whole translation is given to its first word."""
        prompts = [prompt("".join(word.text for word in sentence.words), work) for sentence, work in requests]
        batches = list(batches_by_length(list(map(len, prompts))))
        results = unbatched(batches, (self._generate([prompts[index] for index in batch]) for batch in batches))
        return [
            Translation([text] + [""] * (len(words) - 1), chance, any(map(is_negative, words)) and not negates(text))
            for ((words, _), _), (text, chance) in zip(requests, results, strict=True)
        ]

    def _generate(self, prompts: list[str]) -> list[tuple[str, float]]:
        inputs = self.tokenizer(prompts, padding=True, return_tensors="pt", return_token_type_ids=False)
        output = self.model.generate(
            **inputs, num_beams=BEAM, max_new_tokens=2 * inputs["input_ids"].shape[1] + 8,
            return_dict_in_generate=True, output_scores=True,
        )  # fmt: skip
        texts = self.tokenizer.batch_decode(output.sequences, skip_special_tokens=True)
        scores = output.sequences_scores.tolist()
        return [("".join(text.split()), math.exp(score)) for text, score in zip(texts, scores, strict=True)]
