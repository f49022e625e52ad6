"""Scores the graph's Laravel routes against the list that Laravel's own router makes.

python -m tests.bench.laravel_routes REPO routes/web.php routes/api.php=api

Each file is run, under the prefix after its `=`, so read it first. Nothing else of the application is loaded.
A route is found if the graph has its method and its path. It is right if its name and its action agree too.
Laravel also lists a route whose controller lacks the method. Those are counted apart: the graph is
right to give them no handler, unless the method is inherited.
"""

import argparse
import json
import re
import subprocess
from pathlib import Path

import graphify
from graphify.model import urls


def listed(repository, autoloader, files):
    """Returns the action and the name of each route by its label, and the labels of those with no method."""
    lister = Path(__file__).with_suffix(".php").resolve()
    done = subprocess.run(
        ["php", lister, autoloader, *files], cwd=repository, stdout=subprocess.PIPE, check=True
    )
    found, lacking = {}, set()
    for methods, uri, action, name in json.loads(done.stdout):
        paths = ["/" + uri.strip("/")]
        while paths[-1].endswith("?}"):
            paths.append(paths[-1].rpartition("{")[0].rstrip("/.") or "/")
        owner, _, method = action.rpartition("\\")[2].partition("@")
        is_own = action != "Closure" and "Illuminate" not in action
        for verb in [urls.ANY] if len(methods) > 6 else set(methods) - {"HEAD"}:
            for path in paths:
                label = f"{verb} {re.sub(r'{[^}]*}', '{}', path)}"
                found[label] = (f"{owner}.{method or '__invoke'}" if is_own else "", name or "")
                if is_own and _lacks(repository, action):
                    lacking.add(label)
    return found, lacking


def _lacks(repository, action):
    owner, _, method = action.partition("@")
    file = repository.joinpath("app", *owner.split("\\")[1:]).with_suffix(".php")
    return file.exists() and f"function {method or '__invoke'}(" not in file.read_text()


def in_graph(repository):
    graphify.update(repository)
    graph = json.loads((repository / ".graphify/graph.json").read_bytes())
    handlers = {
        edge["source"]: edge["target"].partition("::")[2]
        for edge in graph["links"]
        if (edge["relation"], edge["confidence"]) == ("calls", "EXTRACTED")
    }
    return {
        node["label"]: (handlers.get(node["id"], ""), urls.in_signature(node["signature"])[1])
        for node in graph["nodes"]
        if node["kind"] == "route" and node["source_file"].endswith(".php")
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--autoloader", default="/usr/share/php/Illuminate/autoload.php")
    arguments = parser.parse_args()
    theirs, lacking = listed(arguments.repository, arguments.autoloader, arguments.files)
    ours = in_graph(arguments.repository)
    unhandled = {label for label in lacking if ours.get(label) == ("", theirs[label][1])}
    for label in sorted((theirs.keys() | ours.keys()) - unhandled):
        if theirs.get(label) != ours.get(label):
            print(f"{label}: Laravel has {theirs.get(label)}, and the graph {ours.get(label)}")
    print(f"Found {len(theirs.keys() & ours.keys())} of {len(theirs)}")
    print(
        f"Right {len(theirs.items() & ours.items())} of {len(ours)}, and {len(unhandled)} more with no method"
    )


if __name__ == "__main__":
    main()
