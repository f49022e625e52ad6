"""What git ignores is not missing, whether or not it is on disk."""

import pytest

IMPORTS = {
    "python": (
        "*_pb2.py\nlocal_settings.py\nmade/\n",
        """
        #- wire/__init__.py
        from . import parcel_pb2
        #- wire/post.py
        import wire.letter_pb2
        from wire import note_pb2, made
        from .made.deep import Thing
        from .local_settings import *
        print(note_pb2.Note(), wire.letter_pb2.Letter, Thing.run(), SECRET)
        """,
    ),
    "typescript": (
        "generated/\nversion.js\n*.gen.ts\n/dist\n",
        """
        #- tsconfig.json
        {"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}
        #- src/app.ts
        import { Client } from './generated'
        import { version } from './version'
        import { tree } from '@/routes.gen'
        import { other } from './other.gen.js'
        import '../dist/app.css'
        new Client(version, tree, other)
        """,
    ),
    "go": (
        "*.pb.go\n",
        """
        #- go.mod
        module m
        #- main.go
        package main
        import "m/wire"
        func main() { wire.NewParcel().Send(); madeHere() }
        """,
    ),
    "rust": (
        "/src/bindings.rs\n",
        """
        #- Cargo.toml
        package = { name = "a", edition = "2021" }
        #- src/lib.rs
        mod bindings;
        use bindings::Handle;
        fn open() -> Handle { bindings::open() }
        """,
    ),
    "c": ("/config.h\n", '#- linux/main.c\n#include "config.h"\n'),
    "dotnet": (
        "Local/\n",
        '#- A.csproj\n<Project><ItemGroup><ProjectReference Include="Local/B.csproj"/></ItemGroup></Project>',
    ),
    "markdown": ("site/\n", "#- README.md\n[built](site/api.md#run)\n"),
}


@pytest.mark.parametrize("language", IMPORTS)
def test_an_ignored_import_is_missing_only_without_the_rule(project, language):
    rules, files = IMPORTS[language]
    project.write(files)
    assert project.placeholders()
    project.write({".gitignore": rules})
    assert project.placeholders() == set()
    assert [path for path in project.nodes if path.endswith(".py") and project.faults(path)] == []
    project.write({".gitignore": "other\n*.cgo1.go\n_testmain.go\n"})
    assert project.placeholders()


def test_the_working_tree_a_revision_and_a_snapshot_agree(repo, tmp_path):
    repo.commit({".gitignore": "*_pb2.py\n", "w/__init__.py": "", "w/a.py": "from . import b_pb2, gone\n"})
    repo.put({"w/b_pb2.py": ""})
    repo.run("snapshot", "-o", tmp_path / "graph.json")
    for side in ([], ["HEAD"], [tmp_path / "graph.json"]):
        report = repo.json("check", *side, status=1)
        assert [each["name"] for each in report["errors"] + report["warnings"]] == ["gone"]


def test_a_broad_rule_does_not_hide_what_is_missing(repo):
    repo.commit("""
        #- src/app.ts
        import './gone'
        import './lost.js'
        import './lib/absent'
        #- src/lib/kept.ts
        #- pkg/__init__.py
        #- pkg/a.py
        from .build import run
    """)
    repo.write({".gitignore": "*.js\n*.d.ts\nlib/\nbuild/\n*.so\n"})
    assert repo.placeholders() >= {"src/gone", "src/lost.js", "src/lib/absent", "pkg/build.py"}


def test_a_tracked_init_does_not_overrule_an_ignored_folder(repo):
    repo.commit({"gen/__init__.py": "", "app.py": "from gen.api import call\n"})
    repo.write({".gitignore": "gen/\n"})
    assert repo.targets("app.py") == {"ext:python:gen.api", "ext:python:gen.api.call"}


def test_what_lies_in_a_submodule_or_behind_a_link_is_not_missing(project):
    project.put({"app.js": "import './deps/x/a.js'\nimport './linked/b.js'\nimport './deps/c.js'\n"})
    (project.root / "linked").symlink_to("elsewhere")
    project.write({".gitmodules": '[submodule "x"]\n\tpath = deps/x\n\turl = ../x\n'})
    assert project.placeholders() == {"deps/c.js"}


def test_ignore_files_are_read_only_for_what_is_not_found(project):
    summary = project.write({".gitignore": "a\n", "a.md": "[b](b.md)", "b.md": "", "c.md": ""})
    assert summary.parsed + summary.cached == 3
    project.write({"c.md": "[gone](gone.md)"})
    assert project.write({".gitignore": "# A comment\na\n"}).relinked == 0
    assert project.write({".gitignore": "gone.md\n"}).relinked == 1


@pytest.mark.parametrize(
    ("rules", "path", "user"),
    [
        ("made/\n", "pkg/made.py", {"pkg/__init__.py": "", "pkg/a.py": "from .made import run\nrun()\n"}),
        ("build/\n*.js\n", "build.ts", {"a.ts": "import { run } from './build'\nrun()\n"}),
    ],
)
def test_deleting_a_module_still_fails_the_review(repo, rules, path, user):
    source = "def run(): ...\n" if path.endswith(".py") else "export function run() {}\n"
    repo.commit({".gitignore": rules, path: source, **user})
    repo.git("rm", "-q", path)
    repo.commit()
    assert f"{path}, which was removed" in repo.run("review", "--dry-run", "--base", "HEAD~", status=1).stdout


def test_taking_a_generated_file_out_of_git_passes_the_review(repo):
    user = "from .a_pb2 import Parcel\nfrom . import a_pb2\nParcel()\n"
    repo.commit({"w/__init__.py": "", "w/a_pb2.py": "class Parcel: ...\n", "w/post.py": user})
    repo.git("rm", "-q", "--cached", "w/a_pb2.py")
    repo.commit({".gitignore": "*_pb2.py\n"})
    assert "which was removed" not in repo.run("review", "--dry-run", "--base", "HEAD~").stdout
