"""The parsers that are no format's extractor. Each takes bytes, and runs in an empty working folder."""

import gzip
import json
import os
from pathlib import Path

from graphify.frameworks.aspnet import templates as aspnet
from graphify.frameworks.django import patterns as django
from graphify.languages.javascript.resolution import globs, patterns
from graphify.model import urls
from graphify.query import names, qualified_names
from graphify.query.recordings import coverage_data, recording
from graphify.query.search import words as search_words
from graphify.review.archive import FOLDER, read_records
from graphify.revisions.snapshot import read_snapshot
from graphify.setup.instructions import Instructions
from graphify.setup.json_server import JsonServer
from graphify.setup.toml_server import TomlServer
from graphify.sources import commit_log
from graphify.sources.git import git
from graphify.sources.ignore import IgnoreRules
from graphify.sources.root import find_root
from graphify.sources.settings import load_settings
from graphify.store import ledger, publish
from graphify.toolkit.jvm import paths as jvm
from graphify.toolkit.web import colon_paths
from graphify.triggers.hooks import script
from tests.scenario import FIXTURES

_RELEASED = FIXTURES / "released"
_PATHS = ["a/b.py", "src/a/a/a/a/a/a/a/a/a/a/a/a/b.test.ts", "a" * 60]


def _text(data):
    return data.decode(errors="replace")


def _written(path, data):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(data)
    return path


def _read(folder, glob):
    return [path.read_bytes() for path in sorted(folder.glob(glob))]


def _root():
    if not os.path.exists(".git"):
        git(".", "init")
    return find_root(".")


def settings(data):
    _written("graphify.toml", data)
    load_settings(".")


def ignore_rules(data):
    rules = IgnoreRules(".gitignore", {".gitignore": data}.get)
    for path in _PATHS:
        rules.ignores(path), rules.brings_in(path), rules.leads_in(path)


def script_globs(data):
    glob = _text(data)
    globs.matching([globs.from_folder("src", glob), glob], _PATHS)
    for path in _PATHS:
        patterns.matches_glob(glob, path), patterns.substituted(glob, "$1", path)


def routes(data):
    """Reads the first line as a route of each syntax, and the rest as a URL."""
    route, _, url = _text(data).partition("\n")
    found = [*colon_paths.patterns_of(route), *django.of_regex(route), *aspnet.patterns_of(route)]
    found += [django.of_route(route, {}), jvm.pattern_of(jvm.with_defaults(route))]
    urls.best_fits(found, urls.path_of(url) or "/")


def query_words(data):
    text = _text(data)
    (
        search_words.terms_of(text),
        search_words.indexed_words(text),
        qualified_names.name_parts(text),
        names.place_in(text),
    )


def hook_script(data):
    """What is added to a hook can be found, and taken out again."""
    path = _written("hooks/post-commit", data)
    os.chmod(path, 0o755)
    script.add(path, script.call("post-commit"))
    assert script.calls_shim(path, "post-commit")
    script.remove(path)
    Path("hooks.before-graphify/post-commit").unlink(missing_ok=True)


def _edit_by(editor):
    def edit(data):
        """What `init` inserts can be found, and taken out again."""
        if editor.presence(text := _text(data)) == "absent":
            at, inserted = editor.insertion(text)
            edited = text[:at] + inserted + text[at:]
            assert editor.presence(edited) == "same"
            assert editor.presence(editor.removed(edited, inserted)) == "absent"

    return edit


def coverage(data):
    coverage_data.read_coverage(_written("coverage.json", data))


def recorded_tests(data):
    _written(recording.FILE, gzip.compress(data))
    loaded = recording.load(".")
    for symbol in loaded.symbols:
        loaded.tests_of(symbol)


def review_record(data):
    _written(f"{FOLDER}/record.json", data)
    read_records(find_root("."))


def snapshot(data):
    read_snapshot(_written("snapshot.json", data))


def published_files(data):
    _written("output/manifest.json", data), _written("output/builds.jsonl", data)
    publish.read_header("output"), list(ledger.entries("output"))


