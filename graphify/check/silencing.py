"""Tells which findings the user has silenced, by a comment or by the setting `silence`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import get_args

from graphify.check.findings import Finding
from graphify.model.settings import Silence, SilencedKind
from graphify.revisions.graph import Diagnostics

_KINDS: tuple[str, ...] = get_args(SilencedKind)


def silenced_findings(findings: list[Finding], diagnostics: Diagnostics) -> list[Finding]:
    comments = defaultdict(list)
    for comment in diagnostics.silencing_comments:
        comments[comment.file].append(comment)

    def is_silenced(finding: Finding) -> bool:
        return any(_covers(entry, finding) for entry in diagnostics.silence) or any(
            comment.line <= finding.line <= comment.end_line and finding.kind in (comment.kinds or _KINDS)
            for comment in comments[finding.file]
        )

    return [finding for finding in findings if finding.kind in _KINDS and is_silenced(finding)]


def silencing_mistakes(silenced: list[Finding], diagnostics: Diagnostics) -> Iterator[str]:
    """Yields a line for each entry of the setting that silences nothing, and each kind that is misspelt."""
    for number, entry in enumerate(diagnostics.silence, 1):
        if not any(_covers(entry, finding) for finding in silenced):
            yield f"entry {number} of the setting silence matches no finding; correct or remove it"
    for comment in diagnostics.silencing_comments:
        for kind in comment.kinds:
            if kind not in _KINDS:
                choices = ", ".join(_KINDS)
                yield f"{comment.file}:{comment.line}: {kind!r} is no kind of finding; choose from {choices}"


def _covers(entry: Silence, finding: Finding) -> bool:
    return (
        entry.kind == finding.kind
        and (_fits(finding.file, entry.file) or _fits(finding.file, entry.file + "/*"))
        and _fits(finding.name, entry.name)
    )


def _fits(text: str, pattern: str) -> bool:
    """Matches with `*` as the only wildcard, since paths and signatures have brackets of their own."""
    parts = re.split(r"\*\*/|\*+", pattern)
    return bool(re.fullmatch(".*".join(map(re.escape, parts)), text, re.DOTALL))
