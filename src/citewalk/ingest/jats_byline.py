"""The byline of a JATS article, as PubMed would give it, with each author's affiliations."""

import re
from collections.abc import Iterator
from itertools import takewhile

from citewalk.ingest.identifiers import initials_of, orcid_in
from citewalk.ingest.jats_text import line_of, squeezed, text_without
from citewalk.ingest.markup import Element, children_of, raw_text
from citewalk.ingest.names import Name, in_any_order, suffix_in, without_suffix
from citewalk.ingest.records import Byline

_AUTHOR = re.compile(r"author|^corresp|^$")
_MEMBERS = re.compile(r"collab|investigator|member|non-?byline|consorti|^group")
_NOT_NAME = frozenset(("contrib-group", "xref", "fn", "aff", "address", "email", "ext-link", "uri", "institution-id"))
_ON_BEHALF = re.compile(r"(?:(?:and|for|on behalf of)\s+)+(?:the\s+)?", re.IGNORECASE)
_AFFILIATIONS = ("aff", "aff-alternatives")
_ADDRESS_PARTS = ("institution", "institution-wrap", "addr-line", "city", "state", "postal-code", "country", "email")
_NOT_ADDRESS = ("institution-id", "xref", "fn")
_MARK = re.compile(r"[0-9]{1,3}|[^\d\s]")


def byline(meta: Element, year: int | None) -> list[Byline]:
    listed = list(_listed(meta))
    places = _Places(meta)
    authors: list[Byline] = []
    for entry in listed:
        if name := _person(entry):
            initials = _stated_initials(entry) or initials_of(name.first, year)
            authors.append(Byline(name.last, initials, name.suffix, name.first, _orcid(entry), places.of(entry), False))
        elif title := _group_name(_group(entry)):
            authors.append(Byline(title, None, None, None, None, places.of(entry), True))
        if title := _group_name(entry.find("on-behalf-of")):
            authors.append(Byline(title, None, None, None, None, [], True))
    # Several authors may write on behalf of one group, which then follows the last of them.
    last = {author.last_name: at for at, author in enumerate(authors) if author.is_group}
    return [author for at, author in enumerate(authors) if not author.is_group or last[author.last_name] == at]


def _listed(meta: Element) -> Iterator[Element]:
    """The byline's entries. A group's members are within it, or in a later list that is marked or points to it."""
    earlier_groups: set[str | None] = set()
    for authors in meta.iterchildren("contrib-group"):
        content = authors.get("content-type", "").lower()
        entries = list(authors.iterchildren("contrib", "on-behalf-of"))
        for entry in entries:
            role = entry.get("contrib-type", content).lower()
            if _group(entry) is not None and _name_holder(entry) is None:
                if _AUTHOR.search(role) or _MEMBERS.search(role):
                    yield entry
            elif _AUTHOR.search(role) and not (
                _MEMBERS.search(role) or _MEMBERS.search(content) or earlier_groups.intersection(_targets(entry))
            ):
                yield entry
        for entry in entries:
            if (group := _group(entry)) is not None:
                earlier_groups |= {entry.get("id"), group.get("id")}


def _targets(entry: Element) -> list[str]:
    return [key for link in (entry, *entry.iter("xref")) for key in link.get("rid", "").split()]


def _group(entry: Element) -> Element | None:
    return entry if entry.tag == "on-behalf-of" else next(entry.iter("collab", "collab-name"), None)


def _group_name(group: Element | None) -> str | None:
    name = "" if group is None else squeezed(text_without(group, _NOT_NAME)).strip(" ,;:*")
    return (name[match.end() :] if (match := _ON_BEHALF.match(name)) else name) or None


def _name_holder(entry: Element) -> Element | None:
    """Of a name in several scripts, the one in Latin letters."""
    names = list(entry.iterchildren("name", "string-name"))
    names += [name for several in entry.iterchildren("name-alternatives") for name in several]
    return min(names, key=lambda name: not re.search("[A-Za-z]", raw_text(name)), default=None)


def _person(entry: Element) -> Name | None:
    holder = _name_holder(entry)
    if holder is None:
        return None
    parts = children_of(holder)
    last, first = line_of(parts.get("surname")), line_of(parts.get("given-names"))
    if not last:
        whole = first or squeezed(text_without(holder, _NOT_NAME | {"prefix", "degrees"}))
        return in_any_order(whole) if whole else None
    last, after_last = without_suffix(last)
    first, after_first = without_suffix(first or "")
    return Name(last, first or None, suffix_in(line_of(parts.get("suffix"))) or after_last or after_first)


