"""What a build and `status` say of the share of the code that was read."""

import pytest

from graphify.unseen.share_read import ShareRead, share_read_text

MIXED = {
    "app.py": "def f(): ...",
    "half.py": "def f(:\n",
    "bundle.js": "f();" * 200,
    "package.json": "{}",
    **dict.fromkeys(("a.pl", "b.PL", "c.erb", "ci.yml", "Dockerfile", "README.md", "logo.png"), "x"),
}
LINES = [
    "Read 1 of 6 code files (16%), and 1 in part.",
    "Code not read: 2 .pl, 1 .erb, 1 .js",
    "Other files not read: 1 .yml, 1 Dockerfile",
]


def test_every_build_and_status_say_what_was_not_read(repo):
    repo.put(MIXED)
    assert repo.json("status")["share_read"] is None
    for command in ("rebuild", "update", "status"):
        assert repo.run(command).stdout.splitlines()[1:4] == LINES
        assert repo.json(command)["share_read"] == {
            "code_files": 6,
            "read": 1,
            "partly_read": 1,
            "unread": {".pl": 2, ".erb": 1, ".js": 1},
            "other_unread": {".yml": 1, "Dockerfile": 1},
            "outlined": {},
            "missing_extras": {},
        }


def test_a_suffix_that_the_settings_add_is_read(project):
    project.put({"graphify.toml": '[extensions]\n".bzl" = "python"', "rules.bzl": "def f(): ..."})
    assert "Read 1 of 1 code file (100%)." in project.run("rebuild").stdout


@pytest.mark.parametrize(
    ("read", "total", "share"), [(999, 1000, "(99%)"), (1, 1000, "(under 1%)"), (0, 5, "(0%)"), (0, 0, "No")]
)
def test_a_share_is_never_rounded_to_all_or_nothing(read, total, share):
    assert share in next(share_read_text(ShareRead(total, read, 0, {}, {})))


def test_rare_kinds_are_summed():
    found = ShareRead(9, 0, 0, {".pl": 5, ".sh": 3, ".kt": 1}, {})
    assert list(share_read_text(found, 1))[1] == "Code not read: 5 .pl, and 4 more"
