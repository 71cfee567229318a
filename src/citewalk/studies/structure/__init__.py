"""Do a paper's unlabelled sections help a tagger? (Arnold 2009, chapters 4 and 5)"""
