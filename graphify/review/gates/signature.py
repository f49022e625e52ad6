"""Fails on a call that no longer fits the signature of what it calls."""

from collections.abc import Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.model.facts import Definition, Signature
from graphify.model.links import CallSite
from graphify.review.awaiting import mismatch
from graphify.review.change import Change
from graphify.review.fitting import calling_shape, misfit
from graphify.review.results import Finding, Judgement, Severity

# JavaScript has no arity. In the compiled languages, a call that does not fit no longer resolves.
_LANGUAGES = ("python", "typescript")


class _Callee(NamedTuple):
    """What a call reaches at HEAD, with the signatures that the same call met at the base."""

    id: str
    definition: Definition
    old: tuple[Signature, ...]
    # Calls did not fit it at the base either, so a decorator supplies arguments, or a test expects the error.
    is_doubtful: bool = False


def judge(change: Change) -> Judgement:
    changed = {callee.id: callee for callee in _changed(change)}
    findings = [finding for callee in changed.values() for finding in _declared_changes(change, callee)]
    files = {*change.head.index.referring(changed), *change.relinked}
    for path in sorted(files):
        for call in change.head.calls(path):
            for target in call.targets:
                if callee := changed.get(target) or _redirected(change, path, call, target):
                    findings += _judge_call(change, path, call, callee)
    return Judgement(
        sorted(set(findings), key=lambda each: (each.file, each.line, each.symbol, each.message))
    )


def _changed(change: Change) -> Iterator[_Callee]:
    for path in sorted(change.changed):
        for id, definition in change.head.definitions(path).items():
            before = change.base.definition(change.earlier(id)) if _is_judged(change, id) else None
            if before and before.signatures and before.signatures != definition.signatures:
                yield _Callee(
                    id, definition, before.signatures, _had_misfits(change, change.earlier(id), before)
                )


def _is_judged(change: Change, id: str) -> bool:
    node, definition = change.head.owned(id), change.head.definition(id)
    return bool(node and definition and definition.signatures and node.language in _LANGUAGES)


def _had_misfits(change: Change, id: str, definition: Definition) -> bool:
    files = {ids.path_of(edge.source) for edge in change.base.edges_to([id]) if edge.relation == "calls"}
    calls = [call for path in files for call in change.base.calls(path) if id in call.targets]
    return any(call.arguments and misfit(definition.signatures, call.arguments, call.bound) for call in calls)


def _redirected(change: Change, path: str, call: CallSite, target: str) -> _Callee | None:
    """A call that now reaches another definition, such as a new constructor or an inherited method."""
    if not ids.path_of(target) or not _is_judged(change, target):
        return None
    reached = {id for each in _earlier_calls(change, path, call) for id in each.targets}
    if not reached or change.earlier(target) in reached:
        return None
    old = [definition for id in sorted(reached) if (definition := change.base.definition(id))]
    definition = change.head.definition(target)
    assert definition
    signatures = tuple(each for one in old for each in one.signatures)
    is_doubtful = _had_misfits(
        change, change.earlier(target), change.base.definition(change.earlier(target)) or definition
    )
    return _Callee(target, definition, signatures, is_doubtful) if old else None


def _earlier_calls(change: Change, path: str, call: CallSite) -> list[CallSite]:
    return change.base.calls_named(change.earlier_path(path), change.earlier(call.source), call.name)


def _judge_call(change: Change, path: str, call: CallSite, callee: _Callee) -> Iterator[Finding]:
    new, arguments = callee.definition.signatures, call.arguments
    # Plain JavaScript may call a typed function with any arguments.
    is_checked = change.head.nodes(path)[call.source].language != "javascript"

    def finding(severity: Severity, problem: str, fix: str) -> Finding:
        message = f"calls {callee.id}, but {problem}"
        return Finding(severity, ids.source_file(path), call.line, callee.id, message, fix)

    is_reshaped = list(map(calling_shape, new)) != list(map(calling_shape, callee.old))
    fit = f"make the call fit `{callee.definition.signature}`"
    if arguments and (problem := misfit(new, arguments, call.bound)):
        fitted = not misfit(callee.old, arguments, call.bound)
        if is_reshaped and problem != misfit(callee.old, arguments, call.bound):
            is_sure = (fitted or not callee.is_doubtful) and is_checked
            yield finding("error" if is_sure else "warning", problem, fit)
    elif is_reshaped and not _only_widened(callee.old, new):
        if arguments is None or arguments.spreads or arguments.spreads_keywords:
            problem = "its parameters changed, and the arguments of this call cannot be counted"
            yield finding("warning", problem, f"check the call against `{callee.definition.signature}`")
        elif _is_reordered(callee.old, new, arguments.positional + call.bound) and _is_untouched(
            change, path, call
        ):
            yield finding("warning", "the parameters that it fills are in another order", fit)
    if callee.old and (
        wrong := mismatch(change.head, path, call, callee.old[-1], new[-1], _is_untouched(change, path, call))
    ):
        yield finding(*wrong)


