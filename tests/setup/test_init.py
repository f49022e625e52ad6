"""`init` as a newcomer runs it, and the help and completion that go with it."""

import asyncio
import json
import os
import shlex
import subprocess
import sys

from mcp import Client, StdioServerParameters

from graphify.cli.commands import COMMANDS
from graphify.cli.main import main
from graphify.setup.hooks import ensure_hooks, take_back_hooks
from graphify.sources.root import find_root
from graphify.triggers.hooks.health import hook_health
from graphify.triggers.hooks.install import install
from tests.scenario import Project

FILES = """
    #- shop/prices.py
    def total(items):
        return sum(items)
    #- shop/cart.py
    from shop.prices import total
    def checkout(): return total([])
    #- tests/test_cart.py
    def total(): ...
"""


async def ask_callers(server):
    async with Client(server, read_timeout_seconds=120) as client:
        return (await client.call_tool("callers", {"name": "prices.total"})).content[0].text


def test_from_a_fresh_clone_to_an_agents_answer_and_back(repo, tmp_path, monkeypatch, capsys):
    repo.commit(FILES)
    clone = Project(tmp_path / "clone")
    clone.git("clone", repo.root, ".")
    launcher = tmp_path / "bin" / "graphify"
    launcher.parent.mkdir()
    launcher.write_text(f"#!{sys.executable}\nfrom graphify.cli.main import run\nrun()\n")
    launcher.chmod(0o755)
    monkeypatch.setenv("PATH", f"{launcher.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(clone.root / "shop")

    assert main(["init", "--agent", "claude"]) == 0
    said, warnings = capsys.readouterr()
    assert "Read 3 of 3 code files" in said and not warnings
    assert hook_health(find_root()).is_sound
    assert clone.git("status", "--short").split() == ["??", ".mcp.json", "??", "CLAUDE.md"]
    (callers,) = [line for line in said.splitlines() if line.startswith("  graphify callers")]
    assert main(shlex.split(callers, comments=True)[1:]) == 0
    assert "checkout" in capsys.readouterr().out

    entry = json.loads((clone.root / ".mcp.json").read_text())["mcpServers"]["graphify"]
    server = StdioServerParameters(command=entry["command"], args=entry["args"], env=dict(os.environ))
    assert "checkout" in asyncio.run(ask_callers(server))

    assert main(["init", "--agent", "claude", "--json"]) == 0
    again = json.loads(capsys.readouterr().out)
    assert (again["build"]["changed"], {each["outcome"] for each in again["files"]}) == ([], {"present"})

    assert main(["init", "--undo"]) == 0
    assert clone.git("status", "--short") == ""
    assert hook_health(find_root()).state == "absent"


def test_undo_leaves_the_hooks_that_init_did_not_install(repo):
    repo.put({"api/a.py": ""})
    top, api = find_root(repo.root), find_root(repo.root / "api")
    install(api)
    for root in (api, top):
        ensure_hooks(root)
    assert (take_back_hooks(api), take_back_hooks(top)) == (False, True)
    assert (hook_health(api).state, hook_health(top).state) == ("installed", "absent")


def test_outside_git_and_with_no_such_command_it_warns(project, capsys):
    assert main(["init", "--root", str(project.root), "--agent", "codex", "--command", "absent-tool x"]) == 0
    warnings = capsys.readouterr().err
    assert "no hooks were installed" in warnings and "absent-tool was not found" in warnings


def test_a_bad_file_stops_it_before_the_build_and_the_hooks(repo):
    repo.put({".mcp.json": "{"})
    assert main(["init", "--root", str(repo.root), "--agent", "claude"]) == 2
    assert not repo.output.exists() and not (repo.root / ".git" / "graphify").exists()


def test_the_help_lists_each_command_once_under_a_task(project):
    by_task = project.run("--help").stdout.partition("\nSet up:\n")[2]
    assert [line.split()[0] for line in by_task.splitlines() if line.startswith("  ")] == list(COMMANDS)


def test_completion_in_bash(project, capsys):
    project.put({"lib/a.py": "", "list.txt": ""})
    assert main(["completion", "bash"]) == 0
    script = capsys.readouterr().out

    def completed(*words):
        ask = f"""
            COMP_WORDS=(graphify {shlex.join(words)}); COMP_CWORD={len(words)}
            $(complete -p graphify | sed 's/.*-F //; s/ .*//'); echo "${{COMPREPLY[@]}}"
        """
        done = subprocess.run(["bash"], input=script + ask, cwd=project.root, capture_output=True, text=True)
        return set(done.stdout.split())

    assert completed("call") == {"callers", "callees"}
    assert completed("hook", "") == {"install", "uninstall", "status"}
    assert completed("review", "--wor") == {"--working-tree"}
    assert completed("init", "--agent", "c") == {"claude", "codex", "cursor"}
    assert completed("init", "--root", "li") == {"lib"}


def test_the_function_to_try_is_one_that_code_calls_and_not_a_framework(project):
    project.put("""
        #- app.py
        from flask import Flask
        app = Flask(__name__)
        @app.errorhandler(500)
        def failed(error): ...
        def send(): ...
        #- items.py
        from app import app, send
        @app.get("/items")
        def items(): send()
        #- orders.py
        from app import app
        @app.get("/orders")
        def orders(): ...
    """)
    assert "graphify callers send " in project.run("init", "--no-hooks").stdout
