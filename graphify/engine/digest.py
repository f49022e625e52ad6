"""Hashes all that facts and links depend on besides the files: code, parsers and settings."""

import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha1

from graphify.model.formats import Format
from graphify.model.settings import Limits, Settings
from graphify.model.stamps import changed_at, stamp_of
from graphify.registry.formats import FORMATS, KNOWN_FORMATS, all_formats, formats_taking_from
from graphify.registry.frameworks import interests_for
from graphify.registry.plugins.active import Plugins, cached_by_plugins, in_use
from graphify.sources.stamped import safely_past
from graphify.store import folder

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# The folders whose code decides what the store holds.
_LAYERS = ("engine", "frameworks", "languages", "model", "registry", "sources", "store", "toolkit")
# The code that decides a file's facts, beside the folders of its language and of frameworks' own passes.
_FACTS_CODE = ("engine/parser.py", "model/", "registry/loading.py", "toolkit/")
# The hashes of the code that this process runs, by part. Empty until they are first asked for.
_RUNNING: dict[str, str] = {}


def installed_code_digest() -> str:
    """Returns a hash of all of graphify's code and its parsers' versions, as they are on disk now."""
    return _hash(_installed_parts(sorted(_files_below(""))))


def code_digest(output: str = "") -> str:
    """Returns the hash of the code that this process runs. Call it early, before an upgrade can land.

    The holder of an `output` folder's lock may name that folder, in which the hashes are then remembered.
    """
    return _hash(_running_parts(output))


def code_locations() -> set[str]:
    """Returns files and folders of which at least one gets a new stamp when the installed code changes."""
    files = [os.path.join(_PACKAGE, name) for name in _files_below("")]
    return {*files, *map(os.path.dirname, files), *filter(os.path.isabs, sys.path)}


@cached_by_plugins
def facts_digest(format_name: str, limits: Limits) -> str:
    """Hashes the code that a format's facts depend on. Other languages and the store are not part of it."""
    format, parts = all_formats()[format_name], _running_parts()
    interests = interests_for(format)
    readers = (format, *(taker for taker, _ in formats_taking_from(format_name)))
    extractors = (*(one.extractor for one in readers), *interests.extractors.values())
    folders = ["/".join(name.split(".")[1:3]) for name in extractors]
    code = [parts.get(name) for name in ("facts", *folders)]
    code += _plugin_digests(tuple([one for one in in_use() if one.plugin.reads(format.framework_language)]))
    asked = [sorted(part) if isinstance(part, frozenset) else part for part in interests]
    return _hash((code, limits, asked))


def store_digest(settings: Settings) -> str:
    """Returns the hash that a store must have been made under, or else it is built again."""
    assert len(in_use()) == len(settings.plugins), "the root's plug-ins must be in use"
    # Which formats there are depends on the extras that were installed when this process started.
    return _hash((code_digest(), list(FORMATS), settings.scope(), *_plugin_digests(in_use())))


def _plugin_digests(plugins: Plugins) -> list[str]:
    """Hashes the version and the code of each plug-in, with the versions of its parsers."""
    return [_hash((one.installation, _parser_versions(one.plugin.formats))) for one in plugins]


def _hash(value: object) -> str:
    return sha1(ascii(value).encode(), usedforsecurity=False).hexdigest()[:20]


def _running_parts(output: str = "") -> dict[str, str]:
    if not _RUNNING:
        files = sorted(path for layer in _LAYERS for path in _files_below(f"{layer}/"))
        _RUNNING.update(_remembered_parts(files, output) if output else _installed_parts(files))
    return _RUNNING


def _remembered_parts(files: list[str], output: str) -> dict[str, str]:
    """Reads our files only if a stamp has moved. Reading them all costs a fifth of a run with no work."""
    past, statuses = safely_past(), [os.stat(f"{_PACKAGE}/{name}") for name in files]
    key = sha1(b"".join(map(stamp_of, statuses)), usedforsecurity=False).hexdigest()
    key = _hash((key, files, sys.version_info[:2], _parser_versions(KNOWN_FORMATS)))
    path = os.path.join(output, folder.CODE_HASHES)
    with suppress(ValueError, RecursionError):
        match json.loads(folder.read(path) or b""):
            case {"format": 1, "stamps": stamps, "parts": dict(parts)} if stamps == key:
                return parts
    parts = _installed_parts(files)
    if max(map(changed_at, statuses)) < past:
        with suppress(OSError):
            folder.replace(path, [json.dumps({"format": 1, "stamps": key, "parts": parts}).encode()])
    return parts


def _installed_parts(files: list[str]) -> dict[str, str]:
    """Hashes each language's and each framework's folder, the code that all facts depend on, and the rest."""
    hashes = defaultdict(lambda: sha1(usedforsecurity=False))  # type: ignore[var-annotated]
    # Python's version decides the Unicode tables and the codecs.
    hashes["facts"].update(ascii((sys.version_info[:2], _parser_versions(KNOWN_FORMATS))).encode())
    for name in files:
        part = "/".join(name.split("/")[:2]) if name.startswith(("languages/", "frameworks/")) else "rest"
        with open(os.path.join(_PACKAGE, name), "rb", buffering=0) as file:
            content = os.fsencode(name) + b"\0" + file.read() + b"\0"
        hashes["facts" if name.startswith(_FACTS_CODE) else part].update(content)
    return {part: digest.hexdigest() for part, digest in hashes.items()}


def _files_below(start: str) -> Iterator[str]:
    with os.scandir(os.path.join(_PACKAGE, start)) as entries:
        for entry in entries:
            if entry.name.startswith(".") or entry.name == "__pycache__":
                continue
            path = start + entry.name
            yield from _files_below(f"{path}/") if entry.is_dir() else (path,)


def _parser_versions(formats: Iterable[Format]) -> list[str]:
    """Lists the parsers' metadata folders. `importlib.metadata` would cost more than a small update."""
    parsers = tuple({name for format in formats for name in format.parsers})
    found = set()
    for place in filter(os.path.isdir, sys.path):
        if os.access(place, os.R_OK):
            names = (name.lower() for name in os.listdir(place))
            found |= {name for name in names if name.endswith("-info") and name.startswith(parsers)}
    return sorted(found)
