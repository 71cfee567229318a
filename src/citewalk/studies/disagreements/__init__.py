"""The parts of a blind comparison of two taggers (the thesis' section 5.2.4)."""
