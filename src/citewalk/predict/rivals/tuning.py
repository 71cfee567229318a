"""Choose a model's settings by how well they would have predicted the last year that it may see."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from citewalk.errors import TooLittleHistoryError
from citewalk.graph.walks.threads import Workers
from citewalk.predict.interface import Ranker
from citewalk.predict.uptake import Uptake, measures, rankings_of

Setting = dict[str, float]
Grid = Mapping[str, Sequence[float]]
"""The values to try for each option, in order. The search starts in the middle: the best for yeast in 2003 to 2005."""

_FEWEST_AUTHORS, _MOST_AUTHORS = 20, 3000
_TOP = 20


def tune(make: Callable[[Setting], Ranker], grid: Grid, uptake: Uptake, workers: Workers, name: str) -> Setting:
    """Move one option at a time to a neighbouring value, for as long as MAP@20 in the uptake's year rises."""
    authors = uptake.sample(_MOST_AUTHORS)
    if len(authors) < _FEWEST_AUTHORS:
        raise TooLittleHistoryError
    queries, wanted = uptake.queries("authors", authors), uptake.wanted(_TOP, uptake.known[authors])

    def setting(places: tuple[int, ...]) -> Setting:
        return {option: values[place] for (option, values), place in zip(grid.items(), places, strict=True)}

    @cache
    def quality(places: tuple[int, ...]) -> float:
        keys = make(setting(places)).rank(queries, wanted, Workers(workers.threads))
        return float(measures(rankings_of(keys), uptake.new[authors])["map"].mean())

    best = tuple(len(values) // 2 for values in grid.values())
    for axis, values in enumerate(grid.values()):
        workers.progress(f"Tuning {name} on {uptake.year}", axis / len(grid))
        start = best
        for step in (1, -1):
            while 0 <= best[axis] + step < len(values):
                moved = (*best[:axis], best[axis] + step, *best[axis + 1 :])
                if quality(moved) <= quality(best):
                    break
                best = moved
            if best != start:
                break
    return setting(best)
