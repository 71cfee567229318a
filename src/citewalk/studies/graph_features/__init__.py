"""Do the genes that authors lead to help a tagger? (Arnold 2009, section 6.2)"""
