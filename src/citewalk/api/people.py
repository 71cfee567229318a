"""Who is behind a name."""

from citewalk.api.opened import Opened
from citewalk.errors import Candidate
from citewalk.graph.profiles import AuthorProfile, profiles


class People(Opened):
    def authors(self, name: str) -> list[AuthorProfile]:
        """Everyone whom a name, a surname, an ORCID or an id may mean, the most published first.

        Raises:
            UnknownNameError: with the nearest `candidates`.
        """
        lookup = self._recommender(None).lookup
        return profiles(self._store, lookup.snapshot, lookup.namesakes(name))

    def similar_authors(self, name: str) -> list[Candidate]:
        """The others with the surname and first initial of anyone in `authors(name)`, the likeliest first."""
        return self._recommender(None).lookup.similar_authors(name)
