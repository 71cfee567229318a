"""One HTML page that needs no other file, with the mentions highlighted."""

from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import pairwise

from citewalk.errors import abridged
from citewalk.ner.writers.parts import escaped, passages
from citewalk.text.document import Document, Mention, Section

_COLOURS = 6
_SURE = 0.8


def pieces(documents: Iterable[Document]) -> Iterator[str]:
    yield files(__package__).joinpath("opening.html").read_text(encoding="utf-8")
    counts: Counter[str] = Counter()
    colours: dict[str, int] = {}
    total = 0
    for document in documents:
        total += 1
        for mention in document.mentions:
            counts[mention.label] += 1
            colours.setdefault(mention.label, len(colours) % _COLOURS)
        about = filter(None, (document.id, abridged(document.authors, 4), str(document.year or "")))
        parts = "".join(_passage(document, *passage, colours) for passage in passages(document))
        yield f'<article>\n<p class="about">{escaped(" · ".join(about))}</p>\n{parts}</article>\n'
    # The counts are known only now; the style sheet moves them to the top.
    key = [f'<span class="c{colours[label]}">{escaped(label)} <b>{n:,}</b></span>' for label, n in counts.most_common()]
    yield (
        f"<header><h1>{_counted(counts.total(), 'mention')} in {_counted(total, 'document')}</h1>\n"
        f"<p>{' '.join(key)}</p>\n<p>Point at a mention for its type and confidence. "
        f"A dashed line and a number mark a confidence under {_SURE}.</p></header>\n</body>\n</html>\n"
    )


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _passage(document: Document, section: Section, mentions: list[Mention], colours: dict[str, int]) -> str:
    """Mentions may nest or cross, so each stretch between their edges is marked by itself."""
    end = max(section.start + len(document.text_of(section).rstrip()), *(mention.end for mention in mentions), 0)
    edges = sorted({section.start, end, *(edge for mention in mentions for edge in mention[:2])})
    waiting, stretches = mentions[::-1], []
    covering: list[Mention] = []
    for start, stop in pairwise(edges):
        covering = [mention for mention in covering if mention.end > start]
        while waiting and waiting[-1].start == start:
            covering.append(waiting.pop())
        text = escaped(document.text[start:stop])
        stretches.append(_marked(text, covering, stop, colours) if covering else text)
    tag = "h2" if section.kind == "title" else "p"
    return f'<{tag} class="{section.kind}">{"".join(stretches)}</{tag}>\n' if stretches else ""


def _marked(text: str, covering: list[Mention], stop: int, colours: dict[str, int]) -> str:
    inner = covering[-1]
    attributes = f'title="{escaped("; ".join(map(_described, covering)))}"'
    if inner.confidence is not None and inner.confidence < _SURE:
        attributes += f' data-doubt="{inner.confidence:.2f}"' if inner.end == stop else ' data-doubt=""'
    return f'<mark class="c{colours[inner.label]}" {attributes}>{text}</mark>'


def _described(mention: Mention) -> str:
    confidence = None if mention.confidence is None else f"confidence {mention.confidence:.2f}"
    return ", ".join(filter(None, (mention.label, mention.identifier, confidence)))
