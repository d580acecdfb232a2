"""Asking a masked language model which character belongs at a place."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer


class MaskedCharacters:
    """name (str): A Hugging Face BERT's name or folder."""

    def __init__(self, name: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForMaskedLM.from_pretrained(name).eval()
        vocabulary = self.tokenizer.get_vocab()
        # An encoder without word pieces reads character by character.
        self.separator = "" if any(token.startswith("##") for token in vocabulary) else " "
        single = {row: token[-1] for token, row in vocabulary.items() if len(token.removeprefix("##")) == 1}
        self.characters = sorted(set(single.values()))
        places = {character: place for place, character in enumerate(self.characters)}
        self.rows, self.places = torch.tensor(list(single)), torch.tensor([places[c] for c in single.values()])

    @torch.inference_mode()
    def __call__(self, gaps: Sequence[tuple[str, int]], count: int) -> list[list[tuple[str, float]]]:
        """For each sentence and offset, the `count` likeliest characters with their probabilities."""
        mask = self.tokenizer.mask_token
        # Sentences that quote the mask token itself must not get a second gap.
        cleaned = [(sentence.replace(mask, "〓" * len(mask)), at) for sentence, at in gaps]
        texts = [self.separator.join([*sentence[:at], mask, *sentence[at + 1 :]]) for sentence, at in cleaned]
        batch = self.tokenizer(texts, padding=True, return_tensors="pt")
        is_gap = batch["input_ids"] == self.tokenizer.mask_token_id
        # A large vocabulary costs as much as the layers do, so it is scored at the gaps alone.
        with self.model.get_output_embeddings().register_forward_pre_hook(lambda _, inputs: inputs[0][is_gap]):
            scores = self.model(**batch).logits.softmax(-1)
        merged = torch.zeros(len(gaps), len(self.characters)).index_add(1, self.places, scores[:, self.rows])
        best = merged.topk(min(count, len(self.characters)))
        return [
            [(self.characters[place], probability) for place, probability in zip(*row, strict=True)]
            for row in zip(best.indices.tolist(), best.values.tolist(), strict=True)
        ]
