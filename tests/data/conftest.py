import pytest

from graphify.review.results import AnalysisRequest
from graphify.review.worker import analyze
from graphify.sources.root import find_root

GATES = ("sql_contract", "dataframe_schema", "data_drift")


@pytest.fixture
def found(repo):
    """Commits files, then a change, and gives each finding of the data gates on a line.

    In the change, a pair replaces one text with another, and None deletes the file.
    """

    def found(before, change):
        base = repo.commit(before)
        for path, new in change.items():
            if new is None:
                (repo.root / path).unlink()
            elif isinstance(new, tuple):
                old = (repo.root / path).read_text()
                assert new[0] in old
                repo.put({path: old.replace(*new)})
            else:
                repo.put({path: new})
        result = analyze(find_root(repo.root), AnalysisRequest(base, repo.commit(), GATES))
        return {f"{g} {f.severity} {f.place} {f.symbol}" for g in GATES for f in result.findings[g]}

    return found
