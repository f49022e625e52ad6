"""Headings become nested sections, under the anchors that GitHub gives them."""

import pytest

from graphify.model.errors import Skip
from tests.scenario import facts_of


def facts(text):
    return facts_of("a.md", text)


def anchors(text):
    return [section.name for section in facts(text).definitions]


@pytest.mark.parametrize(
    ("heading", "anchor"),
    [
        ("Getting Started ##", "getting-started"),
        ("What's new in v1.2?", "whats-new-in-v12"),
        ("C++ & C#  tips", "c--c--tips"),
        ("snake_case, _stress_ and __strong__", "snake_case-stress-and-strong"),
        ("`__init__(self)` and ~~old~~", "__init__self-and-old"),
        ("See [the guide](guide.md) <em>now</em>", "see-the-guide-now"),
        ("Name ![badge](b.svg)", "name-"),
        (r"a &amp; b \_c\_", "a--b-_c_"),
        ("Café Über", "café-über"),
        ("安装（中文）", "安装中文"),  # noqa: RUF001
        ("हिन्दी", "हिन्दी"),
        ("🚀 Launch", "-launch"),
        ("⚙\ufe0f Options", "\ufe0f-options"),
        ("👩\u200d💻 Team", "\u200d-team"),
        ("x² — ½", "x--"),
        ("<https://example.com/a>", "httpsexamplecoma"),
    ],
)
def test_anchor(heading, anchor):
    assert anchors(f"## {heading}\n") == [anchor]


def test_repeated_headings_are_numbered_past_those_that_exist():
    assert anchors("# A\n# A 1\n# A\n# a\n# A-1\n") == ["a", "a-1", "a-2", "a-3", "a-1-1"]


def test_a_heading_without_an_anchor_is_no_section_but_ends_one():
    first, second = facts("# A\ntext\n# ???\nmore\n# !!!\n").definitions
    assert (first.name, first.end_line, second.name) == ("a", 2, "-1")


def test_nesting_and_extent(project):
    project.write({"a.md": "intro\n\n# *One*\n\n### Deep\ntext\n\nTwo\n---\nmore\n\nThree\n===\n"})
    assert project.edges("contains") == {
        ("a.md", "a.md#one"),
        ("a.md#one", "a.md#deep"),
        ("a.md#one", "a.md#two"),
        ("a.md", "a.md#three"),
    }
    one = project.nodes["a.md#one"]
    assert (one["label"], one["kind"], one["file_type"]) == ("One", "section", "document")
    assert (one["source_location"], one["end_line"]) == ("L3", 10)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\ntitle: x\n# comment\n---\n# A\n", ["a"]),
        ("---\n# comment\n\ntags:\n  - x\n...\n# A\n", ["a"]),
        ("+++\n# comment\ntitle = 'x'\n+++\n# A\n", ["a"]),
        ("---\n# A\nPlain words\n---\n", ["a", "plain-words"]),
        ("---\n# A\n", ["a"]),
        ("```\n# no\n```\n\n    # no\n\n<!--\n# no\n-->\n#no\n", []),
        ("> # A\n\n- ## B\n", ["a", "b"]),
        ('<h1 align="center">A <b>&amp;</b> B</h1>\n\n## A & B\n', ["a--b", "a--b-1"]),
        ("word " * 500 + "\n---\n", []),
    ],
)
def test_what_is_a_heading(text, expected):
    assert anchors(text) == expected


def test_front_matter_keeps_the_line_numbers():
    assert facts("---\ntitle: x\n---\n# A\n").definitions[0].line == 4


def test_a_fingerprint_covers_the_sections_own_words():
    def fingerprints(text):
        return [section.fingerprint for section in facts(text).definitions]

    outer, inner = fingerprints("# A\none two\n## B\nthree\n")
    assert fingerprints("\n# A\n\none\ntwo <!-- note -->\n## B\nthree\n") == [outer, inner]
    changed = fingerprints("# A\none two\n## B\nfour\n")
    assert changed[0] == outer and changed[1] != inner


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encodings_and_line_ends(encoding, newline):
    text = "---\na: b\n---\n# Café\n\nsee\n[x](b.md)"
    assert facts(text.replace("\n", newline).encode(encoding)) == facts(text + "\n")


def test_a_conflict_is_partial_and_its_divider_underlines_nothing():
    found = facts("# A\n\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n\n# B\n")
    assert [section.name for section in found.definitions] == ["a", "b"]
    assert found.diagnostic == "conflict marker at line 3"
    assert facts("```\n<<<<<<< HEAD\n```\n").diagnostic == ""


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("\0\1\2" * 100, "binary"),
        (">" * 10_000, "nested deeper"),
        ("- " * 10_000 + "x", "nested deeper"),
        ("> # a\nlazy\n" * 2000, "tangled"),
        (("|a" * 250 + "\n" + "|-" * 250 + "\n" + "x\n" * 250 + "\n") * 3, "tangled"),
        ("\\|" * 10_000 + "\n|-|\n", "tangled"),
    ],
    ids=["binary", "quotes", "lists", "lazy quotes", "ragged tables", "escaped pipes"],
)
def test_what_would_cost_more_than_linear_work_is_skipped(text, reason):
    with pytest.raises(Skip, match=reason):
        facts(text)


@pytest.mark.parametrize("unit", ["[", "![", "[a](", "<a href='", "<!--", "`a``", "*a _", "&#9999"])
def test_thousands_of_openers_do_not_hide_what_follows(unit):
    assert anchors(f"x {unit * 3000} [a](b)\n\n# A\n") == ["a"]
