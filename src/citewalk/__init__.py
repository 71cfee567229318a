"""Turn an organism's literature into a graph, and predict which genes an author will write about next.

with citewalk.open("yeast") as graph:
    for gene in graph.recommend("Botstein D"):
        print(gene.symbol, gene.score)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from citewalk.errors import (
    AmbiguousNameError,
    CitewalkError,
    CitewalkWarning,
    FetchError,
    InputFileError,
    NameLookupError,
    OptionError,
    QueryError,
    StoreError,
    TooLittleHistoryError,
    UnknownNameError,
)

if TYPE_CHECKING:
    from citewalk.api import Graph, open
    from citewalk.api.lists import read_list, read_paper_ids, read_pmids
    from citewalk.experiments.priors import priors_experiment
    from citewalk.experiments.settings import settings_experiment
    from citewalk.experiments.structure import structure_experiment
    from citewalk.fetch import Fetcher, FetchReport
    from citewalk.graph.bibliography import Reference
    from citewalk.graph.profiles import AuthorProfile
    from citewalk.graph.stores.base import Rows
    from citewalk.graph.walks.options import WalkOptions
    from citewalk.ner.corpora import read_corpus, read_documents, select_labels
    from citewalk.ner.corpora.dictionary import read_dictionary
    from citewalk.ner.linking.results import LinkedGene, LinkedPaper
    from citewalk.ner.tagger import Tagger
    from citewalk.ner.writers import write_documents
    from citewalk.predict.filters import GeneFilter
    from citewalk.predict.models import MODELS
    from citewalk.predict.results import Recommendation, Recommendations
    from citewalk.predict.turned import Expert, Reading
    from citewalk.queries.library import named_queries
    from citewalk.report.references import to_bibtex, to_ris
    from citewalk.studies.comparison import Comparison, compare_taggers
    from citewalk.studies.evaluation import Evaluation
    from citewalk.studies.own_rankers import OwnRanker, Past
    from citewalk.studies.tagging.results import Experiment
    from citewalk.text.document import Document, Mention, Section

__all__ = [
    "MODELS",
    "AmbiguousNameError",
    "AuthorProfile",
    "CitewalkError",
    "CitewalkWarning",
    "Comparison",
    "Document",
    "Evaluation",
    "Experiment",
    "Expert",
    "FetchError",
    "FetchReport",
    "Fetcher",
    "GeneFilter",
    "Graph",
    "InputFileError",
    "LinkedGene",
    "LinkedPaper",
    "Mention",
    "NameLookupError",
    "OptionError",
    "OwnRanker",
    "Past",
    "QueryError",
    "Reading",
    "Recommendation",
    "Recommendations",
    "Reference",
    "Rows",
    "Section",
    "StoreError",
    "Tagger",
    "TooLittleHistoryError",
    "UnknownNameError",
    "WalkOptions",
    "compare_taggers",
    "named_queries",
    "open",
    "priors_experiment",
    "read_corpus",
    "read_dictionary",
    "read_documents",
    "read_list",
    "read_paper_ids",
    "read_pmids",
    "select_labels",
    "settings_experiment",
    "structure_experiment",
    "to_bibtex",
    "to_ris",
    "write_documents",
]

_MODULES = {
    "api": ("Graph", "open"),
    "api.lists": ("read_list", "read_paper_ids", "read_pmids"),
    "fetch": ("Fetcher", "FetchReport"),
    "graph.profiles": ("AuthorProfile",),
    "experiments.priors": ("priors_experiment",),
    "experiments.settings": ("settings_experiment",),
    "experiments.structure": ("structure_experiment",),
    "graph.bibliography": ("Reference",),
    "graph.stores.base": ("Rows",),
    "graph.walks.options": ("WalkOptions",),
    "ner.corpora": ("read_corpus", "read_documents", "select_labels"),
    "ner.corpora.dictionary": ("read_dictionary",),
    "ner.linking.results": ("LinkedGene", "LinkedPaper"),
    "ner.tagger": ("Tagger",),
    "ner.writers": ("write_documents",),
    "predict.filters": ("GeneFilter",),
    "predict.models": ("MODELS",),
    "predict.results": ("Recommendation", "Recommendations"),
    "predict.turned": ("Expert", "Reading"),
    "queries.library": ("named_queries",),
    "report.references": ("to_bibtex", "to_ris"),
    "studies.comparison": ("Comparison", "compare_taggers"),
    "studies.evaluation": ("Evaluation",),
    "studies.own_rankers": ("OwnRanker", "Past"),
    "studies.tagging.results": ("Experiment",),
    "text.document": ("Document", "Mention", "Section"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Each part loads on first use, so that `citewalk --help` does not wait for NumPy.
        for module, names in _MODULES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"citewalk.{module}"), name))
        raise AttributeError(f"module 'citewalk' has no attribute {name!r}")
