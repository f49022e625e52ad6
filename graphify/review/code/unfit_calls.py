"""Finds the calls that no longer fit the signature of what they call."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from graphify.model import ids
from graphify.model.facts import Definition, Signature
from graphify.model.links import CallSite
from graphify.registry.conventions import conventions_of
from graphify.review.change import Change
from graphify.review.code.arguments import (
    Mismatch,
    argument_problem,
    calling_shape,
    is_reordered,
    misfit_problem,
    only_widened,
)
from graphify.review.code.awaits import async_mismatch
from graphify.review.code.old_calls import OldCalls
from graphify.review.results import Finding, Severity


class _Callee(NamedTuple):
    """The definition that a call reaches at HEAD, with the signatures that the call reached at the base."""

    id: str
    definition: Definition
    old: tuple[Signature, ...]
    # Some calls did not fit at the base either. Perhaps a decorator supplies arguments, so we cannot be sure.
    is_doubtful: bool = False


def unfit_calls(change: Change) -> list[Finding]:
    old = OldCalls(change)
    changed = {callee.id: callee for callee in _changed(change, old)}
    findings = [finding for callee in changed.values() for finding in _annotation_findings(change, callee)]
    files = {*change.head.index.referring(changed), *change.relinked}
    for path in sorted(files):
        for call in change.head.calls(path):
            for target in call.targets:
                if callee := changed.get(target) or _redirected(change, old, path, call, target):
                    findings += _judge_call(change, path, call, callee)
    return [*findings, *_misfit_findings(change)]


def _changed(change: Change, old: OldCalls) -> Iterator[_Callee]:
    for path in sorted(change.changed):
        for id, definition in change.head.definitions(path).items():
            earlier = change.earlier(id)
            before = change.base.definition(earlier) if _has_checked_signature(change, id) else None
            differs = before and before.signatures and before.signatures != definition.signatures
            if before and differs and not change.is_renumbered(id):
                yield _Callee(id, definition, before.signatures, old.any_unfit(frozenset([earlier])))


def _has_checked_signature(change: Change, id: str) -> bool:
    node, definition = change.head.owned(id), change.head.definition(id)
    if not (node and definition and definition.signatures):
        return False
    return node.language in conventions_of(node.file, node.language).fixed_arity


def _redirected(change: Change, old: OldCalls, path: str, call: CallSite, target: str) -> _Callee | None:
    """Returns the callee if the call now reaches another definition, such as an inherited method."""
    definition = change.head.definition(target)
    if definition is None or not _has_checked_signature(change, target):
        return None
    old_path, source = change.earlier_path(path), change.earlier(call.source)
    reached = old.reached_by_name(old_path, source, call.name)
    if reached is None and target in change.added and change.removed:
        # The target may have been renamed, and changed too much for the rename to be detected.
        reached = old.reached_and_removed(old_path, source, call.arguments)
    if reached is None or not reached.is_defined or change.earlier(target) in reached.ids:
        return None
    is_doubtful = old.any_unfit(reached.ids) or old.any_unfit(frozenset([change.earlier(target)]))
    return _Callee(target, definition, reached.signatures, is_doubtful)


def _earlier_calls(change: Change, path: str, call: CallSite) -> list[CallSite]:
    return change.base.calls_named(change.earlier_path(path), change.earlier(call.source), call.name)


def _judge_call(change: Change, path: str, call: CallSite, callee: _Callee) -> Iterator[Finding]:
    is_untouched, new = _is_untouched(change, path, call), callee.definition.signatures
    mismatches = [_argument_mismatch(call, callee, is_untouched)]
    if callee.old:
        mismatches.append(async_mismatch(change, path, call, callee.old[-1], new[-1], is_untouched))
    for severity, problem, fix in filter(None, mismatches):
        level = severity if change.head.rejects_misuse(path, call.line) else "warning"
        message = f"calls {callee.id}, but {problem}"
        yield Finding(level, ids.source_file(path), call.line, callee.id, message, fix)


def _argument_mismatch(call: CallSite, callee: _Callee, is_untouched: bool) -> Mismatch | None:
    old, new, arguments = callee.old, callee.definition.signatures, call.arguments
    if len(new) == len(old) and list(map(calling_shape, new)) == list(map(calling_shape, old)):
        return None
    fix = f"make the call fit `{callee.definition.signature}`"
    if call.misfit:
        return None
    if arguments and not call.is_counted and (problem := argument_problem(new, arguments, call.bound)):
        earlier = argument_problem(old, arguments, call.bound)
        is_sure = not callee.is_doubtful or (is_untouched and not earlier)
        is_sure = is_sure and not _only_drops_arguments(call, callee)
        severity: Severity = "error" if is_sure else "warning"
        return None if problem == earlier else Mismatch(severity, problem, fix)
    if only_widened(old, new):
        return None
    if arguments is None or arguments.spreads or arguments.spreads_keywords:
        return Mismatch("warning", "its parameters changed, and these arguments cannot be counted", fix)
    if is_untouched and is_reordered(old, new, arguments.positional + call.bound):
        return Mismatch("warning", "the parameters that it fills are in another order", fix)
    return None


def _only_drops_arguments(call: CallSite, callee: _Callee) -> bool:
    """Tells whether an unfit call still runs, since its language ignores the arguments that are too many."""
    if not (call.arguments and conventions_of(ids.path_of(callee.id)).drops_extra_arguments):
        return False
    signatures = callee.definition.signatures
    kept = replace(call.arguments, positional=min(call.arguments.positional, len(signatures[0].parameters)))
    return not argument_problem(signatures, kept, call.bound)


def _is_untouched(change: Change, path: str, call: CallSite) -> bool:
    text, old_path = change.head.line(path, call.line).strip(), change.earlier_path(path)
    return any(
        change.base.line(old_path, each.line).strip() == text for each in _earlier_calls(change, path, call)
    )


def _misfit_findings(change: Change) -> Iterator[Finding]:
    """Reports the calls that their linker found unfit. A change to a prototype shows only in this way."""
    for path in sorted(change.head.index.differing_sites(change.base.index)):
        for call in change.head.calls(path):
            if call.misfit and call.arguments and is_new_misfit(change, path, call):
                target, definition = call.misfit.target, change.head.definition(call.misfit.target)
                message = f"calls {target}, but {misfit_problem(call.misfit, call.arguments)}"
                # If only a prototype changed, the call still fits the definition.
                fix = "make the call fit its declaration"
                if definition and argument_problem(definition.signatures, call.arguments, False):
                    fix = f"make the call fit `{definition.signature}`"
                severity: Severity = "warning" if call.misfit.doubt else "error"
                yield Finding(severity, ids.source_file(path), call.line, target, message, fix)


def is_new_misfit(change: Change, path: str, call: CallSite) -> bool:
    """Tells whether a call is unfit because its declarations changed. One that never fitted is misread."""
    if call.misfit is None:
        return False
    namesakes = [each for each in change.base.calls(change.earlier_path(path)) if each.name == call.name]
    alike = [each for each in namesakes if each.arguments == call.arguments]
    if any(each.misfit and each.misfit.counts == call.misfit.counts for each in alike):
        return False
    if any(each.source == change.earlier(call.source) and not each.misfit for each in alike):
        return True
    # The call is new or rewritten.
    was_misread = any(each.misfit and not each.misfit.doubt for each in namesakes)
    return not was_misread and _has_other_parameters(change, call.misfit.target)


def _has_other_parameters(change: Change, id: str) -> bool:
    """Tells whether a definition's parameters changed. Where ids carry them, it then has another id."""
    before, after = change.base.definition(change.earlier(id)), change.head.definition(id)
    if before and after and before.signatures != after.signatures:
        return True
    stem = id.partition("(")[0] + "("
    return any(each.startswith(stem) for each in change.removed)


