"""The network's entries in spaCy's registry."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from spacy.util import registry
from thinc.api import Model

from .network import Network
from .samples import Sample
from .settings import LSTMSettings, Settings


@registry.architectures("spacy-kanbun.LSTMEncoder.v1")
def build_lstm_encoder(character_width: int, pair_width: int, width: int, depth: int) -> LSTMSettings:
    return LSTMSettings(character_width, pair_width, width, depth)


@registry.architectures("spacy-kanbun.Network.v1")
def build_network(
    encoder: Any,
    head_width: int,
    kana_depth: int,
    marks: Literal["nested", "tags"] = "nested",
    auxiliary: Sequence[str] = (),
    encoder_rate: float = 1.0,
    order_weight: float = 1.0,
    syntax_weight: float = 0.5,
) -> Model[Sequence[Sample], dict[str, float]]:
    """A Thinc model from samples to the loss of each task. `Settings` describes the arguments."""
    settings = Settings(
        encoder, head_width, kana_depth, marks, tuple(auxiliary), encoder_rate, order_weight, syntax_weight
    )
    return Model("kanbun_network", _forward, init=_init, shims=[Network(settings)], attrs={"dropout_rate": 0.0})


def network_of(model: Model) -> Network:
    return model.shims[0]  # type: ignore[return-value]


def _init(model: Model, X: Sequence[Sample] = (), Y: None = None) -> None:  # noqa: N803
    network_of(model).initialize(X)


def _forward(model: Model, samples: Sequence[Sample], is_train: bool) -> tuple[dict[str, float], Callable]:
    # The samples hold their own targets, so the gradients are complete once the losses are known.
    return network_of(model).learn(samples, model.attrs["dropout_rate"] if is_train else 0.0), lambda _: []
