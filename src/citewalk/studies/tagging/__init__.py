"""What all experiments with taggers share: folds by paper, arms, counts and comparisons."""
