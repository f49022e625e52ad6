import pytest

from graphify.review.results import AnalysisRequest
from graphify.review.worker import analyze
from graphify.sources.root import find_root
from tests.scenario import split_files


@pytest.fixture
def judged(repo):
    """Commits some files, then a change to them, and gives the analysis. A file of `(gone)` is deleted."""

    def judged(before, after, gates=(), **options):
        base = repo.commit(before)
        for path, content in split_files(after).items():
            (repo.root / path).unlink() if content.strip() == "(gone)" else repo.put({path: content})
        return analyze(find_root(repo.root), AnalysisRequest(base, repo.commit(), gates, **options))

    return judged


@pytest.fixture
def stale(judged):
    """The places of the errors; a warning's has a `?`."""

    def stale(before, after):
        found = judged(before, after, ("stale_references",)).findings["stale_references"]
        return [each.place + "?" * (each.severity == "warning") for each in found]

    return stale


@pytest.fixture
def shop(repo):
    """A repository whose last commit changes the body of `total`, which `cart.py` calls."""
    repo.commit(
        {
            "prices.py": "def total(items):\n    return sum(items)\n",
            "cart.py": "from prices import total\n\n\ndef pay(items):\n    return total(items)\n",
        }
    )
    repo.git("tag", "start")
    repo.commit(
        {"prices.py": "def total(items):\n    return round(sum(items), 2)\n"}, "Round totals, for SHOP-7"
    )
    return repo
