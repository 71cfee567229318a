"""The thesis' features for python-crfsuite, written as its users write them: strings for each token."""

import re
from functools import cache
from itertools import groupby

_TOKEN = re.compile(r"[^\W_]+|\S")
_SIDES = [f"LeftToken.{n}" for n in (3, 2, 1)] + ["CurrentToken"] + [f"RightToken.{n}" for n in (1, 2, 3)]


@cache
def _pattern(word: str) -> str:
    classes = ("X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in word)
    return "".join(kind + "+" * (len(list(run)) > 1) for kind, run in groupby(classes))


def tokens_and_features(text: str) -> tuple[list[re.Match[str]], list[list[str]]]:
    tokens = list(_TOKEN.finditer(text))
    words = [*[""] * 3, *(token[0] for token in tokens), *[""] * 3]
    forms = [(word.lower(), _pattern(word)) for word in words]
    features = []
    for first in range(len(tokens)):
        names = []
        for side, (word, pattern) in zip(_SIDES, forms[first : first + 7], strict=True):
            names += (f"{side}.lowerCase.isWord.{word}", f"{side}.charPattern.{pattern}")
        features.append(names)
    return tokens, features
