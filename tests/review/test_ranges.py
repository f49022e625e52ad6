import pytest

from graphify.model.errors import GraphifyError
from graphify.review.ranges import choose_range
from graphify.sources.root import find_root


@pytest.fixture
def commits(repo):
    """Three on main, and two on the branch that is checked out, which starts from the second."""
    made = [repo.commit(message=name) for name in "abc"]
    repo.git("checkout", "-qb", "work", made[1])
    return [*made, repo.commit(message="d"), repo.commit(message="e")]


def chosen(repo, revision=None, *reviewed):
    found = choose_range(find_root(repo.root), revision, list(reviewed))
    return found.base, found.source, found.commits, found.advances


def test_the_last_reviewed_commit_comes_before_the_merge_base(repo, commits):
    _, b, c, d, _ = commits
    assert chosen(repo) == (b, "default_branch", 2, True)
    assert chosen(repo, None, d) == (d, "last_reviewed", 1, True)
    for elsewhere in (c, "0" * 40, "--all", "HEAD"):
        assert chosen(repo, None, elsewhere) == (b, "default_branch", 2, True)


def test_the_upstream_comes_before_the_default_branch_unless_it_is_level(repo, commits):
    repo.git("branch", "pushed", commits[3])
    repo.git("branch", "--set-upstream-to", "pushed")
    assert chosen(repo)[:2] == (commits[3], "upstream")
    repo.git("branch", "-f", "pushed", "HEAD")
    assert chosen(repo)[:2] == (commits[1], "default_branch")


def test_only_a_range_that_covers_all_since_the_last_review_moves_it(repo, commits):
    a, b, c, d, _ = commits
    assert [chosen(repo, base, b)[3] for base in (a, b, d)] == [True, True, False]
    assert [chosen(repo, base, c)[3] for base in ("main", d)] == [True, False]
    assert chosen(repo, d)[3]


def test_a_base_that_went_its_own_way_is_compared_where_it_parted(repo, commits):
    assert chosen(repo, "main") == (commits[1], "option", 2, True)


def test_the_default_branch_is_no_base_for_itself(repo, commits):
    repo.git("checkout", "-q", "main")
    with pytest.raises(GraphifyError, match="give --base"):
        chosen(repo)
    assert chosen(repo, None, commits[4], commits[0]) == (commits[0], "last_reviewed", 2, True)


def test_with_no_commit_or_no_git(repo, project):
    for folder, complaint in ((repo, "nothing is committed"), (project, "not tracked by git")):
        with pytest.raises(GraphifyError, match=complaint):
            chosen(folder, "HEAD")
