"""A limit that cuts extraction short is counted, so that `--debug` can show it."""

from functools import partial

import pytest

from graphify.languages.javascript.extraction import script
from graphify.languages.markdown.extract import extract as markdown
from graphify.languages.sql.extract import extract as sql
from graphify.model.cuts import take_cuts
from graphify.model.settings import Limits
from graphify.registry.frameworks import interests_of
from tests.scenario import facts_of

javascript, typescript = (
    partial(one, interests=interests_of("javascript")) for one in (script.javascript, script.typescript)
)


def python(source, limits):
    return facts_of("a.py", source, limits)


@pytest.mark.parametrize(
    ("extract", "write", "most", "limit"),
    [
        (python, lambda n: f"f([{'a, ' * n}])", 2000, "python: items of a list or tuple"),
        (python, lambda n: f"f({{{'1: a, ' * n}}})", 2000, "python: items of a dictionary"),
        (python, lambda n: f"x: '{'a' * n}'", 500, "python: length of a type in a string or comment"),
        (python, lambda n: f"x = a{'.b' * n}", 13, "python: size of a value in an interface"),
        (typescript, lambda n: f"let x: a{'.b' * n}", 20, "javascript: parts of a dotted name"),
        (
            javascript,
            lambda n: f"/** @type {{a{'[]' * n}}} */ let x",
            39,
            "javascript: length of a JSDoc type",
        ),
        (markdown, lambda n: f"# {'a' * n}", 1000, "markdown: length of a heading"),
        (sql, lambda n: f"SELECT {'(' * n}a{')' * n} FROM t", 60, "sql: depth of brackets"),
    ],
)
def test_a_cut_is_counted_only_past_the_limit(extract, write, most, limit):
    take_cuts()
    extract(f"{write(most)}\n".encode(), Limits())
    assert take_cuts() == {}
    extract(f"{write(most + 1)}\n".encode(), Limits())
    assert take_cuts() == {limit: 1}
