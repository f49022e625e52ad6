"""Finds the places that newly leave out a required member, such as a JSX element without a new prop."""

from collections.abc import Iterator

from graphify.model import ids
from graphify.model.links import Omission
from graphify.review.change import Change
from graphify.review.results import Finding, Severity


def new_omissions(change: Change) -> Iterator[Finding]:
    for path in sorted(change.head.index.differing_sites(change.base.index)):
        if omissions := change.head.store.sites(path).omissions:
            # What was left out before may be supplied in a way that we cannot see.
            before = change.base.store.sites(change.earlier_path(path)).omissions
            known = {(change.later(each.target), each.member) for each in before}
            new = (each for each in omissions if (each.target, each.member) not in known)
            yield from (_finding(change, path, each) for each in new)


def _finding(change: Change, path: str, omission: Omission) -> Finding:
    line, target, member = omission.line, omission.target, omission.member
    severity: Severity = "error" if change.head.rejects_misuse(path, line) else "warning"
    message = f"uses {target} without `{member}`, which it requires"
    fix = f"supply `{member}`, or stop requiring it"
    return Finding(severity, ids.source_file(path), line, target, message, fix)
