"""Between torch modules and ONNX files. The file is the only stored copy of the weights."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from .layers import BiLSTM
from .quantized import IntegerBiLSTM

_HALF = ".half"


def _widening(name: str) -> onnx.NodeProto:
    return onnx.helper.make_node("Cast", [name + _HALF], [name], to=onnx.TensorProto.FLOAT)


@contextmanager
def _as_exported(module: nn.Module) -> Iterator[list[tuple[BiLSTM, IntegerBiLSTM]]]:
    """Put each BiLSTM's eight-bit form in its place for a while."""
    layers = {name: layer for name, layer in module.named_modules() if isinstance(layer, BiLSTM)}
    pairs = [(layer, IntegerBiLSTM(layer.directions, layer.reach).eval()) for layer in layers.values()]
    for name, (_, packed) in zip(layers, pairs, strict=True):
        module.set_submodule(name, packed)
    try:
        yield pairs
    finally:
        for name, layer in layers.items():
            module.set_submodule(name, layer)


def to_onnx(module: nn.Module, inputs: Sequence[Tensor], free_axes: Sequence[int]) -> bytes:
    """Export a module, with its parameters in half precision or eight bits under their torch names.

    free_axes (Sequence[int]): For each input, how many of its leading axes vary.
    """
    names = [f"input{i}" for i in range(len(inputs))]
    axes = {name: {axis: f"{name}_{axis}" for axis in range(n)} for name, n in zip(names, free_axes, strict=True)}
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), _as_exported(module):
        parameters = module.state_dict()
        # Unfolded, the graph keeps each parameter as torch has it; ONNX Runtime folds when it loads.
        torch.onnx.export(
            module, tuple(inputs), buffer, input_names=names, dynamic_axes=axes,  # type: ignore[arg-type]
            do_constant_folding=False, export_params=False, dynamo=False, opset_version=17,
        )  # fmt: skip
    model = onnx.load_from_string(buffer.getvalue())
    graph = model.graph
    # The exporter makes a parameter an alias of any other that happens to equal it.
    for alias in [node for node in graph.node if node.output[0] in parameters]:
        graph.node.remove(alias)
    for name, parameter in parameters.items():
        if not parameter.is_floating_point():
            graph.initializer.append(numpy_helper.from_array(parameter.numpy(), name))
            continue
        graph.initializer.append(numpy_helper.from_array(parameter.numpy().astype(np.float16), name + _HALF))
        users = [node for node in graph.node if name in node.input]
        if [node.op_type for node in users] == ["Gather"]:
            # Widening only the rows that are looked up saves most of the loading time and memory.
            [lookup], rows = users, users[0].output[0]
            lookup.input[0], lookup.output[0] = name + _HALF, rows + _HALF
            graph.node.insert(list(graph.node).index(lookup) + 1, _widening(rows))
        elif users:
            graph.node.insert(0, _widening(name))
    real_inputs = [value for value in graph.input if value.name in names]
    graph.ClearField("input")
    graph.input.extend(real_inputs)
    return model.SerializeToString()


def load_onnx(module: nn.Module, data: bytes) -> None:
    """Give a module the parameters that `to_onnx` stored."""
    stored = onnx.load_from_string(data).graph.initializer
    with _as_exported(module) as pairs:
        module.load_state_dict({t.name.removesuffix(_HALF): torch.tensor(numpy_helper.to_array(t)) for t in stored})
    for layer, packed in pairs:
        packed.restore(layer.directions)
