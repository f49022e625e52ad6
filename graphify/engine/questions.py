"""Names each question that a linker can ask, and finds those whose answer a change has changed."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from hashlib import sha1
from typing import Literal
from zlib import crc32

from graphify.engine.tree import Tree, source_language
from graphify.model import paths
from graphify.model.extracted import decode_interface

Kind = Literal[
    "is_file",
    "is_folder",
    "holds",
    "children",
    "with_suffix",
    "named",
    "declarers",
    "is_declared",
    "entry",
    "keys",
    "is_parsed",
    "derived",
    "derived_keys",
]


def question(kind: Kind, subject: str, detail: str = "") -> int:
    """Names a question by a hash. If two share one, a file is relinked for nothing, and no worse."""
    return _start(kind, subject) | crc32(detail.encode("utf-8", "surrogatepass"))


@lru_cache(maxsize=4096)
def _start(kind: Kind, subject: str) -> int:
    """Returns the upper half of a hash, which keeps the questions about one subject together in the store."""
    return crc32(f"{kind}\0{subject}".encode("utf-8", "surrogatepass")) >> 1 << 32


def retention_id(subject: str) -> int:
    """Returns the id that every user of a derived table, or of a file read on demand, records as a question.

    The table or the file's facts stay in the store while that id has an asker. Only these ids are negative,
    and their hash is strong enough that no two share one.
    """
    digest = sha1(subject.encode("utf-8", "surrogatepass"), usedforsecurity=False).digest()
    return -1 - (int.from_bytes(digest[:8]) >> 1)


def is_retention_id(question: int) -> bool:
    return question < 0


def changed_by_paths(before: Tree, after: Tree, added_or_removed: Iterable[str]) -> set[int]:
    changed = set()
    folders: dict[str, set[str | None]] = {}
    for path in added_or_removed:
        changed.add(question("is_file", path))
        changed.add(question("with_suffix", paths.parent(path), paths.suffix(path)))
        changed |= _entry_came_or_went(path)
        for folder in paths.ancestors(path):
            folders.setdefault(folder, set()).add(source_language(path, after.extensions))
    for folder, languages in folders.items():
        if before.is_folder(folder) != after.is_folder(folder):
            changed.add(question("is_folder", folder))
            changed |= _entry_came_or_went(folder)
        for language in filter(None, languages):
            if before.holds(folder, language) != after.holds(folder, language):
                changed.add(question("holds", folder, language))
    return changed


def _entry_came_or_went(path: str) -> set[int]:
    return {question("named", paths.name(path)), question("children", paths.parent(path))}


def changed_by_interface(path: str, before: bytes, after: bytes) -> set[int]:
    """Compares two encoded interfaces of a file. Empty bytes stand for a file that has no facts."""
    if before == after:
        return set()
    old, new = (decode_interface(side) if side else {} for side in (before, after))
    changed = {question("entry", path, key) for key, _ in old.items() ^ new.items()}
    if initials := {key[:1] for key in old.keys() ^ new.keys()}:
        changed |= {question("keys", path, initial) for initial in ("", *initials)}
    if not (before and after):
        changed.add(question("is_parsed", path))
    return changed


def changed_by_declarations(
    before: Iterable[str], after: Iterable[str], is_elsewhere: Callable[[str], bool]
) -> set[int]:
    """Compares the keys that a file declares. `is_elsewhere` tells whether another file declares one."""
    keys = set(before) ^ set(after)
    alone = {question("is_declared", key) for key in keys if not is_elsewhere(key)}
    return alone | {question("declarers", key) for key in keys}


def changed_by_table(name: str, before: Mapping[str, object], after: Mapping[str, object]) -> set[int]:
    """Compares the decoded entries of a table as text, since `true` and `1` are equal as values."""
    keys = [key for key in before.keys() | after.keys() if repr(before.get(key)) != repr(after.get(key))]
    changed = {question("derived", name, key) for key in keys}
    if before.keys() != after.keys():
        changed.add(question("derived_keys", name))
    return changed
