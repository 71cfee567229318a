"""Vector values for Numba: a whole row of an array, held in registers.

Numba's loop vectoriser keeps a running sum of rows in memory, which costs most of the speed of a sparse
product. LLVM lowers these values to whatever vector instructions the processor has.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

ROW_BYTES = 128
"""Every array that these functions see is C-contiguous with rows of this size: two cache lines."""


def empty(rows: int, dtype: Any) -> Any:
    """An array for these functions, whose rows do not straddle cache lines."""
    memory = np.empty((rows + 1) * ROW_BYTES, np.uint8)
    first = -memory.ctypes.data % ROW_BYTES
    return memory[first : first + rows * ROW_BYTES].view(dtype).reshape(rows, ROW_BYTES // dtype.itemsize)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.count = dtype, ROW_BYTES * 8 // dtype.bitwidth
        super().__init__(f"Lanes({dtype})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), lanes.count))


def _row_pointer(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    vector = context.get_value_type(_Lanes(array_type.dtype))
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])


@intrinsic
def load(typing: Any, array: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row_pointer(context, builder, array, *values), align=4)

    return _Lanes(array.dtype)(array, types.intp), emit


@intrinsic
def store(typing: Any, array: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _row_pointer(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.intp, lanes), emit


@intrinsic
def filled(typing: Any, array: Any, value: Any) -> Any:
    """`value` in every lane, in the precision of `array`."""
    lanes = _Lanes(array.dtype)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        blank, index = context.get_value_type(lanes)(ir.Undefined), ir.IntType(32)
        first = builder.insert_element(blank, values[1], index(0))
        return builder.shuffle_vector(first, blank, ir.VectorType(index, lanes.count)([0] * lanes.count))

    return lanes(array, array.dtype), emit


def _binary(operation: Callable[[Any, Any, Any], Any]) -> Any:
    def typed(typing: Any, left: Any, right: Any) -> Any:
        return left(left, left), lambda context, builder, signature, values: operation(builder, *values)

    return intrinsic(typed)


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


add = _binary(lambda builder, left, right: builder.fadd(left, right, flags=["contract"]))
subtract = _binary(lambda builder, left, right: builder.fsub(left, right, flags=["contract"]))
multiply = _binary(lambda builder, left, right: builder.fmul(left, right, flags=["contract"]))
maximum = _binary(_larger)
