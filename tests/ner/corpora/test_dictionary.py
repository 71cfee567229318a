import gzip

import pytest

from citewalk import read_dictionary
from citewalk.errors import CitewalkWarning, InputFileError


@pytest.fixture
def read(folder_of):
    return lambda name, content: read_dictionary(folder_of({name: content}) / name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list", "FIZ1\nADE5,7\nfoam kinase\n"),
        ("list.txt", '\ufeff# my genes\r\nFIZ1\r\n\r\n"ADE5,7"\r\n foam kinase \r\nFIZ1\r\n'),
        ("table.tsv", "FIZ1\tADE5,7\nfoam kinase\n"),
        ("synonyms.tsv", "1\tFIZ1|ADE5,7\n2\tfoam kinase\n"),
        ("counts.csv", 'FIZ1,1\n"ADE5,7",2\n,\nfoam kinase,3\n'),
        ("ragged.CSV", 'FIZ1, "ADE5,7"\nfoam kinase\nFIZ1\nFIZ1\n'),
        ("stray-tab.csv", 'FIZ1,"ADE5,7"\n1\tfoam kinase\n'),
        ("semicolons.csv", 'FIZ1;"ADE5,7"\nfoam kinase;\n'),
        ("declared.csv", "sep=;\nFIZ1;ADE5,7\nfoam kinase;\n"),
        ("declared.txt", 'sep=,\nFIZ1,"ADE5,7"\nfoam kinase\n'),
        ("packed.csv.gz", gzip.compress(b'FIZ1,"ADE5,7",foam kinase\n')),
    ],
)
def test_dictionaries_as_people_save_them(name, content, read):
    assert read(name, content) == ["FIZ1", "ADE5,7", "foam kinase"]


@pytest.mark.parametrize("entry", ["ADE5,7", '"big" gene', "5' foamase"])
def test_a_lone_name_stays_whole(entry, read):
    assert read("list", entry) == [entry]


def test_a_list_full_of_commas_stays_whole_with_a_warning(read):
    names = ["1,2-difoamane", "N,N-difizzamide", "Foaming, Chronic, Mild"]
    with pytest.warns(CitewalkWarning, match=r"1,2-difoamane.*name the file \.csv"):
        assert read("list.txt", "\n".join(names)) == names


@pytest.mark.parametrize(
    ("content", "cause"),
    [("FIZ1;ADE5,7\n", "ADE5,7.*sep=;"), ("FIZ1\tADE5,7\n", "name the file .tsv"), ("sep=,\n1,2\n", "empty")],
)
def test_an_ambiguous_or_empty_table_is_refused(content, cause, read):
    with pytest.raises(InputFileError, match=cause):
        read("names.csv", content)
