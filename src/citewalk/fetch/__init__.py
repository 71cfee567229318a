"""Downloads from SGD, the Gene Ontology, NCBI and GitHub. No other package touches the network."""

from citewalk.fetch.fetcher import Fetcher
from citewalk.fetch.report import FetchReport

__all__ = ["FetchReport", "Fetcher"]
