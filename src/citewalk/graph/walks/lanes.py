"""Vector values for Numba: a whole row of an array, held in registers.

Numba's loop vectoriser keeps a running sum of rows in memory, which costs most of the speed of a sparse
product. LLVM lowers these values to whatever vector instructions the processor has.
"""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

ROW_BYTES = 128
"""Arrays are C-contiguous, with rows of two cache lines, or else of as many numbers as the tuple `width` has."""


def empty(rows: int, dtype: Any, row_bytes: int = ROW_BYTES) -> Any:
    """An array for these functions, whose rows do not straddle cache lines."""
    memory = np.empty(rows * row_bytes + ROW_BYTES, np.uint8)
    first = -memory.ctypes.data % ROW_BYTES
    return memory[first : first + rows * row_bytes].view(dtype).reshape(rows, row_bytes // dtype.itemsize)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), lanes.count))


def _lanes_of(array: Any, width: Any) -> _Lanes:
    count = len(width) if isinstance(width, types.BaseTuple) else ROW_BYTES * 8 // array.dtype.bitwidth
    return _Lanes(array.dtype, count)


def _row_pointer(context: Any, builder: Any, lanes: _Lanes, array_type: Any, array: Any, row: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    first = builder.gep(data, [builder.mul(row, row.type(lanes.count))])
    return builder.bitcast(first, context.get_value_type(lanes).as_pointer())


@intrinsic
def load(typing: Any, array: Any, row: Any, width: Any = None) -> Any:
    lanes = _lanes_of(array, width)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row_pointer(context, builder, lanes, array, *values[:2]), align=4)

    return lanes(array, types.intp, width or types.Omitted(None)), emit


@intrinsic
def prefetch(typing: Any, array: Any, row: Any, width: Any) -> Any:
    """Start fetching a row that will soon be loaded."""
    lanes, word = _lanes_of(array, width), ir.IntType(32)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        first = builder.bitcast(_row_pointer(context, builder, lanes, array, *values[:2]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [first.type, word, word, word])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for line in range(0, lanes.count * array.dtype.bitwidth // 8, 64):
            builder.call(fetch, [builder.gep(first, [word(line)]), word(0), word(3), word(1)])

    return types.void(array, types.intp, width), emit


@intrinsic
def store(typing: Any, array: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _row_pointer(context, builder, lanes, array, *values[:2]), align=4)

    return types.void(array, types.intp, lanes), emit


@intrinsic
def filled(typing: Any, array: Any, value: Any, width: Any = None) -> Any:
    """`value` in every lane, in the precision of `array`."""
    lanes = _lanes_of(array, width)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        blank, index = context.get_value_type(lanes)(ir.Undefined), ir.IntType(32)
        first = builder.insert_element(blank, values[1], index(0))
        return builder.shuffle_vector(first, blank, ir.VectorType(index, lanes.count)([0] * lanes.count))

    return lanes(array, array.dtype, width or types.Omitted(None)), emit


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


def _across(operation: Callable[[Any, Any, Any], Any]) -> Any:
    """One number from all the lanes, of which there must be a multiple of eight."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        index, vector = ir.IntType(32), values[0]
        for size in (8, 4, 2, 1):
            masks = (ir.VectorType(index, size)(list(range(at, at + size))) for at in range(0, vector.type.count, size))
            vector = reduce(partial(operation, builder), [builder.shuffle_vector(vector, vector, m) for m in masks])
        return builder.extract_element(vector, index(0))

    def typed(typing: Any, lanes: Any) -> Any:
        return lanes.dtype(lanes), emit

    return intrinsic(typed)


total = _across(lambda builder, left, right: builder.fadd(left, right))
largest = _across(_larger)
