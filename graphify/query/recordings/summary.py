"""Says what a recording holds, and how old it is."""

import time
from datetime import UTC, datetime
from typing import NamedTuple

from graphify.model.printing import counted
from graphify.query.recordings.recording import FILE, Recording
from graphify.revisions.ranges import find_commit
from graphify.sources.git import git
from graphify.sources.root import Root

_DAY_SECONDS = 24 * 3600


class Summary(NamedTuple):
    file: str
    # The time of the run, in ISO 8601.
    time: str
    days_old: int
    commit: str | None
    # How many commits HEAD has that the recorded commit lacks. None if that commit is not here.
    commits_old: int | None
    tests: int
    measured_files: int
    # How many files of code were added or edited since.
    changed_files: int


def summarize(root: Root, recording: Recording, changed_files: int) -> Summary:
    commit = find_commit(root, recording.commit or "") if root.head() else None
    return Summary(
        FILE,
        datetime.fromtimestamp(recording.time, UTC).isoformat(),
        max(int(time.time()) - recording.time, 0) // _DAY_SECONDS,
        recording.commit,
        int(git(root.path, "rev-list", "--count", f"{commit}..HEAD", "--")) if commit else None,
        len(recording.tests),
        len(recording.measured),
        changed_files,
    )


def age_text(summary: Summary) -> str:
    """Returns such as `3 days and 20 commits old, 12 files changed since`."""
    commits = "" if summary.commits_old is None else f" and {counted(summary.commits_old, 'commit')}"
    changed = counted(summary.changed_files, "file")
    return f"{counted(summary.days_old, 'day')}{commits} old, {changed} changed since"
