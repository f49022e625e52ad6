"""Finding a name in strings and in files that are not parsed."""

import pytest

from graphify.sources.listing import Folder
from graphify.store.database import Store
from graphify.unseen.files import purpose_of
from graphify.unseen.text import UnlinkedText


def mentions(project, name):
    with Store.read(project.output) as store:
        found = UnlinkedText(store, Folder(str(project.root)).read).mentions(name)
        return [f"{each.path}:{each.line} {each.place}" for each in found]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", '"""brew"""\n# brew\nx = "tea.brew"\nbrew = "brewing"\n'),
        ("a.js", '// brew\n/* "brew" */\nlet x = "tea.brew"\nlet brew = "brewing"'),
        ("a.tsx", "let a = <p>don't</p>\nlet x = `tea\nbrew`\nlet brew = 'rebrew it'\n"),
        ("a.go", 'package a\n// brew\nvar x = "tea.brew"\nvar brew = 1\n'),
        ("A.java", 'class A {\n// brew\nString x = "tea#brew";\nint brew;\n}\n'),
        ("a.cs", 'class A {\n// brew\nstring x = "tea.brew";\nint brew;\n}\n'),
        ("a.rs", '// brew\nfn brew() {}\nconst X: &str = "tea::brew";\n'),
        ("a.c", '// brew\nint brew;\nchar *x = "brew";\n'),
        (
            "a.vue",
            '<script>\nfunction brew() {}\n</script><template><a @click="brew" title="brew"/></template>\n',
        ),
    ],
)
def test_a_name_is_found_in_strings_and_markup_but_not_in_code_or_comments(project, path, source):
    project.write({path: source})
    assert mentions(project, "brew") == [f"{path}:3 string"]


def test_unread_code_and_data_are_searched_but_prose_and_media_are_not(project):
    text = "first\r\nrun brew\r\n"
    names = ("a.pl", "b.yml", "package.json", "notes.rst", "README", "c.svg", "yarn.lock", "guide.md")
    project.write(dict.fromkeys(names, text) | {"wide.ini": text.encode("utf-16")})
    found = ["a.pl:2 unread", "b.yml:2 unread", "package.json:2 unread", "wide.ini:2 unread"]
    assert mentions(project, "brew") == found


def test_a_source_that_was_skipped_is_searched_whole(project):
    project.write({"bundle.js": "brew();" * 200})
    assert mentions(project, "brew") == ["bundle.js:1 unread"]


@pytest.mark.parametrize(
    ("path", "purpose"),
    [
        ("app/models/user.pl", "code"),
        ("templates/Page.HTML", "code"),
        ("requirements.txt", "data"),
        ("docs/requirements.txt", "data"),
        ("docs/intro.txt", "prose"),
        ("LICENSE-MIT", "prose"),
        ("history.json", "data"),
        (".env", "data"),
        ("logo.png", "media"),
    ],
)
def test_unread_files_are_sorted_by_purpose(path, purpose):
    assert purpose_of(path) == purpose
