"""Finds the file that a `require` loads."""

from msgspec.msgpack import Decoder

from graphify.model import ids, paths
from graphify.model.lookup import Lookup, derived_table

from .constants import is_test_code, nearest
from .records import COMPILED, LANGUAGE, LOADS, THIS_FILE, Load

_LOADS = Decoder(list[Load])


def _file_name(written: str) -> str:
    return written if written.endswith((".rb", ".rake", *COMPILED)) else f"{written}.rb"


def loaded_file(lookup: Lookup, path: str, load: Load) -> str:
    """Returns the path that a load means, which may be missing, or an empty string for a gem's file."""
    name = _file_name(load.path)
    if name.startswith(THIS_FILE):
        return paths.join(path, name[1:])
    if load.how == "gem" or name.startswith("/"):
        return ""
    if name.startswith(("./", "../")):
        # It is seen from the folder in which the program is started.
        tries = (paths.join(folder, name) for folder in paths.ancestors(path))
        return next((each for each in tries if lookup.is_file(each)), "")
    found = [
        each
        for each in lookup.named(paths.name(name))
        if f"/{each}".endswith(f"/{name}") and _is_on_load_path(each[: -len(name)].rstrip("/"), path)
    ]
    others = [each for each in found if each != path and lookup.is_file(each)]
    return next(iter(nearest(path, others, str)), "")


def _is_on_load_path(folder: str, path: str) -> bool:
    """Tells whether the file at `path` is likely to run with a folder on `$LOAD_PATH`."""
    name, above = paths.name(folder), paths.parent(folder)
    if name == "lib" and not is_test_code(f"{folder}/"):
        return True
    if name in ("lib", "test", "spec", "") or paths.name(above) == "app":
        project = paths.parent(above) if paths.name(above) == "app" else above
        return project in paths.ancestors(path)
    return False


def target_of(lookup: Lookup, path: str, load: Load) -> ids.Target:
    if found := loaded_file(lookup, path, load):
        return lookup.file_target(found)
    return ids.external(LANGUAGE, load.path.removesuffix(".rb"))


@derived_table(bool)
def _loaded(lookup: Lookup, path: str) -> dict[str, bool]:
    found, pending = {path: True}, [path]
    while pending:
        current = pending.pop()
        for load in lookup.entry(current, LOADS, _LOADS) or ():
            if (other := loaded_file(lookup, current, load)) and other not in found:
                found[other] = True
                pending.append(other)
    return found


def loads(lookup: Lookup, path: str, other: str) -> bool:
    """Tells whether a file is another, or requires it by any chain of files."""
    return path == other or bool(lookup.derived(_loaded, (path,), other))
