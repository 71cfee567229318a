from citewalk.graph.walks.threads import Workers
from citewalk.ner.sections import labelled_in
from citewalk.studies.tagging import runner
from citewalk.studies.tagging.design import Split
from tests.ner.full_texts import full_texts


def test_names_found_in_unlabelled_parts_are_no_mistakes():
    whole = full_texts([1, 2])
    papers = {"PMID:1": whole[:1], "PMID:2": labelled_in(whole[1:], ["abstract"])}
    arms, splits = {"right": lambda *_: whole}, [Split(0, 0, (), tuple(papers))]
    outcome = runner.cross_validate(papers, arms, splits, [1], {"all": runner.everything}, Workers(1))
    assert outcome.counts[0, 0, 1, 0, 0].tolist() == [[11] * 4, [3] * 4]
    assert outcome.notes[0].startswith("In the corpus, the captions of 1 of 2 papers and the bodies of 1 of 2")
