"""A linear-chain conditional random field. It sees arrays only."""