def git_log(data):
    """Has git list a commit with that text, whose one file is named by the last line."""
    repository = _root().repository

    def stored(kind, content):
        return git(".", "hash-object", "-w", "--literally", "--stdin", "-t", kind, feed=content).strip()

    blob = bytes.fromhex(stored("blob", b"text").decode())
    tree = stored("tree", b"100644 %b\0%b" % (data.rpartition(b"\n")[2], blob))
    commit = stored("commit", b"tree %b\n%b" % (tree, data)).decode()
    assert [each.id for each in commit_log.touching(repository, [commit], "")] in ([commit], [])
    commit_log.paths_touched(repository, [commit]), commit_log.files_mentioning(repository, commit, "text")


_EVERY_SETTING = json.loads((_RELEASED / "settings.json").read_bytes())["every"]
_PERSON = b"A <a@example.com> 1700000000 +0100"

# Each parser with its seeds.
PARSERS = {
    "settings": (
        settings,
        [
            "".join(f"{key} = {value}\n" for key, value in _EVERY_SETTING.items()).encode(),
            b'[[rules]]\nname = "a"\nlayers = ["a | b", "c/*"]\nallow = ["tests"]\n',
            b'[[rules]]\nfrom = "a"\nforbid = ["ext:b"]\n[[silence]]\nkind = "placeholder"\nfile = "a/*"\n',
        ],
    ),
    "ignore-rules": (
        ignore_rules,
        [b"*.py\n!/a/**/b.py\nsrc/\n", b"# a\n[a-c]?\\ \n**/a/*\n![[:alpha:]]*a\n"],
    ),
    "script-globs": (script_globs, [b"**/*.+(spec|test).{js,ts}", b"!../[a-c]?/!(a)*", rb"^(?<a>a)/(.*)$"]),
    "routes": (
        routes,
        [
            b"/a/:id(\\d+)/:b?{/:c}/*rest\n/a/1/b/c/d",
            b"^a/(?P<id>[0-9]+)/(?:b|c)?/(.*)$\nhttp://host/a/1/b/?q",
            b"/a/<int:id>/<path:rest>\n/a/1/b",
            b"/${base:a}/{id:int:min(1)}/{b=c}.{d?}/{**rest}\n/a/1/b.c/" + b"a" * 60,
        ],
    ),
    "query-words": (
        query_words,
        [b'how does "HTTPServer.run_all" work', b"a/b.py::A<T>.run(int)", b"a.py:12"],
    ),
    "hook-script": (hook_script, [b'#!/bin/sh -e\nexec node "$0" "$@"\n', b"#!/usr/bin/env bash\nlint\n"]),
    "init-json": (
        _edit_by(JsonServer("servers", "graphify", ("serve",))),
        [b'// a\n{\n  "servers": { /* b */ "a": {"args": [1, "\\""],},\n  },\n}\n', b'{"a": null}', b"{}"],
    ),
    "init-toml": (
        _edit_by(TomlServer("servers", "graphify", ("serve",))),
        [b"a = 1.5 # b\n[servers.other]\ncommand = \"a\"\nargs = ['b']\n", b"servers = {}\r\n"],
    ),
    "init-markdown": (
        _edit_by(Instructions()),
        [b"# A\n\ntext\r\n", b"<!-- graphify:begin -->\na\n<!-- graphify:end -->\n"],
    ),
    "coverage": (coverage, [b'{"meta": {}, "files": {"a.py": {"contexts": {"12": ["", "a.py::t|run"]}}}}']),
    "recording": (
        recorded_tests,
        [
            b'{"format": 1, "commit": null, "time": 1, "tests": ["a", "b"], "skipped": [], "hashes": {}, '
            b'"symbols": {"a.py::f": {"fingerprint": "", "links": [1], "tests": "3"}}, '
            b'"measured": [], "idle": []}'
        ],
    ),
    "review-record": (review_record, _read(_RELEASED, "reviews/*.json")),
    "snapshot": (snapshot, _read(FIXTURES, "snapshots/*.json")),
    "published-files": (published_files, _read(_RELEASED, "output/[bm]*.json*")),
    "git-log": (
        git_log,
        [b"author %b\ncommitter %b\nencoding latin1\n\nSubject\n\n:a b.py" % (_PERSON, _PERSON)],
    ),
}
