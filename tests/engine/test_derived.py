"""Derived tables, through a small linker that takes the place of Markdown's."""

import pytest
from msgspec.msgpack import Decoder

import graphify
from graphify.engine import derived, questions
from graphify.model import ids
from graphify.model.lookup import derived_table
from graphify.registry import loading
from graphify.store.database import Store
from graphify.store.derived import DerivedTables

_ANY = Decoder(object)
worked_out = []


@derived_table(tuple[str, ...])
def files_by_stem(lookup, folder):
    """Maps `x` to `x.md` and `x.txt`. It fails beside `fail`, and reads `base.json` beside `read`."""
    worked_out.append(folder)
    found = {}
    for name in lookup.children(folder):
        found[name.partition(".")[0]] = (*found.get(name.partition(".")[0], ()), f"{folder}/{name}")
    if "fail" in found:
        raise KeyError("unforeseen")
    if "read" in found:
        lookup.entry("base.json", "any", _ANY)
    return found


def link(path, body, lookup, links):
    """`use/x.md` refers to all that is called `x` in `lib`, and `use/all.md` to everything there."""
    folder, _, name = path.removesuffix(".md").partition("/")
    if folder == "use":
        for key in lookup.derived_keys(files_by_stem, ("lib",)) if name == "all" else [name]:
            for target in lookup.derived(files_by_stem, ("lib",), key) or ():
                links.add(ids.file_id(path), lookup.file_target(target), "references", 1)


@pytest.fixture(autouse=True)
def language(monkeypatch):
    real = loading.function
    monkeypatch.setattr(loading, "function", lambda name: link if name.endswith(":link") else real(name))
    monkeypatch.setattr(derived, "is_language_module", lambda module: module == __name__)


def stored_tables(project):
    with Store.read(project.output) as store:
        return len(DerivedTables(store).all())


USERS = {"use/a.md": "", "use/b.md": "", "use/c.md": "", "lib/a.txt": "", "lib/b.txt": ""}


def test_only_the_askers_of_a_changed_key_are_relinked(project):
    project.write({**USERS, "use/all.md": ""})
    assert project.write({"lib/a.csv": ""}).relinked == 2
    assert project.targets("use/a.md") == {"lib/a.csv", "lib/a.txt"}
    assert project.write({"lib/c.txt": ""}).relinked == 2
    assert project.write({"lib/d.txt": ""}).relinked == 1
    assert "lib/d.txt" in project.targets("use/all.md")


def test_a_stored_table_is_worked_out_only_when_its_inputs_change(project):
    project.write(USERS)
    for files, times in ({"use/a.md": "# Edited", "use/new.md": ""}, 0), ({"lib/a.csv": "", "lib/c": ""}, 1):
        project.put(files)
        worked_out.clear()
        graphify.update(project.root)
        assert len(worked_out) == times
        project.check()


def test_a_table_and_the_files_that_it_read_go_with_its_last_asker(project):
    assert project.write({**USERS, "lib/read": "", "base.json": "{}"}).files == 4
    project.delete("use/a.md", "use/b.md")
    assert stored_tables(project) == 1
    assert project.delete("use/c.md").files == 0
    assert stored_tables(project) == 0


def test_a_changed_table_gets_a_file_that_is_read_on_demand(project):
    project.write({**USERS, "base.json": "{}"})
    step = project.write({"lib/read": ""})
    assert (step.parsed, step.relinked) == (1, 0)
    assert project.delete("lib/read").files == 3


def test_a_table_that_fails_fails_its_askers_until_it_is_mended(project):
    project.write(USERS)
    project.put({"lib/fail": ""})
    assert len(project.update(may_crash=True).problems) == 3
    assert not project.delete("lib/fail").incomplete
    assert project.targets("use/a.md") == {"lib/a.txt"}


def test_a_store_cannot_name_other_code_to_run(project, monkeypatch):
    project.write(USERS)
    monkeypatch.setattr(derived, "is_language_module", lambda module: False)
    monkeypatch.setattr(derived, "import_module", lambda module: pytest.fail(f"imported {module}"))
    assert project.write({"lib/c.txt": ""}).relinked == 3


def test_true_is_not_taken_for_one():
    changed = questions.changed_by_table("table", {"a": [True], "b": [1]}, {"a": [1], "b": [1]})
    assert changed == {questions.question("derived", "table", "a")}
