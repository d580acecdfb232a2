"""Eight-bit forms of the linear and LSTM layers, which stand in for them in the ONNX graph.

They are over twice as fast. Their inputs are scaled by a range fixed in training and never by the
batch's own, so that a sentence's result does not depend on its neighbours.
"""

from typing import Any

import torch
from torch import Tensor, nn

# Weights keep seven bits: with eight, processors without VNNI overflow when they add products.
_WEIGHT_LIMIT = 63
_SATURATED = 20.0


class Reach(nn.Module):
    """Tracks how large a layer's inputs get in training."""

    value: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("value", torch.tensor(8.0))

    def forward(self, inputs: Tensor) -> Tensor:
        if self.training:
            low, high = inputs.detach().aminmax()
            self.value.lerp_(torch.maximum(-low, high).float(), 0.02)
        return inputs


def _quantized(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Rows of weights as columns of integers, and each column's scale."""
    scale = weight.abs().amax(-1).clamp(min=1e-6) / _WEIGHT_LIMIT
    return (weight / scale[..., None]).round().to(torch.int8).transpose(-1, -2), scale


class _IntegerLinear(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, inputs: Tensor, step: Tensor, weight: Tensor, scale: Tensor, bias: Tensor) -> Tensor:
        return inputs.new_zeros(*inputs.shape[:-1], len(bias))

    @staticmethod
    def symbolic(graph: Any, inputs: Any, step: Any, weight: Any, scale: Any, bias: Any) -> Any:
        middle = graph.op("Constant", value_t=torch.tensor(128, dtype=torch.uint8))
        zero = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        integers = graph.op("QuantizeLinear", inputs, step, middle)
        product = graph.op("com.microsoft::MatMulIntegerToFloat", integers, weight, step, scale, middle, zero, bias)
        return product.setType(inputs.type().with_sizes([None] * inputs.type().dim()))


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None, reach: Reach) -> Tensor:
    if not torch.onnx.is_in_onnx_export():
        return nn.functional.linear(reach(inputs), weight, bias)
    bias = torch.zeros(int(weight.shape[0])) if bias is None else bias
    return _IntegerLinear.apply(inputs, reach.value / 127, *_quantized(weight), bias)


class _IntegerLSTM(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, inputs: Tensor, lengths: Tensor, width: int, *weights: Tensor) -> Tensor:
        return inputs.new_zeros(inputs.shape[0], 2, inputs.shape[1], width)

    @staticmethod
    def symbolic(graph: Any, inputs: Any, lengths: Any, width: int, *weights: Any) -> Any:
        from_inputs, input_scale, from_state, state_scale, bias, zero = weights
        absent = graph.op("prim::Constant")
        absent.setType(torch._C.OptionalType.ofTensor())
        arguments = (
            from_inputs,
            from_state,
            bias,
            lengths,
            absent,
            absent,
            absent,
            input_scale,
            zero,
            state_scale,
            zero,
        )
        states = graph.op(
            "com.microsoft::DynamicQuantizeLSTM", inputs, *arguments, hidden_size_i=width, direction_s="bidirectional"
        )
        return states.setType(inputs.type().with_sizes([None] * 4))


def bilstm(inputs: Tensor, lengths: Tensor, directions: tuple[nn.LSTM, nn.LSTM], reach: Reach) -> Tensor:
    """ONNX Runtime's kernel scales by the extremes it finds, so both are put in its way.

    Two more input features hold ± the reach, and two more units saturate at ± the most a state can be.
    """
    width = directions[0].hidden_size

    def gates(name: str) -> Tensor:
        """Direction × gate × unit × input, in ONNX's order of gates, with the two units added."""
        stacked = torch.stack([getattr(lstm, name) for lstm in directions]).reshape(2, 4, width, -1)
        return nn.functional.pad(stacked[:, [0, 3, 1, 2]], (0, 0, 0, 2))

    weights = [
        nn.functional.pad(gates(name), (0, 2)).reshape(2, 4 * (width + 2), -1)
        for name in ("weight_ih_l0", "weight_hh_l0")
    ]
    saturation = torch.tensor([[0.0] * width + [_SATURATED, sign * _SATURATED] for sign in (1, 1, 1, -1)])
    biases = [gates("bias_ih_l0") + saturation[..., None], gates("bias_hh_l0")]
    bias = torch.cat([part.reshape(2, -1) for part in biases], dim=1)

    extremes = torch.stack([reach.value, -reach.value]).expand(inputs.shape[0], inputs.shape[1], 2)
    inputs = torch.cat([inputs.clamp(-reach.value, reach.value), extremes], dim=-1).transpose(0, 1)
    zero = torch.zeros(2, 4 * (width + 2), dtype=torch.int8)
    states = _IntegerLSTM.apply(
        inputs, lengths.int(), width + 2, *_quantized(weights[0]), *_quantized(weights[1]), bias, zero
    )
    return states[..., :width].permute(2, 0, 1, 3).flatten(2)
