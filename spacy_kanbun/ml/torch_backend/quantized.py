"""Eight-bit forms of the linear and LSTM layers, which stand in for them in the ONNX graph.

They are over twice as fast. Their inputs are scaled by a range fixed in training and never by the
batch's own, so that a sentence's result does not depend on its neighbours.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

# Weights keep seven bits: with eight, processors without VNNI overflow when they add products.
_WEIGHT_LIMIT = 63
_SATURATED = 20.0
_FROM_INPUTS, _FROM_STATE, *_BIASES = _LSTM_PARAMETERS = ("weight_ih_l0", "weight_hh_l0", "bias_ih_l0", "bias_hh_l0")
# Torch's gates (input, forget, cell, output) in the order that ONNX has them.
_ONNX_GATES = [0, 3, 1, 2]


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
    scale = weight.abs().amax(-1).clamp(min=1e-2) / _WEIGHT_LIMIT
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


class IntegerBiLSTM(nn.Module):
    """A BiLSTM's weights as ONNX Runtime's kernel takes them, so that loading has nothing to convert.

    The kernel scales by the extremes it finds, so both are put in its way: two more input features
    hold ± the reach, and two more units saturate at ± the most that a state can be.
    """

    from_inputs: Tensor
    input_scale: Tensor
    from_state: Tensor
    state_scale: Tensor
    bias: Tensor

    def __init__(self, directions: Sequence[nn.LSTM], reach: Reach) -> None:
        super().__init__()
        self.width = directions[0].hidden_size
        self.reach = reach
        gates = {name: self._packed([getattr(lstm, name).detach() for lstm in directions]) for name in _LSTM_PARAMETERS}
        for weights, scale, name in (
            ("from_inputs", "input_scale", _FROM_INPUTS),
            ("from_state", "state_scale", _FROM_STATE),
        ):
            for buffer, value in zip(
                (weights, scale), _quantized(nn.functional.pad(gates[name], (0, 2)).flatten(1, 2)), strict=True
            ):
                self.register_buffer(buffer, value.contiguous())
        gates[_BIASES[0]][:, :, -2:] = _SATURATED
        gates[_BIASES[0]][:, -1, -1] = -_SATURATED
        self.register_buffer("bias", torch.cat([gates[name].flatten(1) for name in _BIASES], dim=1))

    def _packed(self, parameters: list[Tensor]) -> Tensor:
        """Direction × gate × unit × input, with the two units added."""
        return nn.functional.pad(torch.stack(parameters).reshape(2, 4, self.width, -1)[:, _ONNX_GATES], (0, 0, 0, 2))

    def restore(self, directions: Sequence[nn.LSTM]) -> None:
        """Write these weights back into the LSTMs."""
        packed = {
            _FROM_INPUTS: (self.from_inputs * self.input_scale[:, None]).transpose(1, 2)[..., :-2],
            _FROM_STATE: (self.from_state * self.state_scale[:, None]).transpose(1, 2)[..., :-2],
            **dict(zip(_BIASES, self.bias.chunk(2, dim=1), strict=True)),
        }
        for name, values in packed.items():
            for lstm, gates in zip(directions, values.reshape(2, 4, self.width + 2, -1), strict=True):
                getattr(lstm, name).data.view(4, self.width, -1)[_ONNX_GATES] = gates[:, :-2]

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        reach = self.reach.value
        extremes = torch.stack([reach, -reach]).expand(inputs.shape[0], inputs.shape[1], 2)
        inputs = torch.cat([inputs.clamp(-reach, reach), extremes], dim=-1).transpose(0, 1)
        zero = torch.zeros(2, 4 * (self.width + 2), dtype=torch.int8)
        weights = (self.from_inputs, self.input_scale, self.from_state, self.state_scale, self.bias, zero)
        states = _IntegerLSTM.apply(inputs, lengths.int(), self.width + 2, *weights)
        return states[..., : self.width].permute(2, 0, 1, 3).flatten(2)
