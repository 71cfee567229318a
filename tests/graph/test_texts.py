import pytest

import citewalk
from citewalk.graph import texts
from tests.builders import article, pubmed, write

ABSTRACT = "<Abstract><AbstractText>Fiz1p swells.</AbstractText></Abstract>"


def test_papers_with_text_become_documents(graph, tmp_path, monkeypatch):
    monkeypatch.setattr(texts, "_BATCH", 2)
    graph.ingest(write(tmp_path, pubmed(article(1, 2001, ["Zed A"]))))
    with pytest.raises(citewalk.StoreError, match="no paper in the graph has a title or an abstract"):
        graph.documents()

    both = article(2, 2002, ["Zed A", "Abel B"], title="On FIZ1", inside=ABSTRACT)
    graph.ingest(write(tmp_path, pubmed(both, article(3, None, title="A title"), article(4, inside=ABSTRACT))))
    first, *others = graph.documents()
    assert (first.paper, first.year, first.authors) == ("PMID:2", 2002, ["Zed A", "Abel B"])
    assert [(part.kind, first.text_of(part)) for part in first.sections] == [
        ("title", "On FIZ1"),
        ("abstract", "Fiz1p swells."),
    ]
    assert [document.text for document in others] == ["A title", "Fiz1p swells."]
    assert [document.id for document in graph.documents([4, "PMID:2", "4"])] == ["PMID:4", "PMID:2"]
    with pytest.raises(citewalk.StoreError, match="no title or abstract for PMID:1;"):
        graph.documents([1, 2])
    with pytest.raises(citewalk.UnknownNameError):
        graph.documents(5)
