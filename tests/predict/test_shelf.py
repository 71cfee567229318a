import datetime
import shutil
from pathlib import Path

import numpy as np
import pytest

import citewalk
from citewalk import demo
from tests.builders import World, article, feature, literature, pubmed, write

HEAD = "Head03 H"


class Watched:
    """A graph that notes whether a call trains."""

    def __init__(self, db):
        self.db, self.models = db, Path(db) / "citewalk.models"

    def trains(self, **options):
        stages = []
        with citewalk.open(self.db, progress=lambda stage, share: stages.append(stage)) as graph:
            self.answer = graph.recommend(HEAD, **options)
        assert self.answer.model == "learned"
        return any(stage.startswith("Training") for stage in stages)

    def ingest(self, folder, *texts):
        with citewalk.open(self.db) as graph:
            graph.ingest(write(folder, *texts))

    def files(self):
        return sorted(path.name for path in self.models.glob("*.npz"))


@pytest.fixture
def watched(labs_db, tmp_path_factory):
    db = tmp_path_factory.mktemp("copy") / "graph"
    shutil.copytree(labs_db, db, ignore=shutil.ignore_patterns("citewalk.models"))
    return Watched(db)


def test_training_happens_on_first_need_and_when_a_year_completes(watched, tmp_path):
    assert watched.trains()
    before = {row.symbol: row.score for row in watched.answer}
    assert not watched.trains()

    for pmid, year in ((5, 2003), (6, 2008), (7, 2021)):
        paper = article(pmid, year, ["Lab03member2007 A", "Novice N"])
        watched.ingest(tmp_path, pubmed(paper), feature(900), literature((pmid, 31), (pmid, 900)))
        assert not watched.trains()
    after = {row.symbol: row.score for row in watched.answer}
    assert "GEN900" in after, "the stored model scores a gene that it never saw"
    assert len(after.keys() & before.keys()) >= 15, "one late paper does not make all others look old"

    watched.ingest(tmp_path, *World.of_labs(0, range(2000, 2009)).texts()[:3])
    assert watched.trains()
    assert watched.files() == ["learned-through-2007.npz", "learned-through-2008.npz"]


def test_a_few_recent_years_of_one_lab_leave_the_model_alone(new_db, tmp_path):
    watched = Watched(World.of_labs(0).load(new_db("embedded"), tmp_path))

    def add(*years_and_counts):
        dated = {10_000 * year + place: year for year, count in years_and_counts for place in range(count)}
        papers = [article(pmid, year, [HEAD]) for pmid, year in dated.items()]
        watched.ingest(tmp_path, pubmed(*papers), literature(*((pmid, 31) for pmid in dated)))

    add((2007, 250))
    assert watched.trains()
    add((2024, 20), (2025, 20))
    assert not watched.trains()


def test_a_later_model_never_serves_an_earlier_year(watched):
    assert watched.trains()
    assert not watched.trains(before=2008)
    assert watched.trains(before=2007)
    assert watched.files() == ["learned-through-2006.npz", "learned-through-2007.npz"]


def test_the_running_year_is_not_trained_on(new_db, tmp_path):
    now = datetime.date.today().year
    with citewalk.open(World.of_labs(0, range(now - 6, now + 1)).load(new_db("embedded"), tmp_path)) as graph:
        assert graph.train().through == now - 1


def test_a_large_change_to_the_past_makes_a_model_stale(watched, labs, tmp_path):
    assert watched.trains()
    watched.ingest(tmp_path, literature(*((pmid, 1 + pmid % 240) for pmid in labs.years)))
    assert watched.trains()


def test_training_on_command_repeats_itself_whatever_the_threads(watched):
    with citewalk.open(watched.db) as graph:
        one, other = graph.train(threads=1), graph.train(threads=3)
    assert all(np.array_equal(one.parameters[name], other.parameters[name]) for name in one.parameters)
    assert not watched.trains()


def test_a_damaged_model_is_trained_again_and_a_newer_one_refused(watched):
    watched.trains()
    path = watched.models / watched.files()[0]
    whole, arrays = path.read_bytes(), dict(np.load(path))
    for damaged in (whole[:-100], whole[:2000] + bytes(50) + whole[2050:], b""):
        path.write_bytes(damaged)
        assert watched.trains()
    np.savez(path, **arrays | {"format": np.array(99)})
    with pytest.raises(citewalk.StoreError, match="format 99"):
        watched.trains()


def test_a_model_that_cannot_be_kept_still_answers(watched):
    watched.models.write_text("in the way")
    with pytest.warns(citewalk.CitewalkWarning, match="cannot keep the model"):
        assert watched.trains()
    with pytest.raises(citewalk.StoreError, match="cannot keep the model"):
        citewalk.open(watched.db).train()


@pytest.mark.parametrize("graph_and_year", ["sample", "first years"])
def test_too_little_history_gives_the_walk_and_says_so(sample_db, labs_db, graph_and_year):
    db, author, before = (sample_db, demo.AUTHOR, None) if graph_and_year == "sample" else (labs_db, HEAD, 2002)
    with citewalk.open(db) as graph:
        with pytest.warns(citewalk.CitewalkWarning, match="too little history"):
            result = graph.recommend(author, before=before)
        assert result.model == "full"
        assert list(result) == list(graph.recommend(author, before=before, model="full"))
        with pytest.raises(citewalk.TooLittleHistoryError):
            graph.train(before=before)
        with pytest.raises(citewalk.TooLittleHistoryError):
            graph.recommend(author, before=before, model="pra")
