"""Corpora from GitHub, each as a folder that `ner train` reads."""

import hashlib
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath

from citewalk.errors import FetchError, InputFileError, OptionError
from citewalk.fetch.addresses import Address
from citewalk.fetch.answers import without_remedy
from citewalk.fetch.cache import Cache, new_folder
from citewalk.fetch.catalogue import CORPORA, Corpus
from citewalk.fetch.downloads import Downloads
from citewalk.fetch.web import BadContentError
from citewalk.ingest.sources import listed

_TEXTS = "the abstracts and articles keep their own copyright"


def chosen_corpora(names: Iterable[str]) -> list[str]:
    asked = list(dict.fromkeys(name.strip().lower() for name in names))
    if unknown := [name for name in asked if name not in CORPORA]:
        raise OptionError(f"no openly licensed corpus is named {unknown[0]!r}; choose from {', '.join(CORPORA)}")
    return asked or [name for name, corpus in CORPORA.items() if corpus.is_default]


def terms_of(name: str) -> str:
    corpus = CORPORA[name]
    return f"{name}: {corpus.about}. Labelled by {corpus.credit}. Licence of the labels: {corpus.licence}; {_TEXTS}."


class Corpora:
    def __init__(self, downloads: Downloads, cache: Cache, addresses: Mapping[str, Address]) -> None:
        self._downloads, self._cache, self._addresses = downloads, cache, addresses

    def fetch(self, name: str) -> bool:
        """Whether it had to be downloaded."""
        corpus, folder = CORPORA[name], self._cache.corpora / name
        if folder.exists() and digest_of(folder, corpus) == corpus.sha256:
            return False
        with new_folder(folder) as draft:
            pieces = self._files(name, corpus, draft) if corpus.files else [self._archive(name, corpus, draft)]
            for piece in pieces:
                piece.unlink()
            if digest_of(draft, corpus) != corpus.sha256:
                address = self._addresses["github-files" if corpus.files else "github-archives"]
                raise FetchError(
                    f"{name} from {address} does not match its checksum; try again, or {address.how_to_change}"
                )
            origin = f"From https://github.com/{corpus.repository} at {corpus.commit}, which has the full terms."
            (draft / "README").write_text(f"{terms_of(name)}\n{origin}\n", encoding="utf-8")
        return True

    def _files(self, name: str, corpus: Corpus, folder: Path) -> list[Path]:
        pieces = []
        for here, there in corpus.files.items():
            pieces.append(self._cache.files / f"{name}-{here.replace('/', '-')}")
            address = self._addresses["github-files"] / f"{corpus.repository}/{corpus.commit}/{there}"
            self._downloads.current(address, pieces[-1], Path.stat)
            (folder / here).parent.mkdir(exist_ok=True)
            shutil.copyfile(pieces[-1], folder / here)
        return pieces

    def _archive(self, name: str, corpus: Corpus, folder: Path) -> Path:
        archive = self._cache.files / f"{name}.tar.gz"
        address = self._addresses["github-archives"] / f"{corpus.repository}/tar.gz/{corpus.commit}"
        self._downloads.current(address, archive, lambda path: _unpack(path, corpus, folder))
        return archive


def _unpack(archive: Path, corpus: Corpus, folder: Path) -> None:
    """A file's place is its pattern's folder and its bare name, so no member can choose where it lands."""
    try:
        with listed(archive) as (members, is_archive):
            if not is_archive:
                raise BadContentError("sent a file that is no archive")
            for member in members:
                inside = member.path.relative_to(archive)
                pattern = next(filter(inside.match, corpus.patterns), None)
                if pattern and (not corpus.under or corpus.under in inside.parts):
                    place = folder / PurePath(pattern).parent / inside.name
                    place.parent.mkdir(parents=True, exist_ok=True)
                    with member.open_raw() as source, place.open("wb") as target:
                        shutil.copyfileobj(source, target)
    except InputFileError as error:
        raise BadContentError(f"sent an archive that cannot be read ({without_remedy(error.cause)})") from None


def digest_of(folder: Path, corpus: Corpus) -> str:
    paths = {path for pattern in corpus.files or corpus.patterns for path in folder.glob(pattern)}
    lines = sorted(f"{path.relative_to(folder)} {hashlib.sha256(path.read_bytes()).hexdigest()}\n" for path in paths)
    return hashlib.sha256("".join(lines).encode(errors="replace")).hexdigest()
