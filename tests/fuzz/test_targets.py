"""Each target of the fuzzer still runs on its seeds. This needs no atheris."""

import re

from graphify.registry.formats import FORMATS
from tests.fuzz.expressions import expressions, pumps
from tests.fuzz.seeds import projects
from tests.fuzz.targets import targets


def test_every_target_runs_on_some_of_its_seeds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = targets(projects(draws=0))
    assert {f"extract:{name}" for name in FORMATS} | {"link:python", "read:settings"} <= table.keys()
    for target in table.values():
        assert target.seeds
        for seed in target.seeds[:2]:
            target.run(seed)


def test_a_repeat_in_an_expression_is_pumped():
    assert {("a", "[]"), ("", "a[")} <= set(pumps(re.compile(r"a(?:\[.*\])+ =")))
    assert next(expressions()).pattern
