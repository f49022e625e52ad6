"""Makes a recording from coverage.py's data and the graph of the source that it was measured on."""

import os
from functools import reduce
from operator import or_
from typing import NamedTuple

from graphify.model import ids
from graphify.model.bodies import Bodies
from graphify.model.errors import GraphifyError
from graphify.query.graph import Graph
from graphify.query.recordings.coverage_data import Measured, read_coverage
from graphify.query.recordings.drift import file_hashes, links_in, traced_files
from graphify.query.recordings.naming import locate, read_contexts
from graphify.query.recordings.recording import FORMAT, Recording, Symbol, set_bits
from graphify.query.recordings.sharing import Sharing
from graphify.query.recordings.trace import Trace
from graphify.query.selection.suite import Suite
from graphify.registry.bodies import bodies_of
from graphify.sources.listing import Folder
from graphify.sources.root import Root

_HOW = (
    "run pytest with `--cov=. --cov-context=test`, or set `dynamic_context = test_function` for coverage.py"
)
_AGAIN = "run the tests again, or import it in a checkout of the commit that they ran on"
# The share of files that may have lines which are not theirs. Greenlets make the tracer mix up a few.
_MOST_STRAY = 0.1


class Learned(NamedTuple):
    recording: Recording
    warnings: list[str]


def learn(graph: Graph, root: Root, name: str, globs: list[str]) -> Learned:
    """Reads the data file `name`. `globs` name the test files in place of conventions."""
    measured, files, disk = read_coverage(name), traced_files(graph), Folder(root.path)
    if not any(lines for file in measured.values() for lines in file.values()):
        raise GraphifyError(f"{name} holds no measurements; {_HOW}")
    if not (located := locate(measured, files)):
        raise GraphifyError(f"{name} is of another project: it names no file here, but {min(measured)}")
    suite = Suite(graph, globs)
    contexts = read_contexts(graph, suite, {each for file in measured.values() for each in file}, files)
    trace = Trace(contexts)
    if not trace.tests:
        if named := sorted(filter(None, contexts)):
            raise GraphifyError(
                f"no context in {name} is a test of this project, such as {named[0]!r}; {_HOW}"
            )
        raise GraphifyError(f"{name} has no contexts, so it does not say which test ran what; {_HOW}")

    bodies = {path: found for path in sorted(files) if (found := bodies_of(path, disk.read(path)))}
    run_time = os.stat(name).st_mtime
    located = {each: path for each, path in located.items() if path in bodies}
    left_out = _stray_lines(measured, located, bodies)
    if len(left_out) > max(1, len(located) * _MOST_STRAY):
        raise GraphifyError(f"{name} was measured on other source: {left_out[min(left_out)]}; {_AGAIN}")
    # Times mean something only for the very files that were measured, and not for a copy of them.
    if any(os.path.isabs(each) and root.relative(each) == path for each, path in located.items()):
        saved_later = (path for path in bodies if os.stat(disk.locate(path)).st_mtime > run_time)
        left_out |= {path: f"{path} was saved after the run" for path in saved_later}
    if not (located := {each: path for each, path in located.items() if path not in left_out}):
        raise GraphifyError(f"none of the files in {name} is as it was in the run; {_AGAIN}")
    for each, path in located.items():
        trace.add(path, bodies[path], measured[each])
    if trace.credits_lines_once():
        raise GraphifyError(
            f"{name} credits each line only to the first test that ran it, as coverage.py's `sysmon` core "
            "does; run the tests again with COVERAGE_CORE=ctrace"
        )

    sharing = Sharing(graph, suite, trace, bodies)
    kept = sorted(bodies.keys() - left_out.keys())
    symbols = {node: symbol for path in kept for node, symbol in _symbols(graph, path, bodies[path], sharing)}
    hashes = {file: value for file, value in file_hashes(graph).items() if ids.path_of(file) not in left_out}
    ran = {ids.file_id(path) for each, path in located.items() if any(measured[each].values())}
    idle = set(map(ids.file_id, located.values())) - ran
    skipped = set(trace.tests).difference(*(each.tests for each in contexts.values() if not each.is_set_up))
    recording = Recording(
        FORMAT, root.head(), int(run_time), trace.tests, skipped, symbols, hashes, ran, idle
    )
    warnings = [f"{left_out[path]}, so the file is left out" for path in sorted(left_out)]
    if not any(ids.path_of(file) in suite.files for file in ran):
        warnings.append(
            "the test files were not measured; with them, as in `--cov=.`, fewer tests are selected"
        )
    if trace.loaded_early:
        warnings.append(
            f"{min(trace.loaded_early)} was imported before measuring began, so only the graph tells what "
            "ran on import"
        )
    return Learned(recording, warnings)


def _stray_lines(measured: Measured, located: dict[str, str], bodies: dict[str, Bodies]) -> dict[str, str]:
    """Finds the files in which a line ran that holds no code now. The data has no hash to tell an edit by."""
    found = {}
    for each, path in located.items():
        # Python gives an empty module a line 0 or 1.
        lines = (line for line in set_bits(reduce(or_, measured[each].values())) if line > 1)
        if stray := next((line for line in lines if line not in bodies[path].code_lines), None):
            found[path] = f"{path}:{stray} is said to have run, and there is no code on that line"
    return found


def _symbols(graph: Graph, path: str, bodies: Bodies, sharing: Sharing) -> list[tuple[str, Symbol]]:
    links, heads = links_in(graph, path), bodies.heads()
    return [
        (
            node.id,
            Symbol(
                node.fingerprint,
                sorted(links.get(node.id, ())),
                heads.get(ids.short_name(node.id), ""),
                f"{sharing.tests.get(node.id, 0):x}",
                sharing.doubts.get(node.id, ""),
            ),
        )
        for node in graph.nodes_in(path)
    ]
