"""Tells whether the visible ignore files account for a path that is not visible."""

from msgspec.msgpack import Decoder

from graphify.model import paths
from graphify.model.lookup import Lookup
from graphify.registry.formats import IGNORE_FILES, IGNORE_RULES_KEY, format_of
from graphify.sources.ignore import IgnoreRules

_RULES = Decoder(bytes)
# Only a rule for all that a folder holds, or for all files of a kind, matches a file with this stem.
_ANY_STEM = "\x01"


def is_ignored(lookup: Lookup, path: str) -> bool:
    """Implements `Lookup.is_ignored`."""
    # A file in the place of a folder is a symbolic link, which is not followed.
    if any(lookup.is_file(above) and not format_of(above) for above in paths.ancestors(path)):
        return True
    if not _matches(lookup, path):
        return False
    folder = next(filter(lookup.is_folder, paths.ancestors(path)), "")
    return not lookup.memo(_is_overruled, folder, paths.suffix(path), fallback=False)


def is_ignored_by_name(lookup: Lookup, path: str) -> bool:
    """Implements `Lookup.is_ignored_by_name`."""
    return _matches(lookup, path) and not _matches(lookup, _any_file(paths.parent(path), paths.suffix(path)))


def ignored_names(lookup: Lookup, folder: str, suffix: str) -> tuple[str, ...]:
    """Implements `Lookup.ignored_names`."""
    stand_in = _any_file(folder, suffix)
    files = [rules for name in IGNORE_FILES for rules in _rules_above(lookup, stand_in, name).values()]
    lines = paths.decode(b"\n".join(filter(None, files))).split()
    globs = {paths.name(line) for line in lines if line.endswith(suffix)} | {"*" + suffix}
    examples = {glob: paths.child(folder, glob.replace("*", _ANY_STEM)) for glob in sorted(globs)}
    return tuple(glob for glob, example in examples.items() if is_ignored(lookup, example))


def _any_file(folder: str, suffix: str) -> str:
    return paths.child(folder, _ANY_STEM + suffix)


def _is_overruled(lookup: Lookup, folder: str, suffix: str) -> bool:
    """Tells whether files of this kind are kept in the folder, in spite of a rule that ignores them all.

    Such a rule was meant for another place, as `lib/` is where `src/lib/` holds tracked sources. A file that
    only marks the folder as a package, such as `__init__.py`, is often tracked among generated ones.
    """
    if not _matches(lookup, _any_file(folder, suffix)):
        return False
    format = format_of(_any_file(folder, suffix))
    markers = [stem + suffix for stem in format.conventions.folder_modules] if format else []
    kept = (path for path in lookup.with_suffix(folder, suffix) if paths.name(path) not in markers)
    return any(_matches(lookup, path) for path in kept)


def _matches(lookup: Lookup, path: str) -> bool:
    if not path or paths.leaves_root(path):
        return False
    for name in IGNORE_FILES:
        found = _rules_above(lookup, path, name)
        if any(found.values()) and IgnoreRules(name, found.get).ignores(path):
            return True
    return False


def _rules_above(lookup: Lookup, path: str, name: str) -> dict[str, bytes | None]:
    """Returns the rules of each ignore file of that name which could bear on the path."""
    files = [paths.child(folder, name) for folder in paths.ancestors(path)]
    return {file: lookup.entry(file, IGNORE_RULES_KEY, _RULES) for file in files}
