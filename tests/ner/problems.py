"""Random problems for the CRF, small enough to enumerate."""

import numpy as np

from citewalk.ner.crf.design import Block, Design, Entries
from citewalk.ner.crf.objective import Problem

FEATURES = 12


def random_problem(seed, tag_count=5, lengths=(1, 3, 4, 2)):
    """With real-valued, repeated and absent features, and the dense matrix that they stand for."""
    rng, size = np.random.default_rng(seed), sum(lengths)
    blocks, dense = [], np.zeros((size, FEATURES))
    for row_count in (None, 3, 5):
        rows = None if row_count is None else rng.integers(row_count, size=size, dtype=np.int32)
        count = 2 * (row_count or size)
        entries = Entries(
            rng.integers(row_count or size, size=count, dtype=np.int32),
            rng.integers(-1, FEATURES, size=count, dtype=np.int32),
            (rng.integers(-8, 9, size=count) / 4).astype(np.float32),
        )
        blocks.append(Block(rows, row_count or 0, [entries]))
        for row, feature, strength in zip(*entries, strict=True):
            dense[row if rows is None else rows == row, feature] += strength * (feature >= 0)
    tags = rng.integers(tag_count, size=size, dtype=np.int32)
    return Problem(Design(size, FEATURES, blocks), np.cumsum([0, *lengths]), tags, tag_count), dense
