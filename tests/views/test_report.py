from markdown_it import MarkdownIt

from tests.views.awkward import PATHS


def test_findings(shop):
    text = shop.run("report").stdout
    assert "- `app/main.ts:1`: `app/queue.js` is missing\n" in text
    assert "discount` cannot be imported\n" in text
    assert "- `shop/core/prices.py:6`: `forgotten`\n" in text
    assert "`rounded`" not in text
    assert "- Read 6 of 6 code files (100%).\n" in text
    assert "## Import cycles\n\nNone.\n" in text


def test_communities_hubs_and_cycles(project):
    for folder in ("red", "blue"):
        project.put({f"{folder}/{name}.py": "from .hub import run\nrun()\n" for name in ("a", "b", "test_c")})
        project.put({f"{folder}/hub.py": "def run(): ...\n"})
    project.put({"red/hub.py": "import blue.hub\nfrom . import a\ndef run(): ...\n", "alone.py": ""})
    found = project.json("report")
    assert [(each["folders"], each["files"][0], len(each["files"])) for each in found["communities"]] == [
        (["blue/"], "blue/hub.py", 4),
        (["red/"], "red/hub.py", 4),
    ]
    hubs = [(hub["id"], hub["users"], hub["tests"]) for hub in found["hubs"]]
    assert hubs == [("blue/hub.py::run", 2, 1), ("red/hub.py::run", 2, 1)]
    assert [hub["id"] for hub in found["hub_files"]] == ["blue/hub.py", "red/hub.py"]
    assert "`red/a.py -> red/hub.py -> red/a.py`" in project.run("report").stdout


def test_a_cut_list_says_so(awkward):
    assert f"- and {len(PATHS) - 2} more" in awkward.run("report", "--limit", "2").stdout
    assert "- and " not in awkward.run("report", "--limit", "2", "--all").stdout


def test_names_stay_text(awkward):
    text = awkward.run("report").stdout
    assert text.replace("\n", "").isprintable()
    tokens = [child for token in MarkdownIt("js-default").parse(text) for child in token.children or ()]
    assert {token.type for token in tokens} == {"text", "code_inline", "strong_open", "strong_close"}
    spans = {token.content for token in tokens if token.type == "code_inline"}
    assert {f"{path}:2" for path in PATHS if path.isprintable()} <= spans


def test_an_empty_graph(project):
    assert project.run("report").stdout.count("None.") == 6
