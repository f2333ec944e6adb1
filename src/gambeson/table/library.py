"""The GM's folder of character sheets, searched by a few letters of a name."""

import heapq
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from html import unescape
from itertools import islice
from pathlib import Path
from threading import Lock, Thread
from typing import NamedTuple

from gambeson import limits
from gambeson.errors import BadInput, NotFound
from gambeson.files.fighters import name_from_file
from gambeson.names import printable, slug

_SUFFIXES = (".gcs", ".gca5", ".json", ".toml")
_SECONDS_TO_WAIT = 0.15  # for a scan, after which a search answers from what is known so far
_HEAD_BYTES = 32_000  # a character's name is looked for in this much of the start of his file
_ID_LENGTH = 20
# Letters with a stroke, and ligatures, which Unicode does not count as accented.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe"})
_GONE = "That sheet is no longer in your library. Search for it again."

_QUOTED = r'("(?:[^"\\\n]|\\.)+")'  # a JSON string that is not empty
# Where each format has the character's name. The first that matches counts.
_NAME_PATTERNS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r'"profile":\s*\{[^{}]*?"name":\s*' + _QUOTED,  # GCS
        r'"profile":\s*\{[^{}]*?"title":\s*' + _QUOTED,  # GCS, for a monster without a name of its own
        r'\A[^{]?\{[^{}]*?"name":\s*' + _QUOTED,  # Foundry
        r"\A[^\[{]*?\bname\s*=\s*" + _QUOTED,  # TOML, before its first table
    )
]
_GCA5_NAME = re.compile(r"<name>([^<]+)</name>\s*<player")


@dataclass(frozen=True)
class LibrarySheet:
    """A sheet that a search found. `id` is a token for `SheetLibrary.read`, and `folder` is only a label."""

    id: str
    name: str
    folder: str
    file_name: str


class _Stamp(NamedTuple):
    """What tells whether a file has changed."""

    size: int
    modified: int


@dataclass(frozen=True)
class _IndexedFile:
    """A file in the library. `stamp` is None until the character's name has been read from it."""

    path: str
    sheet: LibrarySheet
    stamp: _Stamp | None = None

    @cached_property
    def names(self) -> tuple[str, str]:
        """The character's name and the file's name, as they are compared."""
        return _searchable(self.sheet.name), _searchable(Path(self.sheet.file_name).stem)

    @cached_property
    def all_words(self) -> str:
        """The words of both names and of the folder, as they are compared."""
        return "".join(self.names) + _searchable(self.sheet.folder)


class SheetLibrary:
    """The sheets in a folder and its subfolders. With no folder, it is empty.

    Every search looks through the folder again, but opens only the files that are new or changed. Links and
    hidden files are left out.
    """

    def __init__(self, folder: Path | None) -> None:
        if folder is not None and not folder.is_dir():
            raise BadInput(f"There is no folder {printable(str(folder))} to use as a library.", "library")
        self.folder = folder.resolve() if folder else None
        self.is_cut_short = False  # whether the folder holds more sheets than the limit
        self.has_unread_names = folder is not None  # if so, a later search may find more
        self._files: dict[str, _IndexedFile] = {}  # by path
        self._scanner: Thread | None = None
        self._lock = Lock()

    def search(self, words: str, most: int = 12) -> list[LibrarySheet]:
        """Return the sheets whose character, file or folder has all these words in its name, best first.

        Case and accents do not count, and part of a word is enough. No words find nothing.
        """
        wanted = _searchable(words[: limits.TEXT]).split()
        if not wanted:
            return []
        self.start_scan().join(_SECONDS_TO_WAIT)
        found = list(self._files.values())
        for word in wanted:
            found = [file for file in found if word in file.all_words]
        return [file.sheet for file in heapq.nsmallest(most, found, key=lambda file: _rank(file, wanted))]

    def read(self, id: str) -> tuple[str, bytes]:
        """Return the file name and the content of a sheet that a search found."""
        if not (file := self._file_with(id)):
            self.start_scan().join()  # the page may be from before the server was started
            file = self._file_with(id)
        if not file or not _is_plain_file(file.path):
            raise NotFound(_GONE)
        name = file.sheet.file_name
        try:
            with Path(file.path).open("rb") as stream:
                content = stream.read(limits.UPLOAD_BYTES + 1)
        except OSError as error:
            raise BadInput(f"{name} cannot be read: {error.strerror}.") from None
        if len(content) > limits.UPLOAD_BYTES:
            raise BadInput(f"{name} is larger than the limit of {limits.UPLOAD_BYTES:,} bytes.")
        return name, content

    def start_scan(self) -> Thread:
        """Start looking through the folder, unless that is under way, and return the thread that does it."""
        with self._lock:
            if not self._scanner or not self._scanner.is_alive():
                self._scanner = Thread(target=self._scan, daemon=True)
                self._scanner.start()
            return self._scanner

    def _file_with(self, id: str) -> _IndexedFile | None:
        return next((file for file in list(self._files.values()) if file.sheet.id == id), None)

    def _scan(self) -> None:
        """Bring the index up to date: first the files' names, which is quick, and then the characters' names."""
        if not self.folder:
            return
        root = str(self.folder)
        sheets = _sheets_under(root)
        stamps = dict(islice(sheets, limits.LIBRARY_SHEETS))
        self.is_cut_short = next(sheets, None) is not None
        self._files = {path: self._files.get(path) or _unopened(path, root) for path in stamps}
        for path, stamp in stamps.items():
            file = self._files[path]
            if file.stamp != stamp:
                self.has_unread_names = True
                name = _character_name(path) or _name_from(file.sheet.file_name)
                self._files[path] = _IndexedFile(path, replace(file.sheet, name=name), stamp)
        self.has_unread_names = False


