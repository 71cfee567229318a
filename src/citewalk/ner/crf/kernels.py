"""The inner loops. A table has a row of numbers for each token or feature: one for each tag, and then padding.

`width` is a tuple as long as a row. Its length is part of its type, so Numba compiles each loop for rows of just
that size, and keeps a whole row in registers.
"""

from typing import Any

import numpy as np
from numba import njit

from citewalk.graph.walks import lanes
from citewalk.graph.walks.lanes import add, filled, load, maximum, multiply, store, subtract, total

kernel = njit(cache=True, nogil=True, error_model="numpy")
_inlined = njit(cache=True, nogil=True, inline="always")

Width = tuple[int, ...]
LOOKAHEAD = np.uint64(48)


def new_table(rows: int, tag_count: int, dtype: Any = np.float32) -> Any:
    table = lanes.empty(rows, np.dtype(dtype), -(-tag_count // 8) * 8 * np.dtype(dtype).itemsize)
    table[:] = 0
    return table


def table_of(rows: int, tag_count: int, features: Any, tags: Any, weights: Any) -> Any:
    table = new_table(rows, tag_count)
    table[features, tags] = weights
    return table


def width_of(table: Any) -> Width:
    return (0,) * int(table.shape[1])


@_inlined
def _plus_row(sums: Any, strength: Any, table: Any, row: Any, width: Width) -> Any:
    return add(sums, multiply(filled(table, strength, width), load(table, row, width)))


@kernel
def product(indptr: Any, indices: Any, strengths: Any, table: Any, out: Any, width: Width) -> None:
    """`out` becomes a CSR matrix times `table`. `indptr` may be a slice of the matrix's.

    `indices` must have LOOKAHEAD more than the matrix has entries.
    """
    for row in range(len(indptr) - 1):
        # Two sums, so that an addition need not wait for the one before it.
        even = odd = filled(table, 0, width)
        entry, stop = indptr[row], indptr[row + 1]
        while entry + np.uint64(1) < stop:
            other = entry + np.uint64(1)
            lanes.prefetch(table, indices[entry + LOOKAHEAD], width)
            lanes.prefetch(table, indices[other + LOOKAHEAD], width)
            even = _plus_row(even, strengths[entry], table, indices[entry], width)
            odd = _plus_row(odd, strengths[other], table, indices[other], width)
            entry += np.uint64(2)
        if entry < stop:
            lanes.prefetch(table, indices[entry + LOOKAHEAD], width)
            even = _plus_row(even, strengths[entry], table, indices[entry], width)
        store(out, row, add(even, odd))


@kernel
def add_rows(rows: Any, sources: Any, strengths: Any, table: Any, out: Any, width: Width) -> None:
    """Add rows of `table` to rows of `out`, passing over negative sources."""
    for entry in range(len(rows)):
        lanes.prefetch(table, sources[min(entry + np.intp(LOOKAHEAD), len(rows) - 1)], width)
        strength = strengths[entry] * (sources[entry] >= 0)  # a branch here could not be predicted
        sums = load(out, rows[entry], width)
        store(out, rows[entry], _plus_row(sums, strength, table, max(sources[entry], 0), width))


@kernel
def lowered(scores: Any, tag_count: int, floor: float, out: Any, width: Width) -> float:
    """Shift each token's scores so that the best is 0, ready for `exp`. Gives the sum of the shifts."""
    shifts, padding = 0.0, np.zeros(len(width), scores.dtype)
    padding[tag_count:] = -np.inf
    for token in range(len(scores)):
        row = add(load(scores, token, width), load(padding, 0, width))
        best = lanes.largest(row)
        shifts += best
        store(out, token, maximum(subtract(row, filled(out, best, width)), filled(out, floor, width)))
    return shifts


@_inlined
def _step(chances: Any, row: int, moves: Any, width: Width) -> Any:
    # The number of tags is odd.
    even, odd = multiply(filled(moves, chances[row, 0], width), load(moves, 0, width)), filled(moves, 0, width)
    for pair in range(len(moves) // 2):
        odd = _plus_row(odd, chances[row, 2 * pair + 1], moves, 2 * pair + 1, width)
        even = _plus_row(even, chances[row, 2 * pair + 2], moves, 2 * pair + 2, width)
    return add(even, odd)


@kernel
def forward_backward(
    bounds: Any, odds: Any, moves: Any, moves_back: Any, ahead: Any, behind: Any, width: Width
) -> float:
    """The sum of the sentences' log partition functions, from `exp` of the scores and of the transitions.

    `ahead * behind` becomes each tag's chance. `odds` is rescaled, so that the chance of a run of tags is
    `ahead` at its first, times `moves` and `odds` at each later one, times `behind` at its last.
    """
    log_sum, onward, is_tag = 0.0, np.empty((1, len(width)), odds.dtype), np.zeros(len(width), odds.dtype)
    is_tag[: len(moves)] = 1
    for sentence in range(len(bounds) - 1):
        first, last, scale = bounds[sentence], bounds[sentence + 1] - 1, 1.0
        for token in range(first, last + 1):
            arriving = _step(ahead, token - 1, moves, width) if token > first else load(is_tag, 0, width)
            reached = multiply(load(odds, token, width), arriving)
            size = total(reached)
            # Rescaling only now and then spares each token the wait for a sum and a division.
            if token == last or not 1e-4 < size < 1e4:
                shrink = filled(odds, odds.dtype.type(1) / size, width)
                reached = multiply(reached, shrink)
                store(odds, token, multiply(load(odds, token, width), shrink))
                scale *= size
                if not 1e-200 < scale < 1e200:
                    log_sum, scale = log_sum + np.log(scale), 1.0
            store(ahead, token, reached)
        log_sum += np.log(scale)
        store(behind, last, filled(odds, 1, width))
        for token in range(last, first, -1):
            store(onward, 0, multiply(load(odds, token, width), load(behind, token, width)))
            store(behind, token - 1, _step(onward, 0, moves_back, width))
    return log_sum


@kernel
def residuals(
    bounds: Any, tags: Any, odds: Any, ahead: Any, behind: Any, scores: Any, flows: Any, width: Width
) -> float:
    """After `forward_backward`: each score becomes its tag's chance less the truth. Gives the true tags' scores' sum.

    `flows * moves` becomes the expected count of each transition.
    """
    true_sum, truths = 0.0, np.eye(len(width), dtype=odds.dtype)
    recent = np.empty(flows.shape, odds.dtype)  # one sentence's, since single precision cannot sum them all
    for sentence in range(len(bounds) - 1):
        recent[:] = 0
        for token in range(bounds[sentence], bounds[sentence + 1]):
            true_sum += scores[token, tags[token]]
            chances = multiply(load(ahead, token, width), load(behind, token, width))
            store(scores, token, subtract(chances, load(truths, tags[token], width)))
            if token > bounds[sentence]:
                onward = multiply(load(odds, token, width), load(behind, token, width))
                for tag in range(len(flows)):
                    flow = multiply(filled(odds, ahead[token - 1, tag], width), onward)
                    store(recent, tag, add(load(recent, tag, width), flow))
        flows += recent
    return true_sum
