"""Fine-tuning a Hugging Face T5 to translate."""

import random
from collections.abc import Sequence

from torch import Tensor

from ...historical.rules import Rules
from ...ml.japanese.t5 import T5Translator, prompt
from ...ml.samples import UNLABELLED
from ...ml.torch_backend.word_encoder import HIDDEN_WORK_SHARE
from .loop import Student
from .parallel import Pair

Item = tuple[str, str]


class T5Student(Student[Item, T5Translator]):
    """
    name (str): The pretrained model's name or folder. Characters that its tokenizer lacks are added.
    longest (int): Pairs with more characters than this on either side are left out.
    """

    def __init__(self, pairs: Sequence[Pair], *, name: str, longest: int) -> None:
        super().__init__()
        rules = Rules()
        self.pairs = [
            pair._replace(classical=rules.apply(pair.classical, classical=True).text)
            for pair in pairs
            if max(len(pair.classical), len(pair.modern)) <= longest
        ]
        pretrained = T5Translator.load(name)
        self.model, self.tokenizer = pretrained.model, pretrained.tokenizer
        characters = sorted({char for pair in self.pairs for char in prompt(pair.classical, pair.work) + pair.modern})
        encoded = zip(characters, self.tokenizer(characters)["input_ids"], strict=True)
        if self.tokenizer.add_tokens([char for char, ids in encoded if self.tokenizer.unk_token_id in ids]):
            self.model.resize_token_embeddings(len(self.tokenizer), mean_resizing=False)

    def epoch(self) -> list[Item]:
        return [
            (prompt(pair.classical, None if random.random() < HIDDEN_WORK_SHARE else pair.work), pair.modern)
            for pair in self.pairs
        ]

    def size(self, item: Item) -> int:
        return len(item[1])

    def losses(self, batch: Sequence[Item]) -> dict[str, Tensor]:
        sources, targets = (
            self.tokenizer(list(texts), padding=True, return_tensors="pt", return_token_type_ids=False)
            for texts in zip(*batch, strict=True)
        )
        labels = targets["input_ids"].masked_fill(targets["attention_mask"] == 0, UNLABELLED)
        return {"pieces": self.model(**sources, labels=labels).loss * targets["attention_mask"].sum()}

    def export(self) -> T5Translator:
        return T5Translator(self.model, self.tokenizer)
