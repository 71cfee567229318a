"""CoNLL: a token and its tag on each line, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote

from citewalk.ingest.records import FormatError
from citewalk.ingest.sources import File, Opened
from citewalk.ingest.text import text_blocks
from citewalk.ner.corpora.iob import TAG, tagged_spans
from citewalk.ner.corpora.papers import paper_named
from citewalk.ner.corpora.spans import OffsetCheck, confidence_in
from citewalk.text.document import Document, Mention, Section

OWN_MARK = "-DOCSTART-\tid="
"""Opens a document whose columns are token, start, end, identifier, confidence and tag."""

_MARK = re.compile(r"-DOCSTART-(?:\tid=(\S*))?|###(?:MEDLINE:)?(\d+)\s*$|# ?newdoc(?: id ?= ?(.*)|\s*$)")
_BARE_LABEL = re.compile(r"[A-Za-z][\w/]+")
_TOKEN_HEADINGS = {"word", "words", "token", "tokens", "form", "text"}
_TAG_HEADINGS = {"tag", "tags", "label", "labels", "ner", "ner_tag", "ner_tags", "bio", "iob", "entity"}
_TELLING_LINES = 40
_SAMPLED_LINES = 2_000
_LONGEST_GAP = 1 << 16
_LONGEST_ROW = 300
_OWN_WIDTH = 6


class _Layout(NamedTuple):
    width: int
    token: int
    tag: int
    has_bare_labels: bool

    def allows(self, tag: str) -> bool:
        return bool(TAG.fullmatch(tag) or (self.has_bare_labels and _BARE_LABEL.fullmatch(tag)))


class _Sentence(NamedTuple):
    line: int
    columns: list[list[str]]


def recognises(head: str) -> bool:
    if head.lstrip().startswith("-DOCSTART-"):
        return True
    rows = _sample(head, _TELLING_LINES)
    tags = [(len(row), place, cell) for row in rows for place, cell in enumerate(row) if place and _is_telling(cell)]
    tagged = max(Counter(tag[:2] for tag in tags).values(), default=0)
    # Prose has its `group O` and its `B-cell` too, but not in one column line after line.
    is_plain = "\t" not in head and (tagged < 2 or (tagged < len(rows) and all(tag[2] != "O" for tag in tags)))
    return 3 * tagged > len(rows) and not is_plain


def _is_telling(cell: str) -> bool:
    return cell == "O" or (cell[1:2] == "-" and TAG.fullmatch(cell) is not None)


def read(file: File, opened: Opened, check: OffsetCheck) -> Iterator[Document]:
    layout, stem = _layout(opened.head), file.stem
    is_own = opened.head.lstrip().startswith(OWN_MARK)
    build = _placed_document if is_own else _document
    # wikigold puts its marks after the documents.
    is_open = "\n-DOCSTART-" in opened.head and not opened.head.lstrip().startswith(("-DOCSTART-", "#"))
    count, name = (1, f"{stem}:1") if is_open else (0, None)
    sentences: list[_Sentence] = []
    for item in _items(opened.stream, layout):
        if isinstance(item, str):
            if name and (sentences or is_own):
                yield build(name, sentences, layout)
            count += 1
            name, sentences = item or f"{stem}:{count}", []
        elif name:
            sentences.append(item)
        else:
            count += 1
            yield build(f"{stem}:{count}", [item], layout)
    if name and (sentences or is_own):
        yield build(name, sentences, layout)


def _cells(line: str) -> list[str]:
    line = line.rstrip(" \t")
    return [cell.strip(" ") for cell in line.split("\t")] if "\t" in line else list(filter(None, line.split(" ")))


def _is_header(line: str) -> bool:
    names = _cells(line.lower())
    is_tagged = any(map(_is_telling, _cells(line)))
    return not (is_tagged or _TOKEN_HEADINGS.isdisjoint(names) or _TAG_HEADINGS.isdisjoint(names))


def _sample(head: str, count: int) -> list[list[str]]:
    lines = head.split("\n", count)[:count]
    if _is_header(lines[0]):
        del lines[0]
    return [_cells(line[:_LONGEST_ROW]) for line in lines if line.strip() and not line.startswith(("#", "-DOCSTART-"))]


def _layout(head: str) -> _Layout:
    if head.lstrip().startswith(OWN_MARK):
        return _Layout(_OWN_WIDTH, 0, _OWN_WIDTH - 1, False)
    rows = _sample(head, _SAMPLED_LINES)
    width = max(2, Counter(map(len, rows)).most_common(1)[0][0]) if rows else 2
    columns = [[row[place] for row in rows if len(row) == width] for place in range(width)]

    def rank(place: int) -> tuple[bool, bool, int, int]:
        """Not CoNLL-2003's phrase chunks, and not GermEval's inner mentions, which are fewer and come second."""
        tags = [cell for cell in columns[place] if TAG.fullmatch(cell)]
        is_chunks = any(tag[2:] in ("NP", "VP") for tag in tags)
        mentions = len(list(tagged_spans(tags)))
        return 2 * len(tags) > len(columns[place]), not is_chunks, mentions, -place if mentions else place

    tag = max(range(1, width), key=rank)
    is_numbered = tag > 1 and all(map(str.isdigit, columns[0]))
    has_prefixes = any(cell != "O" and TAG.fullmatch(cell) for cell in columns[tag])
    return _Layout(width, int(is_numbered), tag, not has_prefixes)


def _items(stream: BinaryIO, layout: _Layout) -> Iterator[_Sentence | str]:
    """Sentences, and the name, perhaps empty, of each document that begins."""
    known_tags = {"O"}
    for number, block in text_blocks(stream):
        for lines in block.split("\n\n"):
            # Nearly every sentence is a full grid of known tags, and one split reads it.
            height, cells = lines.count("\n") + 1, lines.split()
            is_grid = len(cells) == height * layout.width and known_tags.issuperset(cells[layout.tag :: layout.width])
            if is_grid and "-DOCSTART-" not in lines and not lines.startswith("#"):
                yield _Sentence(number, [cells[place :: layout.width] for place in range(layout.width)])
            else:
                yield from _items_by_line(lines, number, layout, known_tags)
            number += height + 1


def _items_by_line(lines: str, first: int, layout: _Layout, known_tags: set[str]) -> Iterator[_Sentence | str]:
    rows: list[list[str]] = []
    for number, line in enumerate([*lines.split("\n"), ""], first):
        mark = _MARK.match(line)
        if mark or not line.strip() or (number == 1 and _is_header(line)):
            if rows:
                yield _Sentence(number - len(rows), [list(column) for column in zip(*rows, strict=False)])
            if mark:
                yield unquote(mark[1] or "") or (mark[2] or mark[3] or "").strip()
            rows = []
            continue
        cells = _cells(line)
        if len(cells) != layout.width and len(line.split()) == layout.width:
            cells = line.split()
        if len(cells) > layout.tag and layout.allows(cells[layout.tag]) and not _is_comment(line, cells, layout):
            known_tags.add(cells[layout.tag])
            rows.append(cells)
        elif not line.startswith("#"):
            remedy = f"give each token a tag such as O, B-Gene or I-Gene in column {layout.tag + 1}"
            raise FormatError(number, f"{line[:60]!r} has no valid tag; {remedy}")


def _is_comment(line: str, cells: list[str], layout: _Layout) -> bool:
    """A `#` may also be a token."""
    return line.startswith("#") and (len(cells) != layout.width or not TAG.fullmatch(cells[layout.tag]))


def _document(name: str, sentences: list[_Sentence], layout: _Layout) -> Document:
    """Tokens are joined by spaces, and sentences by line breaks."""
    texts, sections, mentions, start = [], [], [], 0
    for _, columns in sentences:
        tokens, tags = columns[layout.token], columns[layout.tag]
        texts.append(" ".join(tokens))
        if tags.count("O") < len(tags):
            sums = list(accumulate(map(len, tokens), initial=start))
            spans = ((sums[first] + first, sums[last + 1] + last, label) for first, last, label in tagged_spans(tags))
            mentions += [Mention(*span) for span in spans if span[0] < span[1]]
        sections.append(Section("body", start, start + len(texts[-1])))
        start += len(texts[-1]) + 1
    return Document(name, "\n".join(texts), sections, mentions)


def _placed_document(name: str, sentences: list[_Sentence], layout: _Layout) -> Document:
    """Tokens go where their offsets say, with spaces between."""
    pieces, sections, mentions, end = [], [], [], 0
    for line, (tokens, offsets, _, identifiers, confidences, tags, *_) in sentences:
        starts = []
        for number, (token, offset) in enumerate(zip(tokens, offsets, strict=True), line):
            start = int(offset) if offset.isdecimal() and len(offset) < 12 else -1
            if not end <= start <= end + _LONGEST_GAP:
                raise FormatError(number, f"the start {offset} does not follow the token before; write the file again")
            pieces.append(" " * (start - end) + token)
            starts.append(start)
            end = start + len(token)
        sections.append(Section("body", starts[0], end))
        for first, last, label in tagged_spans(tags):
            identifier = None if identifiers[first] == "-" else unquote(identifiers[first])
            span = starts[first], starts[last] + len(tokens[last])
            mentions.append(Mention(*span, unquote(label), confidence_in(confidences[first]), identifier))
    return Document(name, "".join(pieces), sections, mentions, paper=paper_named(name))
