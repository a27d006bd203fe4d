"""A small builder of ONNX graphs whose weights lie in safetensors files."""

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from emendo.models.export.weights import Stored

OPSETS = {"": 21, "com.microsoft": 1}
IR_VERSION = 10


class Graph:
    def __init__(self, stored: dict[str, Stored]) -> None:
        self._stored = stored
        self._nodes: list[NodeProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._outputs: list[ValueInfoProto] = []
        self._initializers: dict[str, TensorProto] = {}
        self._numbers = count()

    def input(self, name: str, shape: list[str | int], kind: int = TensorProto.INT64) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str, kind: int = TensorProto.FLOAT) -> str:
        """`value` is `name` from now on, since an Identity node would copy it."""
        for node in self._nodes:
            for names in (node.input, node.output):
                names[:] = [name if old == value else old for old in names]
        self._outputs.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def weight(self, name: str) -> str:
        file, offset, array = self._stored[name]
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL)
        for key, value in {"location": file, "offset": offset, "length": array.nbytes}.items():
            tensor.external_data.add(key=key, value=str(value))
        self._initializers[name] = tensor
        return name

    def constant(self, value: Any, dtype: type = np.int64) -> str:
        name = f"{np.dtype(dtype)} {value}"
        self._initializers[name] = numpy_helper.from_array(np.array(value, dtype), name)
        return name

    def __call__(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, results: int, operator: str, *inputs: str, **attributes: Any) -> list[str]:
        """Add a node with so many outputs. ONNX Runtime's own operators are named with their domain."""
        domain, _, name = operator.rpartition(".")
        outputs = [f"{name}{next(self._numbers)}" for _ in range(results)]
        self._nodes.append(helper.make_node(name, inputs, outputs, domain=domain, **attributes))
        return outputs

    def each(self, body: Callable[..., str], sequences: Mapping[str, int]) -> str:
        """The sequence of what `body` makes of an item of each of the `sequences`, given with their types."""
        items = {f"item{next(self._numbers)}": kind for kind in sequences.values()}
        outer, self._nodes = self._nodes, []
        result = helper.make_tensor_value_info(body(*items), TensorProto.FLOAT, None)
        inputs = [helper.make_tensor_value_info(name, kind, None) for name, kind in items.items()]
        graph, self._nodes = helper.make_graph(self._nodes, "each", inputs, [result]), outer
        return self("SequenceMap", *sequences, body=graph)

    def model(self, name: str) -> ModelProto:
        graph = helper.make_graph(
            self._nodes, name, self._inputs, self._outputs, [*self._initializers.values()]
        )
        opsets = [helper.make_opsetid(domain, version) for domain, version in OPSETS.items()]
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION, producer_name="emendo")
