"""Pages, figures and files for people to read or import."""