def _is_untouched(change: Change, path: str, call: CallSite) -> bool:
    text, old_path = change.head.line(path, call.line).strip(), change.earlier_path(path)
    return any(
        change.base.line(old_path, each.line).strip() == text for each in _earlier_calls(change, path, call)
    )


def _only_widened(old: tuple[Signature, ...], new: tuple[Signature, ...]) -> bool:
    """Whether every call that fitted still does, as when an optional parameter is added at the end."""

    def widens(before: Signature, after: Signature) -> bool:
        names = {each.name for each in before.parameters}
        kept = [each for each in after.parameters if each.name in names]
        return (
            [(each.name, each.kind) for each in kept]
            == [(each.name, each.kind) for each in before.parameters]
            and all(now.optional >= then.optional for then, now in zip(before.parameters, kept, strict=True))
            and all(each.optional for each in after.parameters if each.name not in names)
            and not _is_reordered((before,), (after,), sum(each.kind.startswith("pos") for each in kept))
        )

    return all(any(widens(before, after) for after in new) for before in old)


def _is_reordered(old: tuple[Signature, ...], new: tuple[Signature, ...], filled: int) -> bool:
    if len(old) != 1 or len(new) != 1:
        return False
    before, after = ([each.name for each in side[0].parameters] for side in (old, new))
    return any(name in after and after.index(name) != at for at, name in enumerate(before[:filled]))


def _declared_changes(change: Change, callee: _Callee) -> Iterator[Finding]:
    """Changed annotations, which no count of arguments can judge."""
    differences = list(_retyped(callee.old, callee.definition.signatures))
    dependents = change.head.edges_to([callee.id]) if differences else []
    if not dependents:
        return
    what = "; ".join(differences)
    outside = [edge for edge in dependents if ids.path_of(edge.source) not in change.changed]
    if change.strict_signatures and outside:
        for edge in outside:
            message = f"uses {callee.id}, whose types changed, and lies outside the change: {what}"
            fix = "check this use, and update it or pass --accept-signature"
            yield Finding("error", edge.source_file, edge.line, callee.id, message, fix)
    else:
        file, line = ids.source_file(ids.path_of(callee.id)), callee.definition.line
        fix = f"check its uses: `graphify callers {callee.id}`"
        yield Finding("warning", file, line, callee.id, f"the types of {callee.id} changed: {what}", fix)


def _retyped(old: tuple[Signature, ...], new: tuple[Signature, ...]) -> Iterator[str]:
    if len(old) != len(new):
        if not set(map(_types, old)) <= set(map(_types, new)):
            yield "its overloads differ"
        return
    for before, after in zip(old, new, strict=True):
        annotations = {each.name: each.annotation for each in before.parameters}
        pairs = [(f"`{each.name}`", annotations.get(each.name), each.annotation) for each in after.parameters]
        if before.is_async == after.is_async:
            pairs.append(("the result", before.returns, after.returns))
        for name, then, now in pairs:
            if then is not None and _bare(then) != _bare(now):
                yield f"{name} was {then or 'untyped'} and is {now or 'untyped'}"


def _types(signature: Signature) -> tuple[str, ...]:
    return (_bare(signature.returns), *(_bare(each.annotation) for each in signature.parameters))


def _bare(annotation: str) -> str:
    """Blind to what a formatter may change."""
    return "".join(each for each in annotation if each not in " \t\"',;").removeprefix("|")
