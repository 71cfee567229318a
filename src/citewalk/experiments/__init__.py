"""The public functions that run a study of taggers and write its report."""
