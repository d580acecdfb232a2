"""BERTScore (Zhang et al., 2020), without idf weights or rescaling. Needs the extra `[transformers]`."""

from collections.abc import Sequence
from statistics import fmean

import torch
from transformers import AutoModel, AutoTokenizer


def bertscore(hypotheses: Sequence[str], references: Sequence[str], name: str) -> float:
    """The mean F1, on the layer three quarters of the way up the encoder."""
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()

    @torch.no_grad()
    def states(text: str) -> torch.Tensor:
        layers = model(**tokenizer(text, truncation=True, return_tensors="pt"), output_hidden_states=True).hidden_states
        return torch.nn.functional.normalize(layers[(len(layers) - 1) * 3 // 4][0], dim=-1)

    scores = []
    for hypothesis, reference in zip(hypotheses, references, strict=True):
        similarity = states(hypothesis) @ states(reference).T
        precision, recall = similarity.amax(1)[1:-1].mean(), similarity.amax(0)[1:-1].mean()
        scores.append((2 * precision * recall / (precision + recall)).nan_to_num().item())
    return fmean(scores)
