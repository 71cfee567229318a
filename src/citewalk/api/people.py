"""Who is behind a name."""

from citewalk.api.opened import Opened


class People(Opened):
    pass
