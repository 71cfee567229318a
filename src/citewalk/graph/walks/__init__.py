"""Random walks with restart over a snapshot. This package sees arrays only."""
