"""Compares the graph's routes with those that Action Pack makes of `config/routes.rb`.

python -m tests.bench.rails_routes REPO

It needs Ruby 3 and the `actionpack` gem, and it runs that file, so read it first. A route is a method, a path
and a `controller#action`. A path counts with and without each optional part. Routes that gems add are not in
either list.
"""

import argparse
import json
import subprocess
from pathlib import Path

import graphify
from graphify.model import ids, urls
from graphify.store.database import Store
from tests.bench.accuracy import Share


def real_routes(root):
    lister = Path(__file__).with_suffix(".rb")
    lines = subprocess.run(["ruby", lister, root], check=True, stdout=subprocess.PIPE, text=True).stdout
    return [tuple(json.loads(line)) for line in lines.splitlines()]


def our_routes(root):
    """Returns the routes, the names with their routes' labels, and the actions that lead nowhere."""
    graphify.update(root)
    nodes = {id: node for id, node in graphify.load(root).nodes(data=True) if node["kind"] == "route"}
    with Store.read(root / ".graphify") as store:
        uses = [use for path in set(map(ids.path_of, nodes)) for use in store.sites(path).uses]
    actions = [use for use in uses if use.kind == "action"]
    found = {(use.source, use.name) for use in actions}
    found |= {(id, "") for id in nodes.keys() - {use.source for use in actions}}
    names = {(urls.in_signature(node["signature"])[1], node["label"]) for node in nodes.values()}
    routes = {(*nodes[id]["label"].split(" ", 1), action) for id, action in found}
    return routes, {one for one in names if one[0]}, {use.name for use in actions if not use.targets}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="its graph is built in place, in .graphify/")
    root = parser.parse_args().repository.resolve()
    rows, (ours, names, unanswered) = real_routes(root), our_routes(root)
    real = {row[:3] for row in rows}
    real_names = {(name, f"{method} {path}") for method, path, _, name in rows if name}
    for title, these in (("missed", real - ours), ("wrong", ours - real), ("wrong name", names - real_names)):
        for one in sorted(these):
            print(f"{title}:", *one)
    print("with no method or view:", *sorted(unanswered))
    print(f"found: {Share(len(real & ours), len(real))}")
    print(f"right: {Share(len(real & ours), len(ours))}")
    print(f"names right: {Share(len(names & real_names), len(names))}")


if __name__ == "__main__":
    main()
