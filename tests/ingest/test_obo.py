import obonet
import pytest

from tests.builders import ontology, term


def test_comments_and_faults_in_unused_tags_are_tolerated(read):
    lines = (
        "! a comment",
        'def: "unclosed [a b',
        "xref: Some Base:two words",
        'is_a: GO:0000002 {by="x"} ! two',
        "relationship: regulates GO:0000003",
    )
    text = ontology(term(1, *lines, "relationship: part_of GO:0000004 ! four"), "\n[Typedef]\nid: part_of\nis_a: x\n")
    (row,), _ = read(text.replace("term 1", r"5\! of {it} ! note"), "terms")
    assert (row["name"], row["is_a"], row["part_of"]) == ("5! of {it}", ["GO:0000002"], ["GO:0000004"])
    assert row["released"] == 20200101


@pytest.mark.parametrize("name", ["yeast/go.obo.gz", "formats/obo/go-nucleus.obo", "formats/obo/goslim_yeast.obo"])
def test_agrees_with_obonet(read, shared_data, name):
    theirs = obonet.read_obo(shared_data / name, ignore_obsolete=False)
    expected = {
        node: (
            tags["name"].replace("\\", ""),  # obonet leaves escapes in
            tags.get("is_obsolete") == "true",
            tags.get("alt_id", []),
            {
                (parent, kind)
                for _, parent, kind in theirs.out_edges(node, keys=True)
                if kind in ("is_a", "part_of") and parent.startswith("GO:")
            },
        )
        for node, tags in theirs.nodes(data=True)
        if tags and node.startswith("GO:")
    }
    assert expected == {
        row["id"]: (
            row["name"],
            row["obsolete"],
            row["alt_ids"],
            {(parent, kind) for kind in ("is_a", "part_of") for parent in row[kind]},
        )
        for row in read(shared_data / name, "terms")[0]
    }
