import json

from markdown_it import MarkdownIt

from graphify.review.reports import markdown, sarif
from graphify.review.results import Finding, GateResult, Range, Review, Slot

MARKUP = "`a` | \\| <img src=x> [link](https://example.com) @team {0}\n# heading \x1b[31m"
REVIEW = Review(
    "pass",
    Range("a" * 40, "b" * 40, "a" * 40, "option", 1),
    [GateResult("signature", "accepted", MARKUP), GateResult("tests", "failed")],
    [
        Finding("error", "my dir/a#b.py", 3, MARKUP, MARKUP, MARKUP, gate="signature"),
        Finding("error", "", 0, "", "no place", gate="tests"),
    ],
    [Slot(MARKUP, "function", "changed", "a.py", 1)],
)


def test_markdown_keeps_text_as_text():
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown(REVIEW))
    inline = [child for token in tokens for child in token.children or ()]
    assert {each.type for each in inline} == {"text", "code_inline"}
    holding = [each for each in inline if "img" in each.content]
    assert [(each.type, each.content[:5], each.content[-8:]) for each in holding] == [
        ("code_inline", "`a` |", "\\x1b[31m")
    ] * 4


def test_sarif_keeps_text_as_text_and_gives_every_result_a_place():
    (run,) = sarif(REVIEW, "app")["runs"]
    (result,) = run["results"]
    assert "\\[link\\](https://example.com) @team {{0}}" in result["message"]["text"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "app/my%20dir/a%23b.py"
    assert result["suppressions"][0]["justification"] == MARKUP
    assert result["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert run["invocations"][0]["toolExecutionNotifications"][0]["message"] == {"text": "no place"}


def test_the_formats_on_the_command_line(shop, tmp_path):
    shop.commit({"prices.py": ""})
    options = ("--base", "start", "--dry-run", "--format", "sarif", "--markdown", tmp_path / "out.md")
    (run,) = json.loads(shop.run("review", *options, status=1).stdout)["runs"]
    assert [each["locations"][0]["physicalLocation"]["region"]["startLine"] for each in run["results"]] == [
        1,
        5,
    ]
    assert "| error | `stale_references` | `cart.py:5` |" in (tmp_path / "out.md").read_text()


def test_a_note_cannot_steer_the_terminal(project):
    project.run("reason", "note", MARKUP, "--author", "\x1b]0;title\x07")
    shown = project.run("reason", "notes").stdout
    assert "\x1b" not in shown and "  > # heading \\x1b[31m" in shown
