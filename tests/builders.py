"""Small invented inputs in the real formats."""

import random
from dataclasses import dataclass
from xml.sax.saxutils import escape

from citewalk.graph import schema


def author(name):
    """From `Last Initials`, or `Last Initials|Forenames`."""
    printed, _, forenames = name.partition("|")
    last, initials = printed.rsplit(" ", 1)
    spelled = f"<ForeName>{forenames}</ForeName>" if forenames else ""
    return f"<Author><LastName>{escape(last)}</LastName>{spelled}<Initials>{initials}</Initials></Author>"


def reference(value, kind="pubmed"):
    return f'<Reference><ArticleIdList><ArticleId IdType="{kind}">{value}</ArticleId></ArticleIdList></Reference>'


def article(pmid, year=2000, authors=(), cites=(), title="", version=1, revised=None, inside="", after="", data=""):
    date = f"<DateRevised><Year>{revised}</Year><Month>1</Month><Day>2</Day></DateRevised>" if revised else ""
    published = f"<Year>{year}</Year>" if isinstance(year, int) else year or ""
    byline = "".join(name if name.startswith("<") else author(name) for name in authors)
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="{version}">{pmid}</PMID>{date}<Article><Journal>'
        f"<JournalIssue><PubDate>{published}</PubDate></JournalIssue><Title>Invented</Title></Journal>"
        f"<ArticleTitle>{title}</ArticleTitle>{inside}<AuthorList>{byline}</AuthorList></Article>{after}"
        f"</MedlineCitation><PubmedData>{data}<ReferenceList>{''.join(map(reference, cites))}</ReferenceList>"
        "</PubmedData></PubmedArticle>"
    )


def deletion(*pmids):
    return f"<DeleteCitation>{''.join(f'<PMID>{pmid}</PMID>' for pmid in pmids)}</DeleteCitation>"


def pubmed(*records):
    return "\n".join(['<?xml version="1.0"?>', "<PubmedArticleSet>", *records, "</PubmedArticleSet>\n"])


def sgdid(gene):
    return f"S{gene:09}"


def gene_id(gene):
    return f"SGD:{sgdid(gene)}"


def term_id(term):
    return f"GO:{term:07}"


def feature(gene, symbol=None, aliases="", kind="ORF", secondary="", description="invented", name=None):
    symbol, name = f"GEN{gene}" if symbol is None else symbol, f"YZZ{gene:03}W" if name is None else name
    place = ["1", "10", "90", "W", "", "2011-02-03", "2011-02-03"]
    return (
        "\t".join([sgdid(gene), kind, "", name, symbol, aliases, "chromosome 1", secondary, *place, description]) + "\n"
    )


def features(genes):
    return "".join(map(feature, genes))


def literature(*links):
    return "".join(f"{pmid}\tInvented A (2000)\tGEN{gene}\t\tReview\t{sgdid(gene)}\n" for pmid, gene in links)


def annotation(gene, term, year=2000, partners="", qualifier="", evidence="IGI", reference="PMID:1", names=""):
    owner = gene.split(":") if isinstance(gene, str) else ["SGD", sgdid(gene)]
    cells = [*owner, "GEN", qualifier, term_id(term), reference, evidence, partners, "P", "", names, "gene"]
    return "\t".join([*cells, "taxon:4932", f"{year}0131", "SGD", "", ""]) + "\n"


def term(number, *lines):
    return "\n".join(["", "[Term]", f"id: {term_id(number)}", f"name: term {number}", *lines, ""])


def ontology(*terms, released="2020-01-01"):
    return f"format-version: 1.2\ndata-version: releases/{released}\n" + "".join(terms)


def write(folder, *contents):
    """A new file for each text. The names say nothing about the format."""
    paths = []
    for content in contents:
        paths.append(folder / f"file{len(list(folder.iterdir()))}")
        paths[-1].write_bytes(content if isinstance(content, bytes) else content.encode())
    return paths


def contents(graph):
    """Every node and edge with its properties."""
    found = {}
    for kind in schema.KINDS:
        values = "n" if kind in schema.NODE_KINDS else "a.id, b.id, r"
        found[kind.name] = sorted(graph.query(f"{kind.match} RETURN {values}").rows, key=repr)
    return found


@dataclass
class World:
    """A random network as plain Python values, from which tests work out answers on their own."""

    years: dict  # by PMID; None for an undated paper
    bylines: dict
    mentions: set
    cites: set
    genes: range
    annotations: set  # gene, term, year, partner or None
    parents: set  # term, parent, tag

    @classmethod
    def random(cls, seed, papers=40, authors=25, genes=18):
        rng = random.Random(seed)
        pmids, gene_numbers = range(101, 101 + papers), range(1, genes + 1)
        names = [f"Name{number:03} A" for number in range(authors)]

        def skewed(items, most):
            return list(
                dict.fromkeys(rng.choices(items, [1 / (i + 2) for i in range(len(items))], k=rng.randint(0, most)))
            )

        cites = {(pmid, cited) for pmid in pmids for cited in skewed(pmids, 2) if cited != pmid}
        return cls(
            years={pmid: rng.choice([None, *range(2000, 2010)]) for pmid in pmids},
            bylines={pmid: skewed(names, 5) for pmid in pmids},
            mentions={(pmid, gene) for pmid in pmids for gene in skewed(gene_numbers, 3)},
            cites=cites | {(cited, pmid) for pmid, cited in sorted(cites)[::5]},
            genes=gene_numbers,
            annotations={
                (
                    rng.choice(gene_numbers),
                    rng.randint(1, 8),
                    rng.randint(2000, 2009),
                    rng.choice([None, *gene_numbers[:8]]),
                )
                for _ in range(genes * 2)
            },
            parents={
                (t, p, rng.choice(["is_a:", "relationship: part_of"]))
                for t in range(2, 9)
                for p in skewed(range(1, t), 2)
            },
        )

    def articles(self):
        return [
            article(pmid, year, self.bylines[pmid], sorted(b for a, b in self.cites if a == pmid), f"Paper {pmid}")
            for pmid, year in self.years.items()
        ]

    def texts(self):
        terms = (term(t, *sorted(f"{tag} {term_id(p)}" for c, p, tag in self.parents if c == t)) for t in range(1, 9))
        rows = (annotation(g, t, year, gene_id(other) if other else "") for g, t, year, other in self.annotations)
        return [
            pubmed(*self.articles()),
            features(self.genes),
            literature(*sorted(self.mentions)),
            ontology(*terms),
            "".join(sorted(rows)),
        ]

    @property
    def relations(self):
        """The first year in which each gene's annotations name each other gene."""
        first = {}
        for gene, _, year, other in self.annotations:
            if other not in (None, gene):
                first[gene, other] = min(year, first.get((gene, other), year))
        return first
