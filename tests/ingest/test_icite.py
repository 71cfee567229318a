import io
import zipfile

import pytest

from citewalk.ingest import icite
from citewalk.ingest.records import EVERYTHING, Batch, FormatError, Selection

PAIRS = [(1, 2), (30, 2), (2, 400)]
CLEAN = "citing,referenced\n1,2\n30,2\n2,400\n"


def read(text, selection=EVERYTHING):
    head = text.removeprefix("\ufeff")
    assert icite.recognises(head)
    found = list(icite.read(io.BytesIO(text.encode()), head, selection))
    pairs = [pair for one in found if isinstance(one, Batch) for pair in one.rows.select("citing", "cited").rows()]
    return pairs, sum(one.times for one in found if not isinstance(one, Batch))


@pytest.fixture(params=[12, 1 << 20])
def any_block_size(request, monkeypatch):
    monkeypatch.setattr(icite, "BLOCK_CHARACTERS", request.param * 2)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r").rstrip(),
        "\ufeffOur citations;\r\n;\r\nCiting; REFERENCED\r\n1;2\r\n\r\n;\r\n30.0; 2\r\n2;400\r\n",
        '"","referenced","citing"\n"1","2","1"\n"2","2","30"\n"3","400","2"\n',
        "citing\tcited\t\n1\t2\t\n# a note\nciting\tcited\t\nPMID:30\t2\n2\t400\n",
    ],
)
def test_a_file_saved_again_gives_the_same(text, any_block_size):
    assert read(text) == (PAIRS, 0)


@pytest.mark.parametrize(
    "row",
    ["5", "5,", "5,x", "5,6,7", "0,5", "-5,6", "5.5,6", "1.2E+07,6", "#REF!,6", '"5,6', '5,"', "x^,1", "9" * 20 + ",6"],
)
def test_a_bad_row_names_its_line(row, any_block_size):
    with pytest.raises(FormatError, match="not a pair of PMIDs") as error:
        read(f"{CLEAN}{row}\n7,8\n")
    assert error.value.line == 5
    with pytest.raises(FormatError, match="not a pair of PMIDs"):
        read(f"citing,referenced\n{row}\n")


def test_a_selection_applies_to_both_ends_and_lifts_the_limit(any_block_size, monkeypatch):
    monkeypatch.setattr(icite, "MOST_ROWS", 2)
    assert read(CLEAN, Selection(pmids=frozenset((1, 2)))) == ([(1, 2)], 2)
    assert read(CLEAN, Selection(pmids=frozenset())) == ([], 3)
    with pytest.raises(FormatError, match=r"over 2 citations.*--linked-only"):
        read(CLEAN)


def test_other_tables_are_not_taken_for_citations():
    assert not any(map(icite.recognises, ["1,2\n3,4\n", "pmid,gene\n1,FIZ1\n", "Papers citing us,cited\n"]))


def test_the_real_collection(shared_data):
    with zipfile.ZipFile(shared_data / "formats" / "icite" / "open_citation_collection.zip") as archive:
        text = archive.read("open_citation_collection.csv").decode()
    pairs, _ = read(text)
    assert len(pairs) == 100
    assert [f"{citing},{cited}" for citing, cited in pairs] == text.split()[1:]
