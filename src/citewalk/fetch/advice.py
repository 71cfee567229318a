"""What a user should know or do once a fetch has been loaded."""

from citewalk.api import Graph
from citewalk.errors import UnknownNameError
from citewalk.fetch.report import FetchReport


def advise_on_author(report: FetchReport, graph: Graph, pmids: set[int], author: str) -> None:
    """A walk from an author needs curated links, and the newest papers have none."""
    linked = graph.query("MATCH (p:Paper)-[:MENTIONS]->(:Gene) RETURN DISTINCT p.pmid").rows
    curated, files = len(pmids & {pmid for (pmid,) in linked}), list(map(str, report.files))
    report.notes.append(f"curators have linked {curated:,} of these {len(pmids):,} papers to genes of the graph")
    steps = report.next_steps
    if not linked:
        steps.append(("The graph has no curated genes yet; load yeast's, or others with --taxon N", ["fetch", "yeast"]))
    person = _one_person(graph, author, pmids)
    choose = "" if person else ", and give the right id to `citewalk recommend`"
    steps.append((f"See who goes by this name{choose}", ["authors", author]))
    steps.append(("Find the genes that the papers' abstracts name", ["ner", "link", *files]))
    if not curated:
        steps.append(("Recommend genes from those that the abstracts name", ["recommend", "--text", files[0]]))
    elif person:
        steps.append(("Recommend genes from the curated papers and the coauthors", ["recommend", person]))


def _one_person(graph: Graph, author: str, pmids: set[int]) -> str | None:
    """A name, ORCID or id that means only the author of these papers, unless namesakes wrote some of them."""
    try:
        namesakes = graph.authors(author)
    except UnknownNameError:
        return None
    papers = {f"PMID:{pmid}" for pmid in pmids}
    writers = [one.id for one in namesakes if any(paper.paper_id in papers for paper in one.papers)]
    if len(writers) != 1:
        return None
    return author if len(namesakes) == 1 else writers[0]


def warn_of_retractions(report: FetchReport, graph: Graph | None, pmcids: list[str]) -> None:
    """PMC's metadata is not loaded, so the graph knows only what PubMed or the article itself says."""
    if pmcids and graph is None:
        report.notes.append(f"warning: PMC says that these are retracted: {', '.join(pmcids)}")
    elif pmcids and graph is not None:
        known = graph.query("MATCH (p:Paper) WHERE p.retracted RETURN p.pmcid").rows
        if unmarked := sorted(set(pmcids).difference(pmcid for (pmcid,) in known)):
            report.notes.append(
                f"warning: PMC says that {', '.join(unmarked)} {'is' if len(unmarked) == 1 else 'are'} retracted, but "
                "the graph does not, as no loaded record tells of it; fetch again later with --max-age 0"
            )
