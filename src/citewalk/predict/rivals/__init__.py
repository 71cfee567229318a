"""Strong published recommenders, which the default model has to beat. Each tunes itself on an earlier year."""
