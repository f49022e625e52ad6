"""Silencing one finding of `check`, by a comment or by a setting."""

import pytest


def names(printed, key):
    return [each["name"] for each in printed.json[key]]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "def idle(): ...  # graphify: ignore[unused_callable]\n"),
        (
            "a.py",
            "class A:\n  # graphify: ignore\n  # For the console.\n  @staticmethod\n  def idle(): ...\n",
        ),
        ("a.py", "print(gone)  # graphify: ignore[placeholder, undefined name] why\n"),
        ("a.ts", "// graphify: ignore[unused_callable]\nexport function idle() {}\n"),
        ("a.vue", "<script setup>\n/* graphify: ignore */\nimport './gone.js'\n</script>\n"),
        ("A.java", "class A {\n  /** graphify: ignore[unused_callable] */\n  void idle() {}\n}\n"),
        ("A.cs", "class A {\r\n  // graphify: ignore[unused_callable]\r\n  void Idle() {}\r\n}\r\n"),
        ("a.go", "package a\n\n//graphify:ignore\nfunc idle() {}\n"),
        ("a.rs", "// graphify: ignore[unused_callable]\n#[inline]\nfn idle<'a>() {}\n"),
        ("a.c", "/* graphify: ignore[unused_callable] */\nstatic void\nidle(void) {}\n"),
        ("a.md", "# A\n\n<!-- graphify: ignore -->\n[x](gone.md)\n"),
        ("a.sql", "-- graphify: ignore[partial_file]\nCREATE TABLE (((;\n"),
    ],
)
def test_a_comment_silences_a_finding(project, cli, path, text):
    project.put({path: text})
    found = cli(project, "check", "--json").json
    assert (found["errors"], found["warnings"], len(found["silenced"]), found["score"]) == ([], [], 1, 100)


def test_a_comment_covers_only_its_line_and_its_kinds(project, cli):
    project.put("""
        #- a.py
        def one(): ...  # graphify: ignore
        def two(): ...
        def three(): ...  # graphify: ignore[placeholder]
        def four(text="# graphify: ignore"): ...
        def five(): ...  # graphify: ignore[unusd]
    """)
    printed = cli(project, "check", "--json")
    assert names(printed, "warnings") == ["two", "three", "four", "five"]
    assert "a.py:5: 'unusd' is no kind of finding" in printed.err


def test_a_setting_silences_findings_on_every_side(repo, cli, tmp_path):
    repo.commit("""
        #- graphify.toml
        silence = [
          { kind = "undefined_name", name = "host", reason = "The host defines it." },
          { kind = "unused_callable", file = "./[old]/", name = "on_*" },
          { kind = "import_cycle" },
        ]
        #- a.py
        print(host)
        def on_load(): ...
        #- [old]/b.py
        def on_save(): ...
        def save(): ...
    """)
    cli(repo, "snapshot", "-o", tmp_path / "s.json")
    for side in ((), ("HEAD",), (tmp_path / "s.json",)):
        printed = cli(repo, "check", *side, "--json")
        assert (names(printed, "silenced"), names(printed, "warnings")) == (
            ["host", "on_save"],
            ["save", "on_load"],
        )
        assert "entry 3 of the setting silence matches no finding" in printed.err
    assert "Passed: 0 errors, 2 warnings, 2 silenced." in cli(repo, "check")
    assert "silenced: undefined name: host @ a.py:1" in cli(repo, "check", "--all")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ('["unused_callable"]', "silence must be a list of tables such as"),
        ('[{ file = "a.py" }]', "entry 1 of silence has no kind; choose from undefined_name,"),
        ('[{ kind = "unused" }]', "has the unknown kind 'unused'"),
        ('[{ kind = "dangling_edge" }]', "has the unknown kind 'dangling_edge'"),
        ('[{ kind = "placeholder", path = "a" }]', "has the unknown key 'path'"),
        ('[{ kind = "placeholder", name = ["a"] }]', "name must be a string"),
        ('[{ kind = "placeholder", file = "../a" }]', "file must be a path inside the root"),
    ],
)
def test_a_bad_setting_is_refused(project, cli, setting, message):
    project.put({"graphify.toml": f"silence = {setting}"})
    assert message in cli(project, "check", status=2).err


@pytest.mark.parametrize(("path", "table"), [("graphify.toml", ""), ("pyproject.toml", "tool.graphify.")])
def test_a_name_in_the_setting_is_silenced_and_not_taken_for_a_use(project, cli, path, table):
    project.put(
        {"a.py": "def idle(): ...\n", path: f'[[{table}silence]]\nkind = "unused_callable"\nname = "idle"\n'}
    )
    assert names(cli(project, "check", "--json"), "silenced") == ["idle"]
