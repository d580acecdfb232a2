"""Domain adaptation after Bonnell and Ogihara: masked-language tuning on historical text, then a parser on GSD."""

import logging
import random
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import conllu
import smart_open
import torch
from transformers import AutoModel, AutoTokenizer, BertTokenizer

from ...historical.parses import ParsedWord
from ...ml.alphabet import MIN_CHARACTER_COUNT
from ...ml.torch_backend.bert_parser import BertParser, text_batches
from ..adapt_encoder import BATCH_SIZE, adapt_encoder, load_masked_model
from ..corpora.files import rows_of
from .corpora import split_of

logger = logging.getLogger(__name__)

WINDOW, MASKED_SHARE = 50, 0.15
_BATCH_CHARACTERS = 400
_ENCODER_RATE, _HEAD_RATE = 1e-4, 2e-3

Tree = tuple[str, list[ParsedWord]]


def split_works(path: Path) -> tuple[list[str], list[str]]:
    """Three quarters of the works for tuning, and a quarter for mining rules."""
    tuning: list[str] = []
    mining: list[str] = []
    for row in rows_of(path):
        if split_of(row["work"]) != "test":
            (tuning if zlib.crc32(row["work"].encode()) % 4 else mining).append(row["text"])
    return tuning, mining


def read_trees(path: Path) -> list[Tree]:
    """The sentences of a CoNLL-U file, written without spaces."""
    trees = []
    with smart_open.open(path, encoding="utf-8-sig") as file:
        for sentence in conllu.parse_incr(file):
            text, words = "", []
            for index, token in enumerate(token for token in sentence if isinstance(token["id"], int)):
                if token.get("head") is None or not token.get("upos"):
                    raise ValueError(
                        f"{path} has no head or no UPOS for {token.get('form')} after {text or 'nothing'}."
                    )
                head, dep = (token["head"] - 1, token["deprel"]) if token["head"] else (index, "ROOT")
                words.append(ParsedWord(len(text), len(text) + len(token["form"]), token["upos"], head, dep))
                text += token["form"]
            trees.append((text, words))
    return trees


def cut_encoder(name: str, texts: Iterable[str], output: Path, layers: int = 0) -> None:
    """Save a BERT that reads character by character, with a vector for each character of the texts and no others.

    layers (int): Keep only this many of the lowest layers; 0 keeps all.
    """
    torch.manual_seed(0)
    model = load_masked_model(name, layers)
    known = AutoTokenizer.from_pretrained(name).get_vocab()
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    if not known.keys() >= set(specials):
        raise ValueError(f"{name} is not a BERT: its vocabulary lacks one of {', '.join(specials)}.")
    counts = Counter(character for text in texts for character in text if not character.isspace())
    tokens = specials + sorted(c for c, count in counts.items() if count >= MIN_CHARACTER_COUNT)
    rows = torch.tensor([known.get(token, known["[UNK]"]) for token in tokens])
    vectors, bias = model.get_input_embeddings().weight.data[rows], model.get_output_embeddings().bias.data[rows]
    is_new = torch.tensor([token not in known for token in tokens])
    vectors[is_new] += torch.randn_like(vectors[is_new]) * vectors.std() / 2
    model.resize_token_embeddings(len(tokens), mean_resizing=False)
    model.get_input_embeddings().weight.data.copy_(vectors)
    model.get_output_embeddings().bias.data.copy_(bias)
    model.config.pad_token_id = 0
    model.save_pretrained(output)
    BertTokenizer({token: row for row, token in enumerate(tokens)}, do_lower_case=False).save_pretrained(output)


def tune_encoder(encoder: Path, texts: Sequence[str], output: Path, passes: float) -> None:
    """passes (float): How often each character is seen, with a new masking each time."""
    passages = ["".join(text.split()) for text in texts]
    steps = max(1, round(passes * sum(map(len, passages)) / (WINDOW * BATCH_SIZE)))
    logger.info("%d steps", steps)
    torch.manual_seed(0)
    adapt_encoder(str(encoder), passages, output, steps=steps, window=WINDOW, masked_share=MASKED_SHARE)


def train_parser(encoder: Path, trees: Sequence[Tree], output: Path, epochs: float) -> None:
    """Fine-tune an encoder, with a tagger and a biaffine parser on top, and save them."""
    if not trees:
        raise ValueError("The treebank has no sentences.")
    torch.manual_seed(0)
    pos = sorted({word.pos for _, words in trees for word in words})
    deps = sorted({word.dep for _, words in trees for word in words} - {"ROOT"})
    parser = BertParser(AutoModel.from_pretrained(encoder), AutoTokenizer.from_pretrained(encoder), pos, deps).train()
    batches = text_batches([text if len(text) <= parser.longest else "" for text, _ in trees], _BATCH_CHARACTERS)
    steps = max(1, round(epochs * len(batches)))
    heads = [weight for name, weight in parser.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": list(parser.encoder.parameters()), "lr": _ENCODER_RATE}, {"params": heads, "lr": _HEAD_RATE}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: min((n + 1) * 20 / steps, 1 - n / steps))
    rng = random.Random(0)
    for step in range(steps):
        if step % len(batches) == 0:
            rng.shuffle(batches)
        loss = parser.loss(*zip(*(trees[index] for index in batches[step % len(batches)]), strict=True))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parser.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if (step + 1) % 50 == 0:
            logger.info("step %d of %d: loss %.2f", step + 1, steps, loss.item())
    parser.save(output)
