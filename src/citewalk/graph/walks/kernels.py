"""Compiled inner loops of the block solver. Sparse matrices arrive as (indptr, indices, data)."""

from typing import Any

import numpy as np
from numba import njit

from citewalk.graph.walks import ranking
from citewalk.graph.walks.lanes import add, filled, load, maximum, multiply, store, subtract

_pack = njit(ranking.pack)
_RUN = 64


@njit(inline="always")
def _weighted_sum(indices: Any, data: Any, first: int, end: int, x: Any) -> Any:
    total = filled(x, 0.0)
    for entry in range(first, end):
        total = add(total, multiply(filled(x, data[entry]), load(x, indices[entry])))
    return total


@njit(inline="always")
def _row_times(indptr: Any, indices: Any, data: Any, row: int, x: Any) -> Any:
    first, end = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
    if end - first <= _RUN:
        return _weighted_sum(indices, data, first, end, x)
    # A hub's thousands of terms are summed in runs, or their rounding errors would pass the tolerance.
    total = filled(x, 0.0)
    while first < end:
        stop = min(first + np.uint64(_RUN), end)
        total = add(total, _weighted_sum(indices, data, first, stop, x))
        first = stop
    return total


@njit(nogil=True, cache=True)
def product(matrix: Any, x: Any, result: Any) -> None:
    """`result = matrix @ x`."""
    for row in range(len(result)):
        store(result, row, _row_times(matrix[0], matrix[1], matrix[2], row, x))


@njit(nogil=True, cache=True)
def solve(
    matrix: Any,
    constants: Any,
    first: int,
    x: Any,
    relaxation: float,
    sweeps: int,
    limit: float,
    by_sum: bool,
) -> None:
    """Solve `x = matrix @ x + b` by over-relaxation. Lane `i` takes row `first + i` of `constants` as `b`.

    A lane stops once the sum of its residuals is under `limit`, or else once their maximum is under `limit`
    times its largest constant. Its answer does not depend on the other lanes.
    """
    indptr, indices, data = matrix
    size, width = x.shape
    used = min(width, len(constants[0]) - 1 - first)
    slot_of = np.zeros(size, np.uint32)  # slot 0 holds zeros, for all nodes without a constant
    slots = np.zeros((min(size, np.int64(constants[0][first + used] - constants[0][first])) + 1, width), x.dtype)
    taken = 0
    for lane in range(used):
        for entry in range(constants[0][first + lane], constants[0][first + lane + 1]):
            node = constants[1][entry]
            if slot_of[node] == 0:
                taken += 1
                slot_of[node] = taken
            slots[slot_of[node], lane] += constants[2][entry]

    zero = filled(x, 0.0)
    for node in range(size):
        store(x, node, zero)
    factors, errors = np.full((1, width), relaxation, x.dtype), np.empty((1, width), x.dtype)
    limits = np.empty(width)
    for lane in range(width):
        limits[lane] = limit if by_sum else limit * slots[:, lane].max()
    for _ in range(sweeps):
        factor, error = load(factors, 0), zero
        for node in range(size):
            current = load(x, node)
            residual = subtract(add(_row_times(indptr, indices, data, node, x), load(slots, slot_of[node])), current)
            store(x, node, add(current, multiply(factor, residual)))
            magnitude = maximum(residual, subtract(zero, residual))
            error = add(error, magnitude) if by_sum else maximum(error, magnitude)
        store(errors, 0, error)
        running = False
        for lane in range(width):
            if errors[0, lane] <= limits[lane]:
                factors[0, lane] = 0
            running |= factors[0, lane] > 0
        if not running:
            return


@njit(nogil=True, cache=True)
def offer(starts: Any, x: Any, genes: Any, excluded: Any, best: Any, floors: Any) -> None:
    """Score each query against the gene of each lane of `x`, and keep each query's best keys in a heap.

    `floors` repeats each heap's lowest score, so that most queries are done without touching their heap.
    """
    scores = np.empty((1, x.shape[1]), x.dtype)
    rounded = np.empty(1, np.float32)
    bits = rounded.view(np.int32)
    for query in range(len(best)):
        store(scores, 0, _row_times(starts[0], starts[1], starts[2], query, x))
        floor, contenders = floors[query], 0
        for lane in range(x.shape[1]):
            contenders += np.float32(scores[0, lane]) >= floor
        if contenders == 0:
            continue
        for lane in range(len(genes)):
            rounded[0] = scores[0, lane]
            if rounded[0] < floors[query]:
                continue
            key = _pack(np.int64(bits[0]), genes[lane])
            if key > best[query, 0] and not _has_entry(excluded[0], excluded[1], query, genes[lane]):
                _replace_lowest(best, query, key)
                bits[0] = max(best[query, 0] >> 32, 1)
                floors[query] = rounded[0]


@njit(inline="always")
def _has_entry(indptr: Any, indices: Any, row: int, column: int) -> bool:
    low, high = np.int64(indptr[row]), np.int64(indptr[row + 1])
    while low < high:
        middle = (low + high) // 2
        if indices[middle] == column:
            return True
        low, high = (middle + 1, high) if indices[middle] < column else (low, middle)
    return False


@njit(inline="always")
def _replace_lowest(heaps: Any, row: int, key: int) -> None:
    size, place = heaps.shape[1], 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and heaps[row, child + 1] < heaps[row, child]:
            child += 1
        if heaps[row, child] >= key:
            break
        heaps[row, place] = heaps[row, child]
        place = child
    heaps[row, place] = key
