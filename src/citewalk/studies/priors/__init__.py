"""The study of the thesis' chapter 3: learning curves under each prior, within a genre and across genres."""
