"""The shape of a network, as its config gives it."""

from dataclasses import dataclass
from typing import Any, Literal

AUXILIARY_TASKS = ("segmentation", "pos", "arc", "type")


@dataclass(frozen=True)
class LSTMSettings:
    character_width: int
    pair_width: int
    width: int
    depth: int


@dataclass(frozen=True)
class Settings:
    """
    encoder (LSTMSettings | Model): A BiLSTM's sizes, or a spacy-transformers `TransformerModel`.
    head_width (int): The width of the heads' own layers.
    kana_depth (int): Layers that run in reading order.
    marks (str): "nested" predicts the order and derives the marks; "tags" tags them one by one.
    auxiliary (tuple[str, ...]): Any of `AUXILIARY_TASKS`.
    encoder_rate (float): The encoder's learning rate as a share of the heads'.
    order_weight (float), syntax_weight (float): Multiply those tasks' losses.
    """

    encoder: Any
    head_width: int
    kana_depth: int
    marks: Literal["nested", "tags"]
    auxiliary: tuple[str, ...]
    encoder_rate: float
    order_weight: float
    syntax_weight: float
