"""Runs the gates that compare the two sides of a range."""

from graphify.engine.pool import Pool
from graphify.review.change import open_change
from graphify.review.gates.registry import judge_of
from graphify.review.results import Examination, Question
from graphify.review.slots import ranked, symbol_slots
from graphify.revisions.stores import Stores
from graphify.sources.root import Root


def examine(root: Root, question: Question, pool: Pool | None = None) -> Examination:
    """In this process. It writes nothing but, if asked to, the facts cache."""
    with (
        Stores(root, pool, fill_cache=question.fill_cache) as stores,
        open_change(stores, question.base, question.head, question.strict_signatures) as change,
    ):
        judgements = {gate: judge_of(gate)(change) for gate in question.gates}
        slots = [*symbol_slots(change), *(slot for each in judgements.values() for slot in each.slots)]
    return Examination({gate: each.findings for gate, each in judgements.items()}, ranked(slots))
