import pytest

import citewalk
from citewalk.ingest.files import read_files
from tests.builders import write

CLEAN = "action,paper,name,person\nmerge,47,Müller G,gerry\nsplit,PMC5,Na Y,her\n"


def read(tmp_path, text):
    reading = read_files(write(tmp_path, text))
    assert reading.sources == {"corrections"}
    return [row[:4] for batch in reading.batches["corrections"] for row in batch.rows()]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeffOur lab;;;\r\n\r\nAction;Paper;Name;Person\r\n"
        "MERGE;PMID: 47;Müller  G;gerry\r\n;;;\r\nSplit;pmc5;Na Y;her\r\n",
        "person\tname\tPMID\taction\tyear\n"
        "gerry\tMüller G\t47.0\tmerge\t2001\nx\tAsh A\t48\t\t\nher\tNa Y\tPMC5\tsplit\n",
    ],
)
def test_corrections_as_spreadsheets_save_them(tmp_path, text):
    expected = [("merge", "PMID:47", "Müller G", "gerry"), ("split", "PMC:PMC5", "Na Y", "her")]
    assert read(tmp_path, text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("merge", "join"), "line 2: 'join' is no action"),
        (CLEAN.replace("47", "4.7E+07x"), "line 2: .* no PMID"),
        (CLEAN.replace("gerry", ""), "line 2: this row lacks"),
        (CLEAN.replace("Müller G", "Müller, G"), "line 2: this row has 5 cells"),
        (CLEAN.replace("person", "who"), "line 1: .* one column named person"),
    ],
)
def test_a_faulty_correction_is_refused_with_its_line(tmp_path, text, cause):
    with pytest.raises(citewalk.InputFileError, match=cause):
        read(tmp_path, text)
