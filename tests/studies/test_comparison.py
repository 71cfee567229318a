import csv
import io
import json
import math
from types import SimpleNamespace

import openpyxl
import pytest

import citewalk
from citewalk import CitewalkWarning, InputFileError, OptionError, Tagger, compare_taggers
from citewalk.cli.main import main
from citewalk.ner.fingerprints import fingerprints
from citewalk.spreadsheets import delimited
from citewalk.text.tokens import Tokens
from tests.ner.full_texts import paper
from tests.ner.invented import corpus, marked


class Scripted(Tagger):
    """Finds what its texts mark."""

    def __init__(self, *texts):
        self.answers = {document.text: document.mentions for document in map(marked, texts)}
        labels = sorted({mention.label for mentions in self.answers.values() for mention in mentions})
        self._model = SimpleNamespace(labels=labels, documents=fingerprints(Tokens.of([marked("Other text.")])))

    def tag(self, documents, graph, **options):
        return (document.with_mentions(self.answers.get(document.text, ())) for document in documents)


def compared(one, other, **options):
    return compare_taggers(Scripted(*one), Scripted(*other), [marked(text).text for text in one], **options)


def readings(comparison):
    return sorted(sorted(pair) for pair in comparison.table().select("a", "b").iter_rows())


def side_with(place, has_name):
    return "a" if bool(place.a) == has_name else "b"


FINDS = [f"Take [FIZ{number}|Gene] and “Δ”, [X|Gene]; or not." for number in range(40)]
MISSES = [f"Take FIZ{number} and “Δ”, [X|protein]; or not." for number in range(40)]


def test_overlapping_disagreements_are_one_place():
    comparison = compared(
        ["[A B|Gene] [C D|Gene] E, [same|Gene], [F|Gene][-|Gene]\n\tG"],
        ["A [B C|protein] [D E|protein], [same|protein], F-\n\t[G|protein]"],
    )
    assert readings(comparison) == [
        ["(no name)", "[-]"],
        ["(no name)", "[F]"],
        ["(no name)", "[G]"],
        ["A [B C] [D E]", "[A B] [C D] E"],
    ]
    place = min(comparison.places, key=lambda place: place.start)
    assert (place.start, place.end, place.context) == (0, 9, ">>A B C D E<<, same, F- G")


def test_the_list_is_the_same_whichever_tagger_said_what():
    comparison = compared(FINDS, MISSES)
    mixed = FINDS[:15] + [text.replace("protein", "Gene") for text in MISSES[15:]]
    rest = MISSES[:15] + [text.replace("Gene", "protein") for text in FINDS[15:]]
    assert comparison.places == compared(MISSES, FINDS).places == compared(mixed, rest).places
    assert 10 < sum(bool(place.a) for place in comparison.places) < 30
    assert compared(FINDS, MISSES, sample=7).places == comparison.places[:7]


def test_only_the_chosen_or_the_labelled_parts_are_compared():
    given = paper("1", ("abstract", "[Aaa|Gene] b"), ("body", "Aaa c"))
    taggers = Scripted("[Aaa|Gene] b\n[Aaa|Gene] c"), Scripted("Aaa [b|Gene]\nAaa c")
    assert compare_taggers(*taggers, given).total == 3
    assert [place.start for place in compare_taggers(*taggers, given, sections=["body"]).places] == [6]
    with pytest.warns(CitewalkWarning, match="the bodies of 1 of 1 papers"):
        assert sorted(place.start for place in compare_taggers(*taggers, given, gold=True).places) == [0, 4]
    with pytest.raises(OptionError, match="no text in the section caption"):
        compare_taggers(*taggers, given, sections=["caption"])


def test_the_documents_of_a_paper_are_tagged_together():
    class Watched(Scripted):
        def tag(self, documents, graph, **options):
            assert [document.paper for document in documents] == ["1", "1", "2"]
            return documents

    compare_taggers(Watched(*FINDS), Watched(*FINDS), [paper(name, ("body", "Aa")) for name in "121"])


def test_only_shared_types_are_compared():
    one, other = ["[A|Gene] [B|Drug] [C|Cell]"], ["[A|GENE] [B|GENE] C [D|drug]"]
    with pytest.warns(CitewalkWarning, match="only one tagger has such a label: cell"):
        assert readings(compared([one[0] + " D"], other)) == [["(no name)", "[D|drug]"], ["[B|drug]", "[B|gene]"]]
    one, other = ["[A|Gene] B C"], ["[A|DNA] [B|protein] [C|cell]"]
    with pytest.raises(OptionError, match="no type in common"):
        compared(one, other)
    assert readings(compared(one, other, labels=["Gene=Gene,DNA,protein"])) == [["(no name)", "[B]"]]


def test_repeats_of_a_name_are_one_vote():
    names = ["FIZ1"] * 5 + ["fiz-1"] * 4 + ["lof", "cru"]
    comparison = compared([" ".join(f"[{name}|x]" for name in names) + " [z|x]"], [" ".join(names) + " [z|x]"])
    judgments = {
        place.id: "Both" if place.name == "cru" else side_with(place, place.name == "fiz1")
        for place in comparison.places
    }
    by_place, by_name = comparison.score(judgments).rows()
    # Nine votes of 1, one of -1 and one of 0: their mean is 8/11, and their variance 46/110.
    t = 8 / 11 / math.sqrt(46 / 110 / 11)
    assert by_place == pytest.approx(("place", 11, 9, 1, 1, t, 0.003911, 2 * 11 / 2**10, "first"), abs=1e-5)
    assert by_name == ("name", 3, 1, 1, 1, 0, 1, 1, "no clear difference")


