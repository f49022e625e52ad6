"""The process in which the graphs of a range are built and judged, so that a ceiling can end it."""

import os
import sys

from msgspec import json

from graphify.engine.pool import Pool
from graphify.model.errors import GraphifyError
from graphify.review.examination import examine
from graphify.review.gates.dirty_working_tree import judge_tree
from graphify.review.results import Question
from graphify.sources.root import find_root


def main(folder: str, encoded: str) -> int:
    question = json.decode(encoded, type=Question)
    try:
        root = find_root(folder)
        dirty = judge_tree(root)
        found = examine(root, question, Pool("command"))
    except (GraphifyError, OSError) as error:
        print(error, file=sys.stderr)
        return getattr(error, "exit_status", 1)
    found.findings["dirty_working_tree"] = dirty
    sys.stdout.buffer.write(json.encode(found))
    sys.stdout.flush()
    return 0


def run() -> None:
    # Freeing the objects of two graphs one by one would only cost time.
    os._exit(main(*sys.argv[1:]))
