"""The real server in a process of its own, asked by the SDK's client."""

import asyncio
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from graphify.server.answers import MOST_CHARACTERS
from tests.scenario import GRAPHIFY

FILES = """
    #- lib.py
    def parse(text):
        "Reads a number."
        return int(text)
    class A:
        def twin(self): ...
    class B:
        def twin(self): ...
    #- app.py
    from lib import parse
    def run(): return parse("1")
    #- test_app.py
    import app
    def test_run(): app.run()
    #- json.py
    raise SystemExit("scanned code was imported")
"""


def session(project, talk, mode="auto", flags=(), **options):
    async def connect():
        words = [*GRAPHIFY[1:], "serve", *flags]
        server = StdioServerParameters(
            command=GRAPHIFY[0], args=words, cwd=project.root, env=dict(os.environ)
        )
        async with Client(server, mode=mode, read_timeout_seconds=120, **options) as client:

            async def call(tool, failing=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == failing, result
                return result.content[0].text

            await talk(client, call)

    asyncio.run(connect())


def test_every_tool(repo):
    repo.commit({"old.py": "def old(): ...", "user.py": "from old import old\nold()"})
    repo.put({"old.py": ""})
    repo.commit(FILES, "Add the parser")
    repo.put({"lib.py": (repo.root / "lib.py").read_text().replace("int(", "float(")})
    expected = {
        "show": ({"names": ["parse", "app.py"]}, "3      return float(text)"),
        "find": ({"text": "pars"}, "lib.py:1: function parse"),
        "explain": ({"name": "parse"}, "Reads a number."),
        "routes": ({}, "No route was found."),
        "callers": ({"name": "parse", "depth": 2}, "test_app.py:2: test_run calls run"),
        "callees": ({"name": "run"}, "app.py:2: lib.py::parse"),
        "path": ({"source": "test_run", "target": "parse"}, "in 2 hops"),
        "affected": ({"since": "HEAD"}, "test_run calls run -> parse"),
        "affected_tests": ({"names": ["parse"], "narrow": True}, "\ntest_app.py::test_run"),
        "query": ({"words": "reading numbers", "budget": 100}, "function parse"),
        "status": ({}, "Graph: fresh"),
        "diff": ({}, "~ function lib.py::parse"),
        "history": ({"name": "parse"}, "Add the parser"),
        "review": ({"base": "HEAD~1"}, "stale_references"),
    }

    async def talk(client, call):
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools[:3]] == ["query", "show", "callers"] and len(tools) == len(
            expected
        )
        for tool in tools:
            assert tool.description and tool.annotations.read_only_hint
            assert all(each["description"] for each in tool.input_schema["properties"].values())
            arguments, text = expected[tool.name]
            assert text in await call(tool.name, **arguments)
        assert "fail" in (await call("review", base="HEAD~1", limit=1)).splitlines()[-1].lower()
        assert not (repo.root / ".graphify-reviews").exists()

    session(repo, talk)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_answers_follow_the_files(repo, mode):
    repo.put(FILES)

    async def talk(client, call):
        for number in range(2, 5):
            answers = await asyncio.gather(*(call("callers", name="parse") for _ in range(3)))
            assert all(f"has {number - 1} caller" in answer for answer in answers)
            repo.put({f"new{number}/user.py": "import lib\nlib.parse('')"})
        (repo.root / "lib.py").write_text("")
        assert "placeholder lib.py::parse has 5 broken references" in await call("callers", name="parse")

    session(repo, talk, mode)
    repo.check()


def test_mistakes_are_told_and_answers_are_bounded(repo):
    many = "".join(f"def {'long_' * 30}{number}(): app.run()\n" for number in range(1200))
    repo.commit(FILES)
    repo.put({"many.py": f"import app\n{many}", "odd.py": 'def odd():\n    "\x1b[2J"'})

    async def talk(client, call):
        assert "lib.py::A.twin\nlib.py:7: method lib.py::B.twin" in await call("explain", True, name="twin")
        assert "did you mean lib.py::parse" in await call("callers", True, name="prase")
        assert "no argument 'name'. It takes names, full" in await call("show", True, name="run")
        assert "There is no tool 'grep'" in await call("grep", True)
        assert "give a name" in await call("affected", True)
        assert "limit" in await call("find", True, text="run", limit=0)
        assert "--exit-code" in await call("diff", True, base="--exit-code")
        assert "cannot run" in await call("history", True, name="\0")
        assert "\\x1b[2J" in await call("explain", name="odd")
        assert (await call("callers", name="run")).splitlines()[-2:] == [
            "  and 1,151 more; raise `limit` or ask more narrowly",
            "1 of them in tests, listed last; `no_tests` leaves them out",
        ]
        for tool, arguments in (("callers", {"name": "run"}), ("diff", {})):
            text = await call(tool, limit=1000, **arguments)
            assert len(text) <= MOST_CHARACTERS and "more lines" in text

    session(repo, talk)


def test_without_the_sdk_it_names_the_extra(project):
    hidden = "import sys; sys.modules['mcp'] = None; from graphify.cli.main import run; run()"
    done = subprocess.run(
        [sys.executable, "-c", hidden, "serve"], cwd=project.root, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert "pip install '.[mcp]'" in done.stderr


def test_answers_say_what_they_cannot_see(repo):
    repo.commit({"lib.py": "def hook(): ...", "job.pl": "python 'hook'"})

    async def talk(client, call):
        assert "Code not read: 1 .pl" in await call("status")
        asked = {"callers": {"name": "hook"}, "explain": {"name": "hook"}, "affected": {"names": ["hook"]}}
        for tool, arguments in asked.items():
            assert "1 line in unread files; `possible` lists them" in await call(tool, **arguments)
            assert "job.pl:1: unread file names hook" in await call(tool, **arguments, possible=True)
        repo.put({"lib.py": "", "user.py": "from lib import hook"})
        assert "user.py" in await call("review", working_tree=True)

    session(repo, talk)


def test_test_selection_has_the_notes_and_commands_of_the_command_line(repo):
    names = [f"test_{'long' * 20}{n}.py" for n in range(20)]
    repo.commit({"lib.py": "", "test_other.py": "", **dict.fromkeys(names, "import lib\ndef test(): ...")})
    printed = repo.run("affected", "lib.py", "--runner", "pytest")
    expected = printed.stderr.replace("graphify: ", "") + printed.stdout

    async def talk(client, call):
        assert await call("affected_tests", names=["lib.py"], runner="pytest") == expected.rstrip()
        assert "must be one of" in await call("affected_tests", True, names=["lib.py"], runner="nose")

    session(repo, talk)
