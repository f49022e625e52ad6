"""Fails on a call that no longer fits the signature of what it calls."""

from graphify.review.change import Change
from graphify.review.code.unfit_calls import unfit_calls
from graphify.review.results import Judgement, in_order


def judge(change: Change) -> Judgement:
    return Judgement(in_order(unfit_calls(change)))
