"""Adapt a Hugging Face encoder to a kind of text: more characters, more masked-language training."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer, get_linear_schedule_with_warmup

from ..ml.alphabet import MIN_CHARACTER_COUNT

logger = logging.getLogger(__name__)

WINDOW = 62
BATCH_SIZE = 24
MASKED_SHARE = 0.25
CHECKPOINT_STEPS = 200


def load_masked_model(name: str, layers: int | None) -> Any:
    """A masked language model, or if a number is given its lowest layers."""
    overrides: dict[str, Any] = {"num_hidden_layers": layers} if layers else {}
    return AutoModelForMaskedLM.from_pretrained(name, **overrides)


def adapt_encoder(
    name: str,
    passages: Sequence[str],
    output: Path,
    *,
    steps: int,
    layers: int | None = None,
    window: int = WINDOW,
    masked_share: float = MASKED_SHARE,
) -> None:
    """Continue an encoder's masked-language training and save it as a Hugging Face folder.

    name (str): A Hugging Face model name or folder.
    passages (Sequence[str]): Running text, in the character forms that the encoder will be given.
    output (Path): The folder to write.
    steps (int): Updates, each over 24 windows.
    layers (int | None): Keep only this many of the lowest layers.
    window (int): The characters in one sample.
    masked_share (float): How many of them are hidden.
    """
    model = load_masked_model(name, layers).train()
    tokenizer = AutoTokenizer.from_pretrained(name)
    text = "".join(passages).replace("\n", "、")
    known = tokenizer.get_vocab()
    counts = Counter(text)
    tokenizer.add_tokens([c for c, n in counts.items() if n >= MIN_CHARACTER_COUNT and c not in known])
    model.resize_token_embeddings(len(tokenizer))
    rows = tokenizer.get_vocab()

    optimizer = torch.optim.AdamW(model.parameters(), lr=1.5e-4, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 15, steps)
    rng = random.Random(0)
    for step in range(1, steps + 1):
        starts = [rng.randrange(len(text) - window) for _ in range(BATCH_SIZE)]
        windows = [[rows.get(c, tokenizer.unk_token_id) for c in text[s : s + window]] for s in starts]
        ids = torch.tensor([[tokenizer.cls_token_id, *w, tokenizer.sep_token_id] for w in windows])
        hidden = torch.rand(ids.shape) < masked_share
        hidden[:, [0, -1]] = False
        masked = ids.masked_fill(hidden & (torch.rand(ids.shape) < 0.9), tokenizer.mask_token_id)
        # Scoring the whole vocabulary at the hidden positions alone saves a fifth of the time.
        hook = model.get_output_embeddings().register_forward_pre_hook(
            lambda _, inputs, hidden=hidden: inputs[0][hidden]
        )
        with torch.autocast("cpu", torch.bfloat16):
            loss = torch.nn.functional.cross_entropy(model(masked).logits, ids[hidden])
        hook.remove()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % 20 == 0:
            logger.info("step %d: loss %.2f", step, loss.item())
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            model.save_pretrained(output)
            tokenizer.save_pretrained(output)
