"""`graphify coverage`."""

import argparse

from graphify.cli import asking, output
from graphify.cli.options import add_action
from graphify.model.printing import counted
from graphify.query.recordings import recording
from graphify.query.recordings.drift import Drift
from graphify.query.recordings.learning import learn
from graphify.query.recordings.summary import Summary, age_text, summarize
from graphify.sources.root import Root, find_root

_WARNINGS_SHOWN = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(no_refresh=False)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    importing = add_action(actions, "import", "keep which tests ran which functions, for `affected --narrow`")
    data = "coverage.py's data file, or the report of `coverage json --show-contexts` (default: .coverage)"
    importing.add_argument("file", nargs="?", default=".coverage", metavar="FILE", help=data)
    globs = "which files are tests, as for `affected`; may be repeated"
    importing.add_argument("--test-files", action="append", default=[], metavar="GLOB", help=globs)
    add_action(actions, "status", "say what the recording holds, and how old it is (the default)")
    add_action(actions, "forget", "delete the recording")


def run(arguments: argparse.Namespace) -> int:
    action = {"import": _import, "forget": _forget}.get(arguments.action, _status)
    document, line = action(arguments, find_root(arguments.root))
    if arguments.json:
        output.show_json(output.as_json(document))
    else:
        output.show(line)
    return 0


def _import(arguments: argparse.Namespace, root: Root) -> tuple[object, str]:
    with asking.open_graph(arguments) as graph:
        learned, warnings = learn(graph, root, arguments.file, arguments.test_files)
        summary = summarize(root, learned, len(Drift(graph, learned).files))
    recording.save(root.path, learned)
    for warning in warnings[:_WARNINGS_SHOWN]:
        output.tell(f"warning: {warning}")
    if len(warnings) > _WARNINGS_SHOWN:
        output.tell(f"and {counted(len(warnings) - _WARNINGS_SHOWN, 'more warning')}; --json lists them")
    return {"recording": summary, "warnings": warnings}, f"Wrote {summary.file}: {_size(summary)}."


def _status(arguments: argparse.Namespace, root: Root) -> tuple[object, str]:
    if (found := recording.load(root.path)) is None:
        return {"recording": None}, "There is no recording; `graphify coverage import` makes one."
    with asking.open_graph(arguments) as graph:
        summary = summarize(root, found, len(Drift(graph, found).files))
    return {"recording": summary}, f"{summary.file}: {_size(summary)}; {age_text(summary)}."


def _forget(arguments: argparse.Namespace, root: Root) -> tuple[object, str]:
    existed = recording.forget(root.path)
    return {"forgotten": existed}, f"Deleted {recording.FILE}." if existed else "There is no recording."


def _size(summary: Summary) -> str:
    return f"{counted(summary.tests, 'test')} over {counted(summary.measured_files, 'measured file')}"
