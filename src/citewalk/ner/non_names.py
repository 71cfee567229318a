"""Tokens that are surely no names, though an abstract would not show it (Arnold 2009, section 5.1.2)."""

import re

import numpy as np
from numpy.typing import NDArray

from citewalk.ner.crf.spans import Spans
from citewalk.text.tokens import Tokens

_PANEL = r"(?:[A-Za-z]['\u2032\u2033]{0,2}|[ivx]{2,4})"
_AND = r" ?(?:[-\u2013,&]|, and|and|to) ?"
_PANELS = rf"{_PANEL}(?:{_AND}{_PANEL}){{0,8}}"
_NUMBERS = rf"S?\d{{1,3}}[A-Za-z]?(?:{_AND}(?:S?\d{{1,3}}[A-Za-z]?|[A-Za-z])\b){{0,8}}"
_UNITS = (
    "[kMG]?b bp nt aa k?Da? cM [mnpfu\u00b5\u03bc]?M [kmnpu\u00b5\u03bc]?g [mnu\u00b5\u03bc]?[lL] [cmnu\u00b5\u03bc]?m "
    "[mnpfu\u00b5\u03bc]?mol [mu\u00b5\u03bc]?Ci [mk]?V [mnp]A k?Hz Gy I?U rpm cpm ms s sec min h hrs? d dpc "
    "\u00b0[ ]?C % \u00d7[ ]?g"
)
_STOP_WORDS = (
    "ANOVA BSA cDNA ChIP DAPI DMEM DMSO DNA DTT EDTA EGTA ELISA EMSA FACS FBS FCS FISH FITC HCl HEPES HPLC KCl KO "
    "MgCl2 mRNA NaCl NaOH PAGE PBS PCR PFA PMSF PVDF qPCR RNA RPMI SD SDS SEM siRNA TBS Tris Triton TUNEL Tween UV WT "
    "Abbreviations Arrow Arrowhead Arrowheads Arrows Asterisk Asterisks Bar Bars Bottom Data Error Inset Insets Lane "
    "Lanes Left Lower Middle Northern Note Panel Panels Representative Right Scale Southern Student Top Upper Values "
    "Western"
)
_PATTERNS = {
    "image pointer": (
        rf"(?<![\w)])\({_PANELS}\)"
        rf"|\b(?:Fig(?:ure)?s?\.?|Tables?|[Ll]anes?) ?{_NUMBERS}\b"
        rf"|\b[Pp]anels? {_PANELS}\b"
    ),
    "unit": rf"(?<![\w.-])\d+(?:[.,]\d+)?\s?(?:{'|'.join(_UNITS.split())})(?![\w-])",
    "citation mark": r"\[\d{1,3}(?:[-\u2013,] ?\d{1,3}){0,20}\]|\b[A-Z][\w'-]{1,30} et al\b\.?(?:,? \(?\d{4}[a-z]?\b)?",
    "stop word": rf"\b(?:{'|'.join(_STOP_WORDS.split())})\b",
}
_ANY = re.compile("|".join(f"({pattern})" for pattern in _PATTERNS.values()))


def non_names(tokens: Tokens, searched: NDArray[np.bool_]) -> Spans:
    """Among the `searched` tokens, in order. A span's label is its place in `_PATTERNS`."""
    edges = np.flatnonzero(np.diff(searched, prepend=False, append=False))
    stretches = zip(tokens.starts[edges[::2]].tolist(), tokens.ends[edges[1::2] - 1].tolist(), strict=True)
    rows = [
        (*match.span(), (match.lastindex or 1) - 1)
        for stretch in stretches
        for match in _ANY.finditer(tokens.text, *stretch)
    ]
    starts, ends, kinds = np.array(rows, np.int64).reshape(-1, 3).T
    return Spans(tokens.first_at(starts), np.searchsorted(tokens.starts, ends), kinds, np.ones(len(rows)))
