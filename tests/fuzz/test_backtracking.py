"""Texts on which a regular expression once took minutes or more. Each ends with what it must still find."""

import re
from pathlib import Path

import pytest

import graphify
from graphify.model.frameworks import load

N = 200_000
LINES, SPACES, WORD = "\n" * N, " " * N, "a" * N

CASES = [
    ("frameworks.angular.selectors:_PART", f"[*={SPACES}[b=c]", "[b=c]"),
    ("frameworks.django.patterns:_ANGLES", "<a" * N + "<int:b>", "<int:b>"),
    ("languages.c.directives:_CPP", "class " * (N // 10) + "= a::b", "a::b"),
    ("languages.c.macros:_CALL", f"a{SPACES};f(", "f"),
    ("languages.c.repairs:_TYPE_ARGUMENT", "," + "const " * N + ";(const int*)", "const int*"),
    ("languages.jvm.java.invocations:_FORMAT_FIELD", "%" + "0" * N + "!%05d", "%05d"),
    ("languages.jvm.java.usage:_ACCESSOR", "public setA(" * 600 + "\n", None),
    ("languages.javascript.components.vue_markup:_STYLE_BINDING", f"v-bind({SPACES}\nv-bind(a)", "v-bind(a)"),
    ("languages.python.bodies:_STORE", f"{LINES}a{'[0]' * 60}\nb.c[0].d = 1", "b.c[0].d = "),
    ("languages.python.configs:_NAME", f"{LINES}#\n flask", " flask"),
    ("languages.python.extraction.comment_types:_FIELDS", f"{LINES}a\n:rtype: A", ":rtype: A"),
    ("languages.python.reading.texts:_FIELD", "{" + WORD + "{b}", "{b}"),
    ("languages.c.unknown_macros:_LEADING_CALL", f"a:{LINES}b;F(", ";F"),
    ("languages.ruby.runners:_HAS_TESTS", f"{LINES}a\n  def test_b", "  def test_"),
    ("languages.rust.discovery:_FENCE", f"{SPACES}a\n/// ```", "/// ```"),
    ("languages.rust.discovery:_TESTS", f"{LINES}a\n#[test]", "#[test]"),
    ("languages.rust.features:_OF_FILE", f"{LINES}a\n#![b]", "#![b]"),
    ("languages.rust.features:_TOKEN", f"{WORD} any(", "any("),
    ("languages.rust.invocations:_FIELD", "{" + WORD + "{b}", "{b}"),
    ("query.selection.named_files:_EXCLUDED", "exclude" * (N // 10) + "; ignore = [a", "ignore = [a"),
    ("query.selection.projects:_DEPENDENCY", f"{LINES}#\nb", "b"),
    ("query.selection.projects:_OWN_NAME", f"{LINES}#\nname = b", "name = b"),
    ("review.code.classes:_KEY", f"{LINES}#\nb:", "b:"),
    ("review.code.required_members:_OWNER", f"{WORD}.b.c", "b.c"),
    ("languages.python.member_rules:_LISTS_FIELDS", "@a" * 60 + "\n__slots__ = (a", "__slots__ = (a"),
    ("triggers.hooks.script:_POLYGLOT", "exec " * N + "\nexec a $0 ", "exec a $0 "),
    ("unseen.usage.foreign:_BANNER", f"/*!{SPACES}a", "/*!"),
    ("toolkit.sql.scripts:_DEFINITION", "alter " * (N // 10) + "; create view a", "create view a"),
]


@pytest.mark.parametrize(("name", "text", "expected"), CASES, ids=[case[0] for case in CASES])
def test_an_expression_gets_through_a_long_text(name, text, expected):
    pattern = re.compile(load(f"graphify.{name}"))
    is_bytes = isinstance(pattern.pattern, bytes)
    found = pattern.search(text.encode() if is_bytes else text)
    assert (found and (found[0].decode() if is_bytes else found[0])) == expected


def test_no_group_is_repeated_possessively():
    """Before Python 3.11.5, as in Debian 12, `(?:ab)*+` can match wrongly. `(?>(?:ab)*)` means the same."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    assert possessive.search("(?:a|b){1,4}+")
    sources = {path: path.read_text("utf-8") for path in Path(graphify.__file__).parent.rglob("*.py")}
    assert [path for path, text in sources.items() if possessive.search(text)] == []
