"""The functions that `graphify` exports."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from graphify.engine.live import Request, read_store, update_graph
from graphify.model.errors import GraphifyError
from graphify.model.records import Summary
from graphify.sources.root import Root, find_root
from graphify.store.database import damage_reported
from graphify.store.export import graph_json

if TYPE_CHECKING:
    import networkx

Location = str | os.PathLike[str]


def update(root: Location | None = None, changed: Iterable[Location] = (), *, full: bool = False) -> Summary:
    """Brings the graph in `.graphify/` up to date, and builds it if there is none.

    `root` is the folder to scan: by default the git top level around the current folder. Every change is
    found whether or not it is named in `changed`, whose paths are absolute or relative to the root and
    are read again whatever their time stamps say. With `full`, the graph is built from nothing.
    """
    found = find_root(root)
    named = [changed] if isinstance(changed, str | os.PathLike) else changed
    return update_graph(found, Request("api", below_root(found, named, found.path), full=full))


def load(root: Location | None = None, *, refresh: bool = False) -> "networkx.MultiDiGraph[str]":
    """Returns the graph as of the last update, or with `refresh` as of now.

    Its nodes and edges have the attributes that they have in `graph.json`.
    """
    import msgspec
    import networkx

    found = find_root(root)
    if refresh:
        update_graph(found, Request("api"))
    with damage_reported(), read_store(found) as store:
        data = msgspec.json.decode(b"".join(graph_json(store)))
    return cast("networkx.MultiDiGraph[str]", networkx.node_link_graph(data, edges="links"))


def below_root(root: Root, locations: Iterable[Location], start: str) -> list[str]:
    """Turns paths that are absolute, or relative to `start`, into paths below the root."""
    paths = []
    for location in locations:
        path = root.relative(os.path.join(start, location))
        if path is None:
            raise GraphifyError(f"{os.fspath(location)} is outside the root, {root.path}")
        paths.append(path)
    return paths
