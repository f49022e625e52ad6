"""Fails on a call, an element or an implementer that no longer gives what is required of it."""

from graphify.review.change import Change
from graphify.review.code.required_at_sites import new_omissions
from graphify.review.code.required_members import unimplemented_members
from graphify.review.code.unfit_calls import unfit_calls
from graphify.review.results import Judgement, in_order


def judge(change: Change) -> Judgement:
    findings = [*unfit_calls(change), *new_omissions(change), *unimplemented_members(change)]
    return Judgement(in_order(findings))
