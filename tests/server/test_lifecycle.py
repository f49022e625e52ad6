"""What the server does around its answers: the first build, roots, cancellation, and its end."""

import asyncio
import json
import subprocess
import sys
import threading

import pytest
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ListRootsResult, Root

from graphify.engine.freshness import RunningCode
from graphify.server.answers import Question
from graphify.server.keeper import GraphKeeper
from graphify.server.roots import root_among
from graphify.sources.process import run_process
from graphify.sources.root import find_root
from graphify.store.lock import WRITER_LOCK, Lock
from tests.scenario import GRAPHIFY
from tests.server.test_serve import FILES, session


def writer_lock(project):
    """Holds up the server's build, as a long run of another process would."""
    (project.root / ".graphify").mkdir(exist_ok=True)
    return Lock(str(project.root / ".graphify" / WRITER_LOCK)).acquire(1)


def test_a_long_build_reports_progress_and_says_to_ask_again(repo):
    repo.put(FILES)
    lock, reported = writer_lock(repo), []

    async def note(progress, total, message):
        reported.append(message)

    async def talk(client, call):
        result = await client.call_tool("find", {"text": "parse"}, progress_callback=note)
        assert result.is_error and "still building" in result.content[0].text and reported
        cancelled = asyncio.ensure_future(call("status"))
        await client.list_tools()
        cancelled.cancel()
        lock.release()
        while (result := await client.call_tool("find", {"text": "parse"})).is_error:
            assert "still building" in result.content[0].text
        assert "function parse" in result.content[0].text

    session(repo, talk, flags=["--wait", "1"])


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_roots_of_the_client_are_followed(project, tmp_path_factory, mode):
    folders = [tmp_path_factory.mktemp("work") / name for name in ("one é", "two")]
    for folder in folders:
        folder.mkdir()
        (folder / "a.py").write_text(f"def f(): return {folder.name!r}")
    project.put({"a.py": "def f(): ..."})

    async def list_roots(context):
        return ListRootsResult(
            roots=[Root(uri=(project.root / "gone").as_uri()), Root(uri=folders[0].as_uri())]
        )

    async def talk(client, call):
        assert "one é" in await call("show", names=["f"])
        folders.reverse()
        assert "two" in await call("show", names=["f"])

    session(project, talk, mode, list_roots_callback=list_roots)
    assert not (project.root / ".graphify").exists()


def test_the_repository_that_it_starts_in_wins_if_it_is_the_clients(repo, tmp_path_factory):
    repo.put({"sub/a.py": ""})
    own, other = find_root(repo.root), str(tmp_path_factory.mktemp("other"))
    for folders in ((), (other, str(repo.root / "sub")), (str(repo.root.parent),)):
        assert root_among(folders, own) == own
    assert root_among((other,), own).path == other


def test_it_builds_unasked_and_ends_with_stdin_while_a_question_waits(repo):
    repo.put(FILES)
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*GRAPHIFY, "serve"], cwd=repo.root, **pipes) as server:

        def send(method, **fields):
            print(json.dumps({"jsonrpc": "2.0", "method": method, **fields}), file=server.stdin, flush=True)

        try:
            for _ in range(1200):
                if (repo.root / ".graphify" / "graph.json").exists():
                    break
                threading.Event().wait(0.05)
            with Lock(str(repo.root / ".graphify" / WRITER_LOCK)).acquire(60):
                assert (repo.root / ".graphify" / "graph.json").exists()
                repo.put({"new.py": ""})
                send("initialize", id=1, params=hello)
                server.stdout.readline()
                send("notifications/initialized")
                send("tools/call", id=2, params={"name": "status", "_meta": {"progressToken": 7}})
                assert json.loads(server.stdout.readline())["method"] == "notifications/progress"
                server.stdin.close()
                assert server.wait(20) == 0
        finally:
            server.kill()


def test_a_cancelled_question_stops_reading_and_ends_its_process(project):
    project.put(FILES)
    keeper = GraphKeeper(find_root(project.root), RunningCode())
    question = Question(keeper)

    def endless(graph):
        question.cancelled.set()
        for _ in range(10_000):
            graph.paths_holding("")

    try:
        with pytest.raises(ToolError, match="interrupted"):
            question.from_graph(endless, lambda found, layout: ())
    finally:
        keeper.close(10)
    assert run_process([sys.executable, "-c", "while 1: pass"], 600, stop=question.cancelled).status is None
