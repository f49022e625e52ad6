"""Small inputs on which the fuzzer found an exception, a warning or a hang."""

import pytest

from graphify.languages.javascript.resolution import globs
from graphify.model import urls
from graphify.model.errors import Skip
from graphify.model.settings import Limits
from graphify.query.qualified_names import name_parts
from graphify.registry.formats import FORMATS
from graphify.registry.loading import extract_facts
from graphify.setup.text_edits import NotUnderstood
from graphify.setup.toml_server import TomlServer
from graphify.sources.ignore import IgnoreRules
from tests.scenario import facts_of


def ignored(rules, *paths):
    return list(filter(IgnoreRules(".gitignore", {".gitignore": rules.encode()}.get).ignores, paths))


def test_a_glob_with_many_stars():
    name = "a" * 80
    assert ignored("*" * 40 + " Logs " + "*" * 40, name, "my Logs 1") == ["my Logs 1"]
    assert ignored("*a" * 20 + "*b", name, f"x/{name}b") == [f"x/{name}b"]
    assert ignored("*a*/*b*c", "ab/a/bc", "xa/bbcc", "a/cb") == ["xa/bbcc"]
    assert globs.matching(["*a" * 20 + "*.{b,c}"], [name, f"{name}.c"]) == {f"{name}.c"}


@pytest.mark.filterwarnings("error")
def test_classes_in_ignore_rules_are_read_as_git_reads_them():
    assert ignored("[[:digit:][:upper:]]x", "1x", "Ax", "ax", ":]x") == ["1x", "Ax"]
    assert ignored("[![:alpha:]]\n[a&&b]c\n[[]d", "a", "_", "&c", "[d") == ["_", "&c", "[d"]
    assert ignored("[[:punct:]]x", "^x", "]x", "~x", "ax") == ["^x", "]x", "~x"]


def test_a_very_deep_negation():
    assert ignored("*.py\n!" + "/a" * 20_000, "b.py") == ["b.py"]


def test_a_route_with_many_parameters_in_one_segment():
    pattern, path = "/" + "{}-" * 20 + "{*}.json", "/" + "a-" * 100
    assert urls.best_fits([pattern], path) == []
    assert urls.best_fits([pattern], path + ".json") == [pattern]


def test_init_refuses_toml_that_is_nested_too_deeply():
    with pytest.raises(NotUnderstood):
        TomlServer("servers", "graphify", ()).presence("[" + "a." * 3000 + "a]")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.cs", "/// first\nCOMMENTS class A {}"),
        ("a.go", "package a\n\n// first\nCOMMENTS func A() {}"),
        ("a.java", "// first\nCOMMENTS class A {}"),
        ("a.rs", "/// first\nCOMMENTS fn A() {}"),
        ("a.ts", "COMMENTS /** first */ class A {}"),
    ],
)
def test_a_long_run_of_comments(path, text):
    (definition,) = facts_of(path, text.replace("COMMENTS", "/// more\n" * 5000)).definitions
    assert definition.doc == "first"


def test_json_with_a_long_string_that_is_never_closed():
    assert facts_of("package.json", "{" + '"\\' * 100_000).diagnostic == "not valid JSON"


def test_ruby_aliases_of_each_other():
    facts = facts_of("a.rb", "class A\ndef a = 1\n" + "alias b a\nalias a b\n" * 100 + "end")
    assert {each.name for each in facts.definitions} >= {"A", "A.a", "A.b"}


def test_a_submodule_with_no_path():
    plain = facts_of(".gitmodules", "path = a\n")
    assert facts_of(".gitmodules", "path = a\npath =" + " " * 200_000).interface == plain.interface


@pytest.mark.filterwarnings("error")
def test_a_class_in_a_glob_gives_no_warning():
    assert globs.matching(["[a--c].js"], ["a.js", "d.js"]) == {"a.js"}


def test_an_element_with_many_attributes():
    tag = "<p " + " ".join(f"a{number}" for number in range(30_000)) + ' th:insert="~{part :: row}">'
    facts = extract_facts(FORMATS["html-template"], tag.encode(), Limits())
    assert b"part" in facts.framework_bodies["thymeleaf"]


def test_a_kotlin_enum_entry_outside_any_class():
    assert facts_of("A.kt", " class Kind { A { fun f() {} } B").diagnostic == "syntax error at line 1"


def test_a_docstring_after_a_long_run_of_comments():
    (definition,) = facts_of("a.py", "#\n" * 30_000 + 'def f():\n    # a\n    "first"').definitions
    assert definition.doc == "first"


def test_a_macro_of_many_nested_calls():
    facts = facts_of("a.c", "#define A(x) " + "f(" * 300 + "x" + ")" * 300 + " g(x)" * 3000)
    assert [each.name for each in facts.definitions] == ["A"]


def test_a_name_with_many_colons():
    assert name_parts("a." + "b:" * 5000 + "c")[0] == "a"


def test_broken_kotlin_from_which_the_grammar_never_recovers():
    text = (
        b"package tools.of.mine\n"
        b'{(1\n1\n \0C.map { (a, )-> a + bage p\nB(val a:JvmName("Tools")\npackage p\n'
        b"class B(val a: A, n: Int = 1) : J() {\nfun broken( {\nfun k(all: A, n: Int = 1) : J() {\n"
        b"fun broken( {\nfun k(all: LTill().drawer\n}\nclass Lacking : Rule\nclassist<fun>) =  "
        b"class.map { (a, )-> a + b }.first().copy().c\noperator fun plus(b: B) = b.c\nval c = B().g()\n}\n"
        b"val B.c ge Delegating(t() = top()\nfun torule: Rule) : Rule byp() =  ruleA()\n"
    )
    with pytest.raises(Skip, match="cannot get past"):
        facts_of("a.kt", text)
    long = "".join(f"fun {'é' * 40}{n}() {{}}\n" for n in range(400))
    facts = facts_of("a.kt", long)
    assert (len(facts.definitions), facts.diagnostic) == (400, "")
