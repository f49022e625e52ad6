"""Finds the classes, functions and constants of the project by their qualified names."""

from collections.abc import Sequence

from graphify.model import ids, paths
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.interface import Index
from graphify.toolkit.typed.records import within
from graphify.toolkit.typed.types import UNKNOWN, Found, Place, Type, declared

from .composer import autoload_paths, is_in_classmap
from .records import CLASS_ALIAS, FUNCTIONS, constant_key, key_of


def find_class(lookup: Lookup, index: Index, path: str, parts: tuple[str, ...]) -> Type:
    """Returns the class that the file `path` means. One that Composer would load from here may be missing."""
    key = key_of(parts)
    if found := index.types(key):
        meant = _meant(lookup, path, [other for other, _ in found], parts)
        return declared(*next(one for one in found if one[0] == meant[0])) if len(meant) == 1 else UNKNOWN
    # `f::class` is also written to get the name of a function.
    if index.is_declared(CLASS_ALIAS + key) or index.members_anywhere(FUNCTIONS, key):
        return UNKNOWN
    homes = [one for one in autoload_paths(lookup, parts) if not paths.leaves_root(one)]
    if not homes:
        return Type("outside", ".".join(parts))
    home = next((one for one in homes if lookup.is_folder(paths.parent(one))), homes[0])
    if lookup.is_file(home) and (not lookup.is_parsed(home) or index.type(home, parts[-1])):
        # The file has another namespace, so the placeholder cannot take the id of its class.
        return Type("missing", ids.symbol_id(home, ".".join(parts))) if lookup.is_parsed(home) else UNKNOWN
    return Type("missing", ids.symbol_id(home, parts[-1]))


def _meant(lookup: Lookup, path: str, declarers: Sequence[str], parts: tuple[str, ...]) -> list[str]:
    """Narrows the files that declare a class to the user's own, or to the nearest that are autoloaded."""
    files = list(dict.fromkeys(declarers))
    if len(files) == 1 or path in files:
        return files if len(files) == 1 else [path]
    homes = set(autoload_paths(lookup, parts))
    return paths.closest(path, [one for one in files if one in homes or is_in_classmap(lookup, one)] or files)


def find_global(index: Index, place: Place, holder: str, name: str) -> list[Found]:
    """Returns the functions or constants of a name. A bare one is in the namespace, or else global."""
    for qualified in [name[1:]] if name.startswith(".") else [within(place.scope.namespace, name), name]:
        key = qualified.lower() if holder == FUNCTIONS else constant_key(qualified)
        if found := index.members_anywhere(holder, key):
            files = [path for path, _ in found]
            near = [place.path] if place.path in files else paths.closest(place.path, files)
            return [Found(member, path) for path, member in found if path in near]
    return []


def may_exist(lookup: Lookup, placeholder: str) -> bool:
    """Tells whether a class or a file that is not in the project may be there when the code runs."""
    home = ids.path_of(placeholder)
    # A namespace with no folder at all may belong to another package of the same makers.
    return not lookup.is_file(home) and (lookup.is_ignored(home) or not lookup.is_folder(paths.parent(home)))
