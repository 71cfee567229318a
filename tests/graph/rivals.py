"""Random files of every format that contradict one another, about a few papers, genes and people."""

import random

from citewalk.graph.derive import Derivation
from citewalk.graph.ledger import Ledger, Replacing
from tests import builders as b

ADDING = Replacing([], [])
PMIDS, GENES, TERMS = range(1, 11), range(1, 8), range(1, 7)
PEOPLE = [
    ("Ode", "Ann", "A"),
    ("Ode", "Alan", "A"),
    ("Ode", "Ann Bea", "AB"),
    ("ODE", "A", "A"),
    ("Müller", "Kai", "K"),
    ("Muller", "Kai", "K"),
    ("Wang", "Yi", "Y"),
    ("Wang", "Yun", "Y"),
    ("Reed", "Cy", "C"),
]
ORCIDS = ["0000-0002-1825-0097", "0000-0001-5109-3700", "0000-0002-1694-233X"]
PLACES = ["Dept of Baking, Crumb University, Oslo, Norway", "Institute of Brewing, Malt College, Lima, Peru"]


class Rivals:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def texts(self):
        """Two files of each format, three of PubMed, and one for each article."""
        makers = [self.pubmed, self.medline, self.features, self.gene_info, self.gene_table, self.literature]
        makers += [self.gene2pubmed, self.link_table, self.citations, self.gaf, self.obo, self.corrections]
        articles = [self.jats(*kinds) for kinds in (["pmid", "pmc"], ["pmc", "doi"], ["pmc"], ["doi"], ["doi"])]
        return [make() for make in [*makers, *makers, self.pubmed]] + articles

    def some(self, items, most, least=0):
        return self.rng.sample(list(items), self.rng.randint(least, most))

    def maybe(self, value, chance=0.4):
        return value if self.rng.random() < chance else ""

    def year(self):
        return self.rng.randint(2000, 2004)

    def links(self):
        return [(self.rng.choice(PMIDS), self.rng.choice(GENES)) for _ in range(6)]

    def ids(self, pmid, *kinds):
        """Now and then, two papers share a DOI."""
        doi = f"10.1000/{self.rng.choice('xX')}{pmid - (self.rng.random() < 0.1)}"
        return {kind: {"pmid": pmid, "pmc": f"PMC{100 + pmid}", "doi": doi}[kind] for kind in kinds}

    def symbol(self, gene):
        return self.rng.choice([f"GEN{gene}", f"GEN{gene}", f"NEW{gene}", f"GEN{self.rng.choice(GENES)}"])

    def pubmed(self):
        rng, records = self.rng, []
        for pmid in rng.choices(PMIDS, k=6):
            byline = [
                f"<Author><LastName>{last}</LastName>{self.maybe(f'<ForeName>{fore}</ForeName>', 0.7)}"
                f"<Initials>{initials}</Initials>"
                + self.maybe(f'<Identifier Source="ORCID">{rng.choice(ORCIDS)}</Identifier>', 0.3)
                + self.maybe(f"<AffiliationInfo><Affiliation>{rng.choice(PLACES)}</Affiliation></AffiliationInfo>")
                + "</Author>"
                for last, fore, initials in self.some(PEOPLE, 4)
            ] + ["<Author><CollectiveName>Dough Group</CollectiveName></Author>"] * (rng.random() < 0.2)
            link = b.comment(rng.choice(["RetractionIn", "RetractionOf", "Cites"]), rng.choice(PMIDS), self.year())
            records.append(
                b.article(
                    pmid,
                    rng.choice([None, self.year(), self.year(), self.year()]),
                    byline,
                    self.some(PMIDS, 3),
                    title=f"Title {rng.randrange(3)}",
                    version=rng.choice([1, 1, 1, 2]),
                    revised=rng.choice([None, 2019, 2020]),
                    after=self.maybe(link),
                    data=b.own_ids(**self.ids(pmid, *self.some(["pmc", "doi"], 2))),
                )
            )
        return b.pubmed(*records, b.deletion(*self.some(PMIDS, 1)))

    def medline(self):
        lines = []
        for pmid in self.some(PMIDS, 3, 1):
            lines += ["", f"PMID- {pmid}", *self.some([f"LR  - {self.rng.choice([2019, 2021])}0102"], 1)]
            lines += [f"DP  - {self.year()} Jan", f"TI  - Wrapped title\n      {self.rng.randrange(3)}"]
            lines += self.some([f"LID - {self.ids(pmid, 'doi')['doi']} [doi]"], 1)
            for last, fore, initials in self.some(PEOPLE, 3):
                lines += [f"FAU - {last}, {fore}", f"AU  - {last} {initials}"]
                lines += self.some([f"AUID- ORCID: {self.rng.choice(ORCIDS)}", f"AD  - {self.rng.choice(PLACES)}"], 2)
            lines += self.some([f"RIN - Invented. {self.year()};1:1. PMID: {self.rng.choice(PMIDS)}"], 1)
            lines += ["JT  - Invented too", "SO  - Invented too. 2000;1:1."]
        return "\n".join(lines) + "\n"

    def jats(self, *kinds):
        cites = [self.ids(pmid, *self.some(["pmid", "pmc", "doi"], 2)) for pmid in self.some(PMIDS, 4)]
        names = [f"{last} {fore.split()[0]}" for last, fore, _ in self.some(PEOPLE, 3)]
        body = "".join(f"<sec><title>Part</title><p>Text {n}.</p></sec>" for n in self.some(range(9), 3, 1))
        return b.full_text("Whole", self.year(), names, cites, body, **self.ids(self.rng.choice(PMIDS), *kinds))

    def features(self):
        return "".join(
            b.feature(
                gene,
                self.maybe(self.symbol(gene), 0.8),
                aliases=self.maybe(self.symbol(gene)),
                kind=self.rng.choice(["ORF", "ORF", "ARS"]),
                secondary=self.maybe(b.sgdid(self.rng.choice(GENES)), 0.2),
            )
            for gene in self.some(GENES, 5, 3)
        )

    def gene_info(self):
        return "".join(
            b.ncbi_gene(800 + gene, self.symbol(gene), self.maybe(b.gene_id(self.rng.choice([gene, 1])), 0.7) or "-")
            for gene in self.some(GENES, 5, 2)
        )

    def gene_name(self, gene):
        return self.rng.choice([b.gene_id(gene), f"YZZ{gene:03}W", self.symbol(gene), f"NCBIGene:{800 + gene}"])

    def gene_table(self):
        rows = (f"{self.gene_name(gene)},{self.symbol(gene)},ALT{gene % 3}\n" for gene in self.some(GENES, 1, 1))
        return "id,symbol,aliases\n" + "".join(rows) + f"mine1,OWN{self.rng.randrange(2)},\n"

    def literature(self):
        return b.literature(*self.links())

    def gene2pubmed(self):
        return b.gene2pubmed(*((pmid, 800 + gene) for pmid, gene in self.links()))

    def paper_name(self, pmid):
        return self.rng.choice(list(self.ids(pmid, "pmid", "pmc", "doi").values()))

    def link_table(self):
        return "paper\tgene\n" + "".join(f"{self.paper_name(p)}\t{self.gene_name(g)}\n" for p, g in self.links())

    def citations(self):
        return "citing,referenced\n" + "".join(f"{citing},{cited}\n" for citing, cited in self.links())

    def gaf(self):
        rng = self.rng
        return "!gaf-version: 2.2\n" + "".join(
            b.annotation(
                rng.choice([gene, gene, f"UniProtKB:P{rng.randrange(3)}"]),
                rng.choice(TERMS),
                self.year(),
                rng.choice(["", b.gene_id(rng.choice(GENES)), "UniProtKB:P1"]),
                self.maybe("NOT", 0.1),
                names=f"YZZ{gene:03}W",
            )
            for gene in rng.choices(GENES, k=8)
        )

    def obo(self):
        tags = ["is_a:", "relationship: part_of", "alt_id:", "is_obsolete: true\nreplaced_by:"]
        terms = (
            b.term(number, *(f"{tag} {b.term_id(self.rng.choice(TERMS))}" for tag in self.some(tags, 3)))
            for number in self.some(TERMS, 5, 3)
        )
        return b.ontology(*terms, released=self.rng.choice(["2020-01-01", "2021-01-01"]))

    def corrections(self):
        rows = (
            f"{self.rng.choice(['merge', 'split'])},{self.paper_name(pmid)},{last} {initials},{self.rng.choice('pq')}\n"
            for pmid in self.some(PMIDS, 6, 3)
            for last, _, initials in self.some(PEOPLE, 2, 1)
        )
        return "action,paper,name,person\n" + "".join(rows)


def records_of(reading):
    """As a first load stores them."""
    return {name: merge.table for name, merge in Ledger.read({}.get, {}).merged(reading.batches, ADDING).items()}


def graph_of(records):
    """Each table's rows in the order of their keys, and what waits."""
    graph = Derivation()(records)
    tables = {kind.name: table.sort(kind.key).rows() for kind, table in graph.tables.items()}
    return tables, graph.waiting, graph.notes
