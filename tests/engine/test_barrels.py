"""Wildcard re-exports cost work in proportion to the code, and a change to one relinks few files."""

from typing import NamedTuple

import pytest

import graphify
from graphify.store.database import Store
from tests.scenario import Project


class Language(NamedTuple):
    suffix: str
    # Each of these is the text for one module or name.
    star: str
    definition: str
    use: str
    barrel: str = "{}"


PYTHON = Language(".py", "from {} import *\n", "def {}(): ...\n", "from {0} import {1}\n{1}()\n")
# The importer takes everything, and also calls a builtin, which no module supplies.
PYTHON_STAR = PYTHON._replace(use="from {0} import *\nprint({1}())\n")
TYPESCRIPT = Language(
    ".ts", "export * from './{}'\n", "export function {}() {{}}\n", "import {{ {1} }} from './{0}'\n{1}()\n"
)
COMMONJS = Language(
    ".js",
    "...require('./{}'),\n",
    "exports.{} = function () {{}}\n",
    "const {{ {1} }} = require('./{0}')\n{1}()\n",
    "module.exports = {{\n{}}}\n",
)
LANGUAGES = {"python": PYTHON, "python star": PYTHON_STAR, "typescript": TYPESCRIPT}


def stars(language, modules):
    return language.barrel.format("".join(map(language.star.format, modules)))


def flat(language, n):
    """One barrel of n modules, and an importer of each one's name."""
    return {
        **{f"m{i}": language.definition.format(f"f{i}") for i in range(n)},
        **{f"u{i}": language.use.format("barrel", f"f{i}") for i in range(n)},
        "barrel": stars(language, [f"m{i}" for i in range(n)]),
    }


def nested(language, n):
    inner = {f"b{i}": stars(language, [f"m{j}" for j in range(i, i + 5)]) for i in range(0, n, 5)}
    return flat(language, n) | inner | {"barrel": stars(language, inner)}


def chain(language, n):
    links = {f"b{i}": stars(language, [f"m{i}", f"b{i + 1}"]) for i in range(n)}
    return flat(language, n) | links | {"barrel": stars(language, ["b0"]), f"b{n}": ""}


def cycle(language, n):
    return chain(language, n) | {f"b{n}": stars(language, ["barrel"])}


def fronts(language, n):
    """Each importer goes through a module of its own, which passes the barrel on."""
    return {
        **flat(language, n),
        **{f"front{i}": stars(language, ["barrel"]) for i in range(n)},
        **{f"u{i}": language.use.format(f"front{i}", f"f{i}") for i in range(n)},
    }


def absent(language, n):
    return flat(language, n) | {f"v{i}": language.use.format("barrel", f"gone{i}") for i in range(n)}


def files(language, modules):
    return {name + language.suffix: text for name, text in modules.items()}


@pytest.mark.parametrize(
    ("name", "shape"),
    [(name, shape) for name in LANGUAGES for shape in (flat, nested, chain, cycle, fronts, absent)]
    + [("commonjs", shape) for shape in (flat, nested, absent)],
)
def test_twice_the_code_takes_twice_the_questions_and_space(name, shape, tmp_path):
    language, questions, sizes = LANGUAGES.get(name, COMMONJS), [], []
    for n in (110, 220):
        project = Project(tmp_path / str(n))
        project.put(files(language, shape(language, n)))
        graphify.update(project.root)
        targets = [target for site in project.calls(f"u7{language.suffix}") for target in site.targets]
        assert targets == [f"m7{language.suffix}::f7"]
        questions.append(recorded_questions(project))
        sizes.append((project.output / "graph.db").stat().st_size)
    assert questions[1] < 2.1 * questions[0]
    assert sizes[1] < 2.2 * sizes[0]


def recorded_questions(project):
    with Store.read(project.output) as store:
        query = "SELECT (SELECT count(*) FROM askers) + (SELECT count(*) FROM derived_askers)"
        return store.connection.execute(query).fetchone()[0]


@pytest.mark.parametrize("shape", [flat, nested, absent])
@pytest.mark.parametrize("name", LANGUAGES)
def test_a_change_behind_a_barrel_relinks_those_whom_it_concerns(name, shape, project):
    language = LANGUAGES[name]
    define, modules = language.definition.format, shape(language, 20)
    project.write(files(language, modules | {"early": language.use.format("barrel", "later")}))

    def relinked(**changed):
        return project.write(files(language, changed)).relinked

    assert relinked(new=define("unused"), barrel=modules["barrel"] + language.star.format("new")) == 2
    assert relinked(m3=define("f3") + define("unasked")) == 1
    assert relinked(m3=define("f3") + define("later")) == 2
    assert project.targets(f"early{language.suffix}", "calls") == {f"m3{language.suffix}::later"}


@pytest.mark.parametrize(("language", "index"), [(PYTHON, "__init__"), (TYPESCRIPT, "index")])
def test_one_more_line_in_a_package_with_800_importers(language, index, project):
    star, define = language.star.replace("from {}", "from .{}").format, language.definition.format
    modules = {f"p/m{i}": define(f"f{i}") for i in range(4)} | {f"p/{index}": star("m0") + star("m1")}
    project.write(
        files(language, modules | {f"u{i}": language.use.format("p", f"f{i % 2}") for i in range(800)})
    )
    assert project.write(files(language, {f"p/{index}": modules[f"p/{index}"] + star("m2")})).relinked == 1


def test_a_new_name_behind_spreads_relinks_only_its_askers(project):
    project.write(files(COMMONJS, flat(COMMONJS, 20) | {"early": COMMONJS.use.format("barrel", "later")}))
    assert project.edit("m3.js", "exports", "exports.later = function () {}\nexports").relinked == 2
    assert project.targets("early.js", "calls") == {"m3.js::later"}


def test_a_cycle_of_star_imports_keeps_their_order(project):
    project.write("""
        #- first.py
        def run(): ...
        #- second.py
        def run(): ...
        #- back.py
        from second import *
        from main import *
        #- main.py
        from first import *
        from back import *
        run()
    """)
    assert project.targets("main.py", "calls") == {"second.py::run"}
