"""Random histories of small projects in every language. After each step, the graph equals a full build."""

import importlib
import os
import shutil
import tempfile
from pathlib import Path

import hypothesis
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from graphify.engine.lookup import RecordingLookup
from tests.scenario import Project, full_build
from tests.seed import seed

LANGUAGES = {
    path.stem: importlib.import_module(f"tests.parity.{path.stem}").FILES
    for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))
    if not path.stem.startswith("test_")
}
EVERYTHING = {path: content for files in LANGUAGES.values() for path, content in files.items()}

SETTINGS = st.sampled_from(
    [
        "",
        "max_file_bytes = 150\n",
        'python_roots = ["src"]\n',
        "max_depth = 12\n",
        'include_dirs = ["native/other", "native/lib"]\n',
        'sql_dialect = "postgres"\n',
        "cache_megabytes = 0\n",
        'extensions = { ".md" = "python", ".js" = "tsx" }\n',
    ]
)


def machine_for(files):
    """Draws paths and contents from `files`."""
    paths = st.sampled_from(sorted(files))
    folders = sorted({os.path.dirname(path) for path in files} - {""}) or ["folder"]
    ignore_rules = st.lists(paths | st.sampled_from(folders), max_size=2).map("\n".join)

    class History(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.scratch = Path(tempfile.mkdtemp())
            self.project = Project(self.scratch / "project")
            self.project.git("init")
            self.commits = []

        def present(self):
            return [path for path in sorted(files) if (self.project.root / path).is_file()]

        def make_room(self, path):
            """A file may take the place of a folder, and a folder that of a file."""
            target = self.project.root / path
            if target.is_dir():
                shutil.rmtree(target)
            for above in Path(path).parents:
                if (self.project.root / above).is_file():
                    (self.project.root / above).unlink()

        def put(self, data, path):
            self.make_room(path)
            self.project.put({path: data.draw(files[path], label=path)})

        @initialize(data=st.data())
        def start(self, data):
            absent = data.draw(st.sets(paths, max_size=len(files) // 2), label="absent")
            for path in sorted(files.keys() - absent):
                self.put(data, path)
            self.commits.append(self.project.commit())
            self.project.update()

        @rule(data=st.data(), path=paths)
        def write(self, data, path):
            self.put(data, path)
            self.project.update()

        @rule(data=st.data(), chosen=st.lists(paths, min_size=2, max_size=4, unique=True))
        def write_several(self, data, chosen):
            for path in chosen:
                self.put(data, path)
            self.project.update()

        @precondition(present)
        @rule(data=st.data(), how=st.sampled_from(["drop a line", "repeat a line", "cut short"]))
        def edit(self, data, how):
            path = data.draw(st.sampled_from(self.present()))
            lines = (self.project.root / path).read_bytes().splitlines(keepends=True) or [b""]
            at = data.draw(st.integers(0, len(lines) - 1))
            edited = {
                "drop a line": lines[:at] + lines[at + 1 :],
                "repeat a line": [*lines, lines[at]],
                "cut short": [*lines[:at], lines[at][: len(lines[at]) // 2]],
            }
            self.project.write({path: b"".join(edited[how])})

        @precondition(present)
        @rule(data=st.data())
        def delete(self, data):
            self.project.delete(data.draw(st.sampled_from(self.present())))

        @precondition(present)
        @rule(data=st.data(), destination=paths)
        def move(self, data, destination):
            source = data.draw(st.sampled_from(self.present()))
            content = (self.project.root / source).read_bytes()
            (self.project.root / source).unlink()
            self.make_room(destination)
            self.project.write({destination: content})

        @rule(source=st.sampled_from(folders), destination=st.sampled_from([*folders, "elsewhere"]))
        def move_folder(self, source, destination):
            if (self.project.root / source).is_dir():
                (self.project.root / source).rename(self.scratch / "moving")
                self.make_room(destination)
                (self.project.root / destination).unlink(missing_ok=True)
                self.project.move("../moving", destination)

        @rule(
            change=st.tuples(st.just("graphify.toml"), SETTINGS)
            | st.tuples(st.sampled_from([".graphifyignore", ".gitignore"]), ignore_rules)
        )
        def configure(self, change):
            self.project.write(dict([change]))

        @rule(data=st.data())
        def commit_and_check_out(self, data):
            self.commits.append(self.project.commit())
            which = data.draw(st.integers(0, len(self.commits) - 1))
            self.project.git("checkout", "-qf", self.commits[which])
            self.project.update()

        def teardown(self):
            try:
                if (self.project.output / "graph.json").exists():
                    self.compare_with_another_folder()
            finally:
                shutil.rmtree(self.scratch)

        def compare_with_another_folder(self):
            self.project.update()
            shutil.copytree(
                self.project.root, self.scratch / "copy", ignore=shutil.ignore_patterns(".graphify")
            )
            assert full_build(self.scratch / "copy") == (self.project.output / "graph.json").read_bytes()

    return History


def explore(files, examples, start=0, phases=(Phase.generate, Phase.shrink)):
    chosen = settings(
        max_examples=examples,
        stateful_step_count=20,
        deadline=None,
        database=None,
        phases=phases,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(hypothesis.seed(start)(machine_for(files)), settings=chosen)


@pytest.mark.parametrize("name", [*LANGUAGES, "all"])
def test_every_update_equals_a_full_build(name, request):
    """`TEST_SEED` picks other histories, and `PARITY_EXAMPLES` how many."""
    examples = 300 if request.config.getoption("--long") else 2 if name == "all" else 5
    examples = int(os.environ.get("PARITY_EXAMPLES", examples))
    explore(LANGUAGES.get(name, EVERYTHING), examples, seed())


def test_a_dropped_look_up_record_is_caught(monkeypatch):
    """The test above can fail: here the engine forgets that it was asked whether a file exists."""
    files = LANGUAGES["markdown"]
    monkeypatch.setattr(RecordingLookup, "is_file", lambda lookup, path: lookup._tree.is_file(path))
    with pytest.raises(AssertionError):
        explore(files, 50, phases=[Phase.generate])
