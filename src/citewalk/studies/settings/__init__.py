"""The thesis' section 2.2: classifiers of single tokens, in four settings of learning and transfer."""
