"""Invented labelled sentences."""

import random
import re

from citewalk import Document, Mention

_FRAMES = [
    "We deleted {Gene} in cells treated with {Drug}.",
    "The {Gene} mutant grows slowly, and {Gene} rescues it.",
    "Cells resist {Drug} after a week in the cold.",
    "Binding of {Gene} to the membrane needs no energy.",
    "Nothing was seen in strain {Other} (Fig. 2).",
]


def marked(text, name="text", **more):
    """A document from text such as `We deleted [FIZ1|Gene].`"""
    plain, mentions = "", []
    for piece in re.split(r"(\[[^]]*\])", text):
        if found := re.fullmatch(r"\[(.*)\|(.*)\]", piece):
            mentions.append(Mention(len(plain), len(plain) + len(found[1]), found[2]))
        plain += found[1] if found else piece
    return Document(name, plain, mentions=mentions, **more)


def corpus(seed, size=60, labels=("Gene", "Drug")):
    rng = random.Random(seed)

    def name(slot):
        letters = "".join(rng.choices("bfgklmnprz", k=3))
        gene = rng.choice([f"{letters.upper()}{rng.randrange(1, 99)}", f"{letters.title()} kinase {rng.randrange(9)}"])
        text = {"Gene": gene, "Drug": f"{letters}amycin", "Other": f"W{rng.randrange(100, 999)}"}[slot[1]]
        return f"[{text}|{slot[1]}]" if slot[1] in labels else text

    texts = (re.sub(r"\{(\w+)\}", name, " ".join(rng.sample(_FRAMES, 3))) for _ in range(size))
    return [marked(text, f"d{seed}-{number}") for number, text in enumerate(texts)]