def _stated_initials(entry: Element) -> str | None:
    given = children_of(_name_holder(entry)).get("given-names")
    return None if given is None else re.sub(r"\W", "", given.get("initials", "")) or None


def _orcid(entry: Element) -> str | None:
    for holder in entry.iterchildren("contrib-id", "uri", "ext-link"):
        # An ISNI has the same form and check digit.
        text = " ".join((*map(str, holder.attrib.values()), raw_text(holder)))
        if ("orcid" in text.lower() or not holder.attrib) and (orcid := orcid_in(text)):
            return orcid
    return None


class _Places:
    """The affiliations of an article, and whose they are."""

    def __init__(self, meta: Element) -> None:
        self._meta = meta
        holders = [place for place in meta.iter(*_AFFILIATIONS) if not _is_alternative(place)]
        self._texts = {place: _marked_addresses(place) for place in holders}
        self._by_id = {
            key: place for place in holders for one in place.iter(*_AFFILIATIONS, "target") if (key := one.get("id"))
        }
        self._linked = {
            self._by_id[key] for entry in meta.iter("contrib") for key in _targets(entry) if key in self._by_id
        }
        self._by_mark: dict[str, str] = {}
        for texts in self._texts.values():
            self._by_mark = texts | self._by_mark

    def of(self, entry: Element) -> list[str]:
        found = [text for link in (entry, *entry.iterchildren("xref")) for text in self._linked_by(link)]
        own = list(entry.iterchildren(*_AFFILIATIONS))
        found += [text for place in own for text in self._texts[place].values()]
        return list(dict.fromkeys(found or self._unlinked(entry)))

    def _linked_by(self, link: Element) -> Iterator[str]:
        marks = _MARK.findall(raw_text(link).replace(",", " ")) if link.tag == "xref" else []
        places = [self._by_id[key] for key in link.get("rid", "").split() if key in self._by_id]
        for texts in map(self._texts.__getitem__, places):
            # One element may hold all addresses, each after its mark.
            yield from texts.values() if len(texts) == 1 else (texts[mark] for mark in marks if mark in texts)
        if not places and link.get("ref-type") == "aff":
            yield from (self._by_mark[mark] for mark in marks if mark in self._by_mark)

    def _unlinked(self, entry: Element) -> list[str]:
        """What nobody links to is for the authors before it in their list, or else for all."""
        following = list(entry.itersiblings(*_AFFILIATIONS))[:1]
        if following:
            following += takewhile(lambda one: one.tag != "contrib", following[0].itersiblings())
        places = [place for place in following or self._meta if place in self._texts]
        addresses = [item for place in places if place not in self._linked for item in self._texts[place].items()]
        # Marks beside several addresses mean that they are not everyone's.
        is_shared = len(addresses) == 1 or not any(mark for mark, _ in addresses)
        return [text for _, text in addresses] if is_shared and (following or not self._linked & {*places}) else []


def _is_alternative(place: Element) -> bool:
    return next(place.iterancestors("aff-alternatives"), None) is not None


def _marked_addresses(place: Element) -> dict[str, str]:
    """Each address by the number, letter or sign before it, which is empty if it has none."""
    place = next(place.iter("aff"), place)
    mark, mark_tag = "", None
    texts = {mark: place.text or ""}
    for child in place:
        text = raw_text(child).strip()
        opens = mark_tag is None and not texts[""].strip()
        is_mark = child.tag in ("sup", "bold", "italic", "target") and _MARK.fullmatch(text)
        if child.tag == "label" or (is_mark and (opens or child.tag == mark_tag)):
            mark, mark_tag = text, child.tag
            texts.setdefault(mark, "")
        else:
            texts[mark] = _with_part(texts[mark], child)
        texts[mark] += child.tail or ""
    trimmed = {mark: re.sub(r"\s+(?=[,;])|[\s,;]+(and)?\s*$", "", squeezed(text)) for mark, text in texts.items()}
    return {mark: text for mark, text in trimmed.items() if text}


def _with_part(address: str, part: Element) -> str:
    """Publishers often leave the commas between an address' parts to the stylesheet."""
    if part.tag in _NOT_ADDRESS:
        return address
    follows_part = (
        (before := part.getprevious()) is not None and before.tag in _ADDRESS_PARTS and not (before.tail or "").strip()
    )
    if part.tag in _ADDRESS_PARTS and follows_part and address.rstrip()[-1:] not in ",;:":
        address = address.rstrip() + ", "
    address += part.text or ""
    for child in part:
        address = _with_part(address, child) + (child.tail or "")
    return address
