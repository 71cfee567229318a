"""From tokens to named features, and from those to matrices."""
