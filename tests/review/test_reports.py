import json

from markdown_it import MarkdownIt

from graphify.review.reports import markdown
from graphify.review.results import Finding, GateResult, Range, Review, Slot
from graphify.review.sarif import Files, sarif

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
    (run,) = sarif(REVIEW, Files("app", lambda file, line: (line, "é😀" if line == 3 else None)))["runs"]
    (result,) = run["results"]
    assert "\\[link\\](https://example.com) @team {{0}}" in result["message"]["text"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "app/my%20dir/a%23b.py"
    assert result["suppressions"][0]["justification"] == MARKUP
    assert result["level"] == "note"
    region = result["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 3, "startColumn": 1, "endLine": 3, "endColumn": 4}
    (rule,) = [rule for rule in run["tool"]["driver"]["rules"] if rule["id"] == result["ruleId"]]
    assert rule["fullDescription"]["text"] and "--accept-signature" in rule["help"]["text"]
    assert run["invocations"][0]["toolExecutionNotifications"][0]["message"] == {"text": "no place"}


def test_an_error_names_the_changed_line_behind_it(judged):
    before = """
        #- lib.py
        def gone(): return 1
        def old_name(a): return a * 2 + 1
        def wider(a): ...
        #- app.py
        import lib
        lib.gone()
        lib.old_name(1)
        lib.wider(1)
    """
    after = """
        #- lib.py
        def new_name(a): return a * 2 + 1
        X = 1
        def wider(a, b): ...
    """
    found = judged(before, after, ("stale_references", "signature")).findings
    causes = {each.line: (each.cause.file, each.cause.line) for gate in found.values() for each in gate}
    assert causes == {2: ("lib.py", 1), 3: ("lib.py", 1), 4: ("lib.py", 3)}


def test_the_formats_on_the_command_line(shop, tmp_path):
    shop.commit({"prices.py": "RATE = 2\n"})
    options = ("--base", "start", "--dry-run", "--format", "sarif", "--markdown", tmp_path / "out.md")
    (run,) = json.loads(shop.run("review", *options, status=1).stdout)["runs"]
    places = [each["locations"][0]["physicalLocation"] for each in run["results"]]
    assert [(each["artifactLocation"]["uri"], each["region"]["startLine"]) for each in places] == [
        ("cart.py", 1),
        ("cart.py", 5),
        ("prices.py", 1),
    ]
    assert "breaks 2 uses: cart.py:1, cart.py:5" in run["results"][-1]["message"]["text"]
    assert "| error | `stale_references` | `cart.py:5` |" in (tmp_path / "out.md").read_text()


def test_a_note_cannot_steer_the_terminal(project):
    project.run("reason", "note", MARKUP, "--author", "\x1b]0;title\x07")
    shown = project.run("reason", "notes").stdout
    assert "\x1b" not in shown and "  > # heading \\x1b[31m" in shown
