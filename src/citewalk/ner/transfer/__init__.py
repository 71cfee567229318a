"""Learning from other domains: the priors of chapter 3 of the thesis, and the choice among them."""
