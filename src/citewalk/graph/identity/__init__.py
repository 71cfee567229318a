"""Which authorships are one person: the evidence, the rules that weigh it, and users' corrections."""