def best_matches(words: str, names: Mapping[str, str]) -> list[str]:
    """Return the keys of the names that have all these words, best first, as a library is searched.

    With no words, every key is returned in its order.
    """
    if not words.strip():
        return list(names)
    wanted = _searchable(words[: limits.TEXT]).split()
    searchable = {key: _searchable(name) for key, name in names.items()}
    found = [key for key, name in searchable.items() if wanted and all(word in name for word in wanted)]
    return sorted(found, key=lambda key: _distance(searchable[key], wanted))


def _sheets_under(root: str) -> Iterator[tuple[str, _Stamp]]:
    """Yield the path and stamp of each sheet, the nearest folders first. What cannot be listed is skipped."""
    folders = [root]
    for folder in islice(folders, limits.LIBRARY_FOLDERS):  # the list grows as subfolders are found
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    continue
                with suppress(OSError):
                    if entry.name.lower().endswith(_SUFFIXES) and entry.is_file(follow_symlinks=False):
                        status = entry.stat()
                        yield entry.path, _Stamp(status.st_size, status.st_mtime_ns)
                    elif entry.is_dir(follow_symlinks=False) and _has_no_link(entry.path):
                        folders.append(entry.path)


def _has_no_link(path: str) -> bool:
    """Tell whether no part of a path is a link, or a junction on Windows."""
    return os.path.realpath(path) == path


def _is_plain_file(path: str) -> bool:
    """Tell whether a path is still an ordinary file, which no link has taken the place of."""
    return _has_no_link(path) and Path(path).is_file()


def _unopened(path: str, root: str) -> _IndexedFile:
    """Return a file's entry in the index, from its path alone."""
    *folders, file_name = map(printable, Path(path.removeprefix(root).lstrip(os.sep)).parts)
    token = sha256(os.fsencode(path)).hexdigest()[:_ID_LENGTH]
    sheet = LibrarySheet(
        id=token, name=_name_from(file_name), folder=" / ".join(folders), file_name=file_name
    )
    return _IndexedFile(path, sheet)


def _name_from(file_name: str) -> str:
    return name_from_file(Path(file_name).stem)


def _character_name(path: str) -> str:
    """Return the name near the start of a sheet, without parsing the rest, or "" if none can be read."""
    name = ""
    with suppress(OSError, ValueError), Path(path).open("rb") as stream:
        head = stream.read(_HEAD_BYTES).decode(errors="replace")
        if quoted := next(filter(None, (pattern.search(head) for pattern in _NAME_PATTERNS)), None):
            name = json.loads(quoted[1])
        elif element := _GCA5_NAME.search(head):
            name = unescape(element[1])
    return printable(name).strip()[: limits.TEXT]


def _searchable(text: str) -> str:
    """Return the words of a text in lower case and without accents, with a space before each."""
    words = re.findall(r"[^\W_]+", re.sub("['\u2019]", "", slug(text)).translate(_PLAIN_LETTERS))
    return "".join(f" {word}" for word in words)


def _rank(file: _IndexedFile, wanted: list[str]) -> tuple[int, int, bool, tuple[str, str], str]:
    """Return a key that sorts the closest match first. Of equal matches, shorter names lead, then GCS sheets."""
    closeness = min(_distance(name, wanted) for name in file.names)
    is_other_format = not file.path.endswith(".gcs")
    return closeness, len(file.sheet.name), is_other_format, file.names, file.path


def _distance(name: str, wanted: list[str]) -> int:
    """Return how loosely a name matches the wanted words, from 0 if it is the same to 5 if it lacks some."""
    phrase = "".join(f" {word}" for word in wanted)
    if name == phrase:
        return 0
    if all(f" {word} " in f"{name} " for word in wanted):
        return 1  # "orc" finds Orc Warrior before Orchid
    if name.startswith(phrase):
        return 2
    if all(f" {word}" in name for word in wanted):
        return 3
    return 4 if all(word in name for word in wanted) else 5
