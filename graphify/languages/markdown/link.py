"""Resolves the links of a Markdown document, as GitHub follows them."""

import re

from msgspec.msgpack import Decoder

from graphify.languages.markdown import doubts
from graphify.languages.markdown.formats import SUFFIXES
from graphify.languages.markdown.records import Reference, anchor_key
from graphify.model import paths
from graphify.model.ids import Target, file_id, placeholder, section_id
from graphify.model.links import Links
from graphify.model.lookup import Lookup

_REFERENCES = Decoder(list[Reference])
_SECTION = Decoder(str)
_READMES = ("README.md", "readme.md", "Readme.md", "README.markdown", "README.rst", "README.txt", "README")
# The fragments that lead somewhere in any document: to its top, or to lines of its source.
_BUILT_IN = r"top|readme|L\d+(C\d+)?(-L?\d+(C\d+)?)?"


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> None:
    for reference in _REFERENCES.decode(body):
        linked = _linked_path(path, reference.path)
        # On GitHub, a link such as `../../issues` leads to a page of the site.
        if paths.leaves_root(linked):
            continue
        shown = _shown_file(linked, lookup)
        page = None if shown else _site_page(linked, lookup)
        if not shown and not page and (not linked or lookup.is_folder(linked)):
            continue
        target = _target(shown or page or linked, reference.fragment, lookup)
        if target.shared == "placeholder" and (
            doubts.may_have_anchor(lookup, path, found, reference.fragment)
            if (found := shown or page)
            else doubts.may_have_page(lookup, path, reference, linked)
        ):
            links.unsure.add(target.id)
        for section, line in reference.sites:
            source = _node(path, section)
            if source != target.id:
                links.add(source, target, "references", line, inferred=page is not None)


def _linked_path(document: str, destination: str) -> str:
    if not destination:
        return document
    folder = "" if destination.startswith("/") else paths.parent(document)
    if "%" in destination:
        from urllib.parse import unquote

        destination = unquote(destination, errors="surrogateescape")
    return paths.join(folder, destination)


def _shown_file(linked: str, lookup: Lookup) -> str | None:
    """Returns the file that GitHub shows for a path: the file itself, or a folder's README."""
    if linked and lookup.is_file(linked):
        return linked
    if linked and not lookup.is_folder(linked):
        return None
    return next(filter(lookup.is_file, (paths.child(linked, name) for name in _READMES)), None)


def _site_page(linked: str, lookup: Lookup) -> str | None:
    """Returns the source of the page that a wiki or a site generator serves as `guide` or `guide.html`."""
    stem = linked.removesuffix(".html")
    candidates = [f"{stem}.md", f"{stem}.mdx"] if stem else []
    return next(filter(lookup.is_file, [*candidates, paths.child(linked, "index.md")]), None)


def _target(path: str, fragment: str, lookup: Lookup) -> Target:
    if not fragment or not path.lower().endswith(SUFFIXES) or not lookup.is_parsed(path):
        return lookup.file_target(path)
    # GitHub prefixes every id, and falls back on lower case.
    for anchor in dict.fromkeys((fragment, fragment.removeprefix("user-content-").lower())):
        section = lookup.entry(path, anchor_key(anchor), _SECTION)
        if section is not None:
            return Target(_node(path, section))
    if re.fullmatch(_BUILT_IN, fragment):
        return lookup.file_target(path)
    return placeholder(section_id(path, fragment))


def _node(path: str, section: str) -> str:
    return section_id(path, section) if section else file_id(path)