def _annotation_findings(change: Change, callee: _Callee) -> Iterator[Finding]:
    """Reports changed type annotations, which counting arguments cannot check."""
    differences = list(_annotation_changes(callee.old, callee.definition.signatures))
    dependents = change.head.edges_to([callee.id]) if differences else []
    if not dependents:
        return
    what = "; ".join(differences)
    outside = [edge for edge in dependents if ids.path_of(edge.source) not in change.changed]
    if change.strict_signatures and outside:
        for edge in outside:
            message = f"uses {callee.id}, whose types changed, and lies outside the change: {what}"
            fix = "check this use, and update it or pass --accept-signature"
            yield Finding("error", edge.file, edge.line, callee.id, message, fix)
    else:
        file, line = ids.source_file(ids.path_of(callee.id)), callee.definition.line
        fix = f"check its uses: `graphify callers {callee.id}`"
        yield Finding("warning", file, line, callee.id, f"the types of {callee.id} changed: {what}", fix)


def _annotation_changes(old: tuple[Signature, ...], new: tuple[Signature, ...]) -> Iterator[str]:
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
            if then is not None and _normalized(then) != _normalized(now):
                yield f"{name} was {then or 'untyped'} and is {now or 'untyped'}"


def _types(signature: Signature) -> tuple[str, ...]:
    return (_normalized(signature.returns), *(_normalized(each.annotation) for each in signature.parameters))


def _normalized(annotation: str) -> str:
    """Strips from an annotation all that a formatter may change."""
    return "".join(each for each in annotation if each not in " \t\"',;").removeprefix("|")
