"""The graph of a commit costs its difference, and leaves everything as it was."""

import shutil

import pytest

from graphify.model.errors import GraphifyError
from graphify.revisions.ranges import resolve, resolve_range
from graphify.revisions.stores import Stores
from graphify.sources.root import find_root
from graphify.store.export import graph_json
from tests.scenario import full_build

PAGES = {f"page{n}.md": f"# Page {n}\n\n[next](page{n + 1}.md)\n" for n in range(10)}


def graph(store):
    return b"".join(graph_json(store))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def two(repo):
    """Two commits that differ in one file, each with its graph."""
    first = repo.commit(PAGES), full_build(repo.root)
    return first, (repo.commit({"page3.md": "# Page 3\n\nOther words.\n"}), full_build(repo.root))


def work(repo, two, **options):
    (base, base_graph), (head, head_graph) = two
    with Stores(find_root(repo.root), **options) as stores:
        both = stores.of_range(base, head)
        assert (graph(both.base), graph(both.head), both.changed) == (base_graph, head_graph, ("page3.md",))
        return stores.extraction.parsed, stores.relinked


def test_with_a_live_graph_only_the_difference_is_parsed_and_linked(repo, two):
    repo.update()
    assert work(repo, two) == (1, 1)
    assert work(repo, two) == (0, 1)


def test_without_a_live_graph_the_second_run_starts_from_the_first(repo, two):
    assert work(repo, two) == (11, 11)
    assert work(repo, two) == (0, 1)
    assert not repo.output.exists()


def test_the_working_tree_is_a_side(repo, two):
    repo.update()
    repo.put({"page4.md": "# Uncommitted\n"})
    with Stores(find_root(repo.root)) as stores:
        both = stores.of_range(two[1][0], None)
        assert (graph(both.base), graph(both.head)) == (two[1][1], full_build(repo.root))
        assert graph(stores.of_range(None, two[1][0]).base) == graph(both.head)


def test_nothing_is_kept_without_filling_the_cache(repo, two):
    before = contents(repo.root)
    work(repo, two, fill_cache=False)
    assert contents(repo.root) == before
    repo.update()
    assert work(repo, two, fill_cache=False) == work(repo, two, fill_cache=False) == (1, 1)


def test_only_the_cache_is_written(repo, two):
    repo.update()
    before = contents(repo.root)
    work(repo, two)
    written = {path for path, _ in contents(repo.root).items() ^ before.items()}
    assert all(repo.root / ".git/graphify/cache" in path.parents for path in written)


@pytest.mark.parametrize("place", [".graphify", ".git/graphify/cache/seed"])
@pytest.mark.parametrize("spoil", [lambda data: b"garbage", lambda data: data[: len(data) // 2]])
def test_a_damaged_seed_is_passed_over(repo, two, place, spoil):
    work(repo, two)
    if place == ".graphify":
        repo.update()
        shutil.rmtree(repo.root / ".git/graphify")
    database = repo.root / place / "graph.db"
    database.write_bytes(spoil(database.read_bytes()))
    assert work(repo, two)[1] == 11


def test_a_live_graph_of_other_settings_is_no_seed(repo, two):
    repo.write({"graphify.toml": "max_file_bytes = 5\n"})
    (repo.root / "graphify.toml").unlink()
    assert work(repo, two)[1] == 11


def test_ranges_are_those_of_git(repo):
    fork = repo.commit(PAGES)
    main = repo.commit(message="On main")
    repo.git("checkout", "-qb", "topic", fork)
    topic = repo.commit(message="On topic")
    root = find_root(repo.root)
    assert resolve_range(root, "main..topic") == resolve_range(root, "main..") == (main, topic)
    assert resolve_range(root, "main...topic") == resolve_range(root, "main...") == (fork, topic)
    assert resolve(root, ":/On main") == main


@pytest.mark.parametrize("revision", ["nope", "", "--all", "^HEAD", "@{upstream}", "HEAD:page1.md", "HEAD~9"])
def test_what_is_no_commit_is_refused(repo, revision):
    repo.commit(PAGES)
    with pytest.raises(GraphifyError, match="names no commit"):
        resolve(find_root(repo.root), revision)