def test_gold_labels_judge():
    one, other = Scripted("[A|x] [B C|x] D [E F|x] G"), Scripted("A [B|y] C [D|y] E [F G|y]")
    comparison = compare_taggers(one, other, [marked("[A|Gene] [B|Gene] C D [E F G|Gene]")], gold=True)
    assert comparison.score(comparison.gold_judgments()).row(0)[:5] == ("place", 4, 2, 1, 1)
    assert not comparison.places[0].document.mentions


def saved(comparison, separator=",", columns=None):
    """A list whose first six places are judged for the tagger that finds a name, sorted anew."""
    rows = comparison.table().to_dicts()
    for row, place in zip(rows[:6], comparison.places, strict=False):
        row["judgment"] = side_with(place, True)
    stream = io.StringIO()
    writer = csv.DictWriter(stream, columns or list(rows[0]), "two\nlines", "ignore", delimiter=separator)
    writer.writeheader()
    writer.writerows(sorted(rows, key=lambda row: row["context"]))
    return stream.getvalue()


@pytest.mark.parametrize(
    "save",
    [
        lambda comparison: saved(comparison).encode("utf-8-sig"),
        lambda comparison: saved(comparison, "\t").encode("utf-16"),
        lambda comparison: f"My id list;\n\n{saved(comparison, ';')};;\nDone.".encode("cp1252", "replace"),
        lambda comparison: saved(comparison, columns=["notes", "judgment", "id"]).upper().encode(),
        lambda comparison: (saved(comparison) * 2).replace("judgment", " Judgement").encode(),
        lambda comparison: json.dumps(list(csv.DictReader(io.StringIO(saved(comparison))))).encode(),
    ],
)
def test_a_saved_list_is_scored_with_the_models_in_either_order(save, tmp_path):
    (tmp_path / "list").write_bytes(save(compared(FINDS, MISSES, sample=10)))
    for taggers, expected in (((FINDS, MISSES), (6, 6, 0)), ((MISSES, FINDS), (6, 0, 6))):
        comparison = compared(*taggers)
        assert comparison.score(comparison.read_judgments(tmp_path / "list")).row(0)[1:4] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,judgment\n{id},yes", "line 2: the judgment of .* is 'yes'; write a, b or tie"),
        ("id,judgment\n{id},a\n{id},B", "line 3: .* is judged both a and b"),
        ("id,judgment\n,a", "line 2: no place has the id ''"),
        ("id,judgment\n{id},", "no place is judged"),
        ("judgment,a,b\na,x,y", "no row names the columns id and judgment"),
        ("id,judgment,judgment\n{id},a,b", "two columns"),
        ('id,judgment,note\n{id},a,"open\n{id},b', "line 2: this row cannot be read"),
    ],
)
def test_a_faulty_list_is_refused(text, message, tmp_path):
    comparison = compared(FINDS, MISSES)
    (tmp_path / "list").write_text(text.format(id=comparison.places[0].id))
    with pytest.raises(InputFileError, match=message):
        comparison.read_judgments(tmp_path / "list")


@pytest.mark.parametrize(
    "taggers", [(FINDS[1:], MISSES[1:]), ([*FINDS, "More."], MISSES), (FINDS, [FINDS[0], *MISSES[1:]])]
)
@pytest.mark.filterwarnings("ignore:not compared")
def test_a_list_of_other_taggers_or_texts_is_refused(taggers, tmp_path):
    (tmp_path / "list").write_text(saved(compared(FINDS, MISSES, sample=6)))
    with pytest.raises(InputFileError, match="line 2: no place has the id"):
        compared(*taggers).read_judgments(tmp_path / "list")


def test_the_command(tmp_path, capfd, monkeypatch):
    def run(*options):
        with pytest.raises(SystemExit):
            main(["ner", "compare", "all", "few", "new.jsonl", *options])
        return capfd.readouterr()

    monkeypatch.chdir(tmp_path)
    Tagger.train(corpus(0, 20, ["Gene"]), out="all", features="thesis")
    Tagger.train([marked("Only [this|Gene] counts.")] * 3, out="few", features="thesis")
    with (tmp_path / "new.jsonl").open("w") as stream:
        citewalk.write_documents(corpus(1, 12, ["Gene"]), "jsonl", stream)
    listed = run("--sample", "8", "--format", "csv")
    assert "Listed 8 of" in listed.err
    comparison = compare_taggers(Tagger.load("all"), Tagger.load("few"), citewalk.read_documents("new.jsonl"), sample=8)
    assert listed.out == delimited(comparison.table())
    (tmp_path / "list.csv").write_text(f"id,judgment\n{comparison.places[0].id},tie")
    [by_place, _] = json.loads(run("--judgments", "list.csv", "--format", "json").out)
    assert (by_place["ties"], by_place["t"], by_place["first"], by_place["second"]) == (1, None, "all", "few")
    assert run("--gold").out.startswith("all is preferred")
    assert "not both" in run("--gold", "--judgments", "list.csv").err


def test_judgments_may_stay_in_their_workbook(tmp_path):
    comparison, book = compared(FINDS, MISSES), openpyxl.Workbook()
    for row in (["id", "judgment"], [comparison.places[0].id, "A"]):
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    assert comparison.read_judgments(tmp_path / "list.xlsx") == {comparison.places[0].id: "a"}
