"""Invented papers. In an abstract a name looks like any word, and only the rest of its paper gives it away."""

import random

from citewalk import Document, Mention
from citewalk.text.document import joined
from tests.ner.invented import marked


def paper(name, *parts, **more):
    """From pairs of a section's kind and text such as `We deleted [FIZ1|Gene].`"""
    pieces = [(kind, marked(text)) for kind, text in parts]
    text, sections = joined((kind, piece.text) for kind, piece in pieces)
    mentions = [
        Mention(section.start + mention.start, section.start + mention.end, mention.label)
        for section, (_, piece) in zip(sections, pieces, strict=True)
        for mention in piece.mentions
    ]
    return Document(name, text, sections, mentions, **{"paper": name, **more})


def parts_of(number):
    rng = random.Random(number)
    first, second, third, fourth = ("".join(rng.choices("bdfgklmnprz", k=5)) for _ in range(4))
    genes, others = [f"[{first}|Gene]", f"[{second}|Gene]"], [third, fourth]
    symbol = f"[{first[:3].upper()}{number}|Gene]"
    seen = [f"We then saw the {word} in a dish." for word in rng.sample(genes + others, 4)]
    told = [f"The purified {word} protein binds." for word in genes] + [
        f"A cold {word} buffer froze." for word in others
    ]
    return [
        ("abstract", " ".join([*seen, f"Cells need {symbol} to grow."])),
        ("caption", f"(A) Cells lack {genes[0]} here. (B) Cells lack {others[0]} here. Blot of {symbol} at 5 mM."),
        ("body", " ".join(told * 3)),
    ]


def full_texts(numbers):
    return [paper(f"PMID:{number}", *parts_of(number)) for number in numbers]
