import polars as pl

from citewalk.graph.folding import fold, fold_column


def test_a_column_folds_as_its_names_do():
    names = ["Müller, H. J.", "O'Neil-Ode AB", " Ode  A", "Ode A\n", "İnan Ø", "", None, "Ode A"]
    assert fold_column(pl.Series(names)).to_list() == [name and fold(name) for name in names]
    assert fold(names[0]) == "muller h j"
