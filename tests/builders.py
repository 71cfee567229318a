"""Small invented inputs in the real formats."""

import random
from collections import Counter
from dataclasses import dataclass
from xml.sax.saxutils import escape

import citewalk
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


def own_ids(**ids):
    """For an article's `data`, such as `doi="10.1000/x"`."""
    listed = "".join(f'<ArticleId IdType="{kind}">{value}</ArticleId>' for kind, value in ids.items())
    return f"<ArticleIdList>{listed}</ArticleIdList>"


def comment(kind, pmid, year=2005):
    """For an article's `after`, such as a `RetractionIn`."""
    link = f"<RefSource>Invented. {year} Jan;1(1):1</RefSource><PMID>{pmid}</PMID>"
    one = f'<CommentsCorrections RefType="{kind}">{link}</CommentsCorrections>'
    return f"<CommentsCorrectionsList>{one}</CommentsCorrectionsList>"


def full_text(title="Whole", year=2000, authors=(), cites=(), body="<p>Some text.</p>", **ids):
    """JATS. `cites` has a mapping of ids for each reference."""

    def tagged(tag, given):
        return "".join(f'<{tag} pub-id-type="{kind}">{value}</{tag}>' for kind, value in given.items())

    names = (name.rsplit(" ", 1) for name in authors)
    byline = "".join(
        f"<contrib><name><surname>{last}</surname><given-names>{given}</given-names></name></contrib>"
        for last, given in names
    )
    references = "".join(f"<ref><element-citation>{tagged('pub-id', one)}</element-citation></ref>" for one in cites)
    return (
        f"<article><front><article-meta>{tagged('article-id', ids)}<title-group><article-title>{title}</article-title>"
        f'</title-group><contrib-group>{byline}</contrib-group><pub-date pub-type="epub"><year>{year}</year></pub-date>'
        f"</article-meta></front><body>{body}</body><back><ref-list>{references}</ref-list></back></article>"
    )


def ncbi_gene(number, symbol, xrefs="-", taxon=559292, locus="-", synonyms="-"):
    cells = [
        taxon,
        number,
        symbol,
        locus,
        synonyms,
        xrefs,
        "I",
        "-",
        "from NCBI",
        "protein-coding",
        *"----",
        20250101,
        "-",
    ]
    return "\t".join(map(str, cells)) + "\n"


def gene2pubmed(*links, taxon=559292):
    return "#tax_id\tGeneID\tPubMed_ID\n" + "".join(f"{taxon}\t{gene}\t{pmid}\n" for pmid, gene in links)


def sgdid(gene):
    return f"S{gene:09}"


def gene_id(gene):
    return f"SGD:{sgdid(gene)}"


def author_id(name):
    return f"AUTHOR:{name.lower().replace(' ', '_')}"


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


def rows(derived, name, *columns):
    """Of one table of a derived graph."""
    (table,) = (table for kind, table in derived.tables.items() if kind.name == name)
    return sorted(table.select(columns).rows(), key=lambda row: [(value is not None, value) for value in row])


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

    @classmethod
    def of_labs(cls, seed, years=range(2000, 2008), labs=24, papers_a_year=110):
        """Enough history to learn from. Genes come in modules of ten, and each lab works its way through a module."""
        rng = random.Random(seed)
        genes, dates, bylines, mentions, cites = range(1, 10 * labs + 1), {}, {}, set(), set()
        for year in years:
            for _ in range(papers_a_year):
                pmid, lab = 1001 + len(dates), rng.randrange(labs)
                members = [f"Lab{lab:02}member{year - rng.randrange(4)} {rng.choice('AB')}" for _ in range(3)]
                guest = [f"Head{(lab + 1) % labs:02} H"] * (rng.random() < 0.1)
                dates[pmid], bylines[pmid] = year, list(dict.fromkeys([*members, *guest, f"Head{lab:02} H"]))
                topics = [10 * lab + 1 + int(rng.gauss(year - 2000, 2)) % 10 for _ in range(rng.randint(1, 3))]
                strays = rng.sample(genes, 60 if rng.random() < 0.01 else rng.random() < 0.3)
                mentions |= {(pmid, gene) for gene in topics + strays}
                cites |= {(pmid, rng.randrange(1001, pmid))} if pmid > 1001 and rng.random() < 0.2 else set()
        annotations = {
            (gene, 1 + (gene - 1) // 10 % 8, rng.choice(years), rng.choice([None, None, rng.choice(genes)]))
            for gene in genes
        }
        return cls(dates, bylines, mentions, cites, genes, annotations, {(2, 1, "is_a:")})

    def genes_of(self, author, in_year):
        """How many of the author's papers, of the years that pass the test, mention each gene."""
        papers = {p for p, names in self.bylines.items() if author in names and in_year(self.years[p])}
        return Counter(gene for pmid, gene in self.mentions if pmid in papers)

    def load(self, db, folder):
        with citewalk.open(db) as graph:
            graph.ingest(write(folder, *self.texts()))
        return db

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
