"""A project that tests edit step by step. After every step its graph is checked against a full build."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import graphify
from graphify.engine.pool import Pool
from graphify.engine.verify import fresh_store
from graphify.model.settings import Limits
from graphify.model.vocabulary import KINDS, RELATIONS
from graphify.registry.formats import format_of
from graphify.registry.loading import extract_facts
from graphify.sources.root import find_root
from graphify.sources.settings import load_settings
from graphify.store.comparison import differences
from graphify.store.database import Store
from graphify.store.export import graph_json

FIXTURES = Path(__file__).parent.parent / "fixtures"
GRAPHIFY = [sys.executable, "-m", "graphify"]


def split_files(text):
    """Files from one text, in which a line `#- path` starts each."""
    _, *parts = re.split(r"^#- (.+)\n?", textwrap.dedent(text), flags=re.MULTILINE)
    assert parts, "the text names no file"
    return dict(zip(parts[::2], parts[1::2], strict=True))


def facts_of(path, content, limits=None):
    """The facts of one file, given as text or as the bytes on disk."""
    data = content.encode() if isinstance(content, str) else content
    return extract_facts(format_of(path), data, limits or Limits())


def fresh_store_of(folder):
    """A store in memory, built with no earlier store and no cache."""
    root = find_root(folder)
    return fresh_store(root, load_settings(root.path), Pool())


def full_build(folder):
    """The bytes of `graph.json` that a fresh store gives."""
    with fresh_store_of(folder) as store:
        return b"".join(graph_json(store))


class Project:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.output = self.root / ".graphify"
        self.nodes, self.links, self.problems = {}, [], {}

    def put(self, files):
        """Writes files, and leaves the graph alone."""
        for path, content in (split_files(files) if isinstance(files, str) else files).items():
            target = self.root / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content.encode() if isinstance(content, str) else content)

    def write(self, files):
        self.put(files)
        return self.update()

    def copy(self, fixture):
        shutil.copytree(FIXTURES / fixture, self.root, dirs_exist_ok=True)
        return self.update()

    def edit(self, path, old, new):
        content = (self.root / path).read_bytes()
        assert old.encode() in content, f"{old!r} is not in {path}"
        return self.write({path: content.replace(old.encode(), new.encode(), 1)})

    def delete(self, *paths):
        for path in paths:
            target = self.root / path
            shutil.rmtree(target) if target.is_dir() else target.unlink()
        return self.update()

    def move(self, old, new):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        os.rename(self.root / old, self.root / new)
        return self.update()

    def update(self, may_crash=False):
        summary = graphify.update(self.root)
        self.check()
        assert (summary.nodes, summary.edges) == (len(self.nodes), len(self.links))
        self.problems = {problem.path: problem.reason for problem in summary.problems}
        crashed = [problem for problem in summary.problems if problem.status == "crashed"]
        assert may_crash or not crashed, crashed
        return summary

    def check(self):
        """Reads the published graph, which must be sound. It and every table must equal a full build."""
        published = (self.output / "graph.json").read_bytes()
        with fresh_store_of(self.root) as fresh, Store.read(self.output) as stored:
            assert published.split(b"\n") == b"".join(graph_json(fresh)).split(b"\n")
            assert list(differences(stored, fresh)) == []
        graph = json.loads(published)
        self.nodes = {node["id"]: node for node in graph["nodes"]}
        self.links = graph["links"]
        assert {node["kind"] for node in graph["nodes"]} <= KINDS.keys()
        assert {edge["relation"] for edge in self.links} <= RELATIONS.keys()
        assert len(self.nodes) == len(graph["nodes"]), "ids collide"
        assert [
            edge for edge in self.links if not {edge["source"], edge["target"]} <= self.nodes.keys()
        ] == []
        assert [e for e in self.links if self.nodes[e["source"]]["source_file"] != e["source_file"]] == []

    def edges(self, relation=None):
        return {
            (edge["source"], edge["target"]) for edge in self.links if relation in (None, edge["relation"])
        }

    def targets(self, source, relation=None):
        assert source in self.nodes
        return {target for start, target in self.edges(relation) if start == source}

    def edge(self, source, target, relation):
        (found,) = [
            e for e in self.links if (e["source"], e["target"], e["relation"]) == (source, target, relation)
        ]
        return found

    def placeholders(self):
        return {id for id, node in self.nodes.items() if node["kind"] == "placeholder"}

    def calls(self, path):
        with Store.read(self.output) as store:
            return store.call_sites(path)

    def sites(self, path):
        with Store.read(self.output) as store:
            return store.sites(path)

    def faults(self, path):
        return self.sites(path).faults

    def entry_points(self, path):
        """Returns the names of the file's definitions that a framework calls unseen."""
        return {one.id.partition("::")[2] for one in self.sites(path).entry_points}

    def uses(self, path):
        """Returns the targets of each name in a string that a framework resolves."""
        return {use.name: set(use.targets) for use in self.sites(path).uses}

    def routes(self):
        """Returns the names of each route's handlers, by its label."""
        found = {node["label"]: set() for node in self.nodes.values() if node["kind"] == "route"}
        for edge in self.links:
            source = self.nodes[edge["source"]]
            if (source["kind"], edge["relation"], edge["confidence"]) == ("route", "calls", "EXTRACTED"):
                found[source["label"]].add(edge["target"].partition("::")[2])
        return found

    def git(self, *arguments, **options):
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, files=None, message="Change"):
        """Commits everything, and leaves the graph alone. Returns the commit's id."""
        self.put(files or {})
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-qm", message)
        return self.git("rev-parse", "HEAD")

    def run(self, *arguments, status=0, **options):
        """Runs the command line in a process of its own."""
        options = {"cwd": self.root, "capture_output": True, "text": True, "timeout": 120, **options}
        if options["text"]:
            options.setdefault("encoding", "utf-8")
        done = subprocess.run([*GRAPHIFY, *map(str, arguments)], **options)
        assert done.returncode == status, (done.stdout, done.stderr)
        assert "Traceback" not in str(done.stderr)
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)
