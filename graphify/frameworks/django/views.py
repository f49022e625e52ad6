"""Works out which methods a view answers, and what runs for each."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from graphify.frameworks.django import hooks, settings, view_classes
from graphify.frameworks.django.orm import validation
from graphify.frameworks.django.view_classes import AUTOMATIC_VERBS, VERBS
from graphify.model.code import Code, Expression, Invocation, Symbol
from graphify.model.lookup import Lookup
from graphify.model.urls import ANY

_MAX_WRAPPERS = 8
_NOTHING: Sequence[Symbol] = ()
# The decorators that limit a function to some methods. None stands for the first argument.
_LIMITS = {
    "api_view": None,
    "require_http_methods": None,
    "require_GET": ["GET"],
    "require_safe": ["GET"],
    "require_POST": ["POST"],
}


class Answer(NamedTuple):
    """What a view does for one method."""

    method: str
    handlers: tuple[Symbol, ...] = ()
    # What the framework calls or reads beside them.
    runs: tuple[Symbol, ...] = ()


def answers(code: Code, view: Expression) -> list[Answer]:
    """Returns the answers of the view in a `path`. One that is not known answers any method."""
    found = list(_answers(code, view, 0))
    variables = tuple([one for one in view.symbols() if one.kind == "variable"])
    return [one._replace(runs=one.runs + variables) for one in found or [Answer(ANY)]]


def _answers(code: Code, view: Expression, depth: int) -> Iterator[Answer]:
    functions = [one for one in view.symbols() if one.kind == "function"]
    inner: list[Answer] = []
    for call in view.invocations() if depth < _MAX_WRAPPERS else ():
        if call.name == "as_view":
            inner += _of_as_view(code, call)
        elif classes := [one for one in call.callees() if one.kind == "class"]:
            inner += [_of_instance(code, of) for of in classes]
        else:
            # A decorator that is written out, such as `login_required(view)`.
            inner += _answers(code, call.argument(0), depth + 1)
    if not inner:
        yield from [answer for function in functions for answer in _of_function(code, function)]
    for answer in inner:
        wrappers = [one for one in functions if one not in answer.handlers]
        yield answer._replace(runs=(*answer.runs, *wrappers))


def decorators(code: Code, function: Symbol, name: str) -> list[Invocation]:
    """Returns a function's decorators of one name in `Framework.shared`."""
    return [call for call in code.invocations(f"@{name}", function.path) if call.holder == function.name]


def listed_methods(listed: Expression) -> list[str]:
    return [text.upper() for item in listed.items() for text in item.texts()]


def _of_function(code: Code, function: Symbol) -> list[Answer]:
    methods, runs = [ANY], list[Symbol]()
    for name, fixed in _LIMITS.items():
        for call in decorators(code, function, name):
            if call.is_of("django") or call.is_of("rest_framework"):
                given = call.argument(0, call.keywords[0] if call.keywords else "")
                methods = fixed or listed_methods(given) or [ANY if call.count or call.keywords else "GET"]
    if decorators(code, function, "api_view"):
        for policy in [one for one in view_classes.POLICIES if one not in view_classes.GENERIC_POLICIES]:
            own = [call.argument(0) for call in decorators(code, function, policy)]
            runs += _policy_methods(code, function.path, policy, own)
    return [Answer(method, (function,), tuple(runs)) for method in methods]


def _of_instance(code: Code, of: Symbol) -> Answer:
    """Returns the answer of an object that is called as a view, such as a feed."""
    if not code.extends(of, "django", "Feed"):
        return Answer(ANY, tuple(hooks.methods(code, [of], ("__call__",))) or (of,))
    used = hooks.members(code, of, lambda name: name in view_classes.FEED or name.startswith("item"))
    return Answer(ANY, (of,), tuple(used))


def _of_as_view(code: Code, call: Invocation) -> Iterator[Answer]:
    actions = {verb: name for verb, one in call.argument(0, "actions").entries() if (name := one.text())}
    for of in [one for one in call.receiver().symbols() if one.kind in ("class", "outside")]:
        yield from of_class(code, of, actions or _verbs(code, of), call)


def _verbs(code: Code, of: Symbol) -> dict[str, str]:
    """Returns, for each method that a view class answers, the name of what it runs."""
    verbs = {verb: verb for verb in (*VERBS, *AUTOMATIC_VERBS) if has(code, of, verb)}
    outside = [one for one in (of, *code.ancestors(of)) if one.kind == "outside"]
    for base in outside:
        verbs |= view_classes.GENERIC_VIEWS.get(base.label, {})
    if not verbs or not all(map(_is_described, outside)):
        # Some method that the project does not show may be answered too.
        return {ANY: "dispatch"}
    return verbs


def _is_described(base: Symbol) -> bool:
    if base.label in view_classes.SUPPLIED or base.label in view_classes.GENERIC_VIEWS:
        return base.is_of("django") or base.is_of("rest_framework") or base.label.endswith("Mixin")
    return base.label.endswith("Mixin") or base.is_of("typing") or base.is_of("abc")


def has(code: Code, of: Symbol, method: str) -> bool:
    """Tells whether a view class has a method that answers requests, its own or the framework's."""
    return any(
        method
        in (code.member_names(one) if one.kind == "class" else view_classes.SUPPLIED.get(one.label, ()))
        for one in (of, *code.ancestors(of))
    )


def of_class(code: Code, of: Symbol, actions: Mapping[str, str], options: Invocation | None) -> list[Answer]:
    """Returns the answers of a view class, given what each method runs.

    The keywords of `options`, which is a call of `as_view` or `action`, replace members of the class.
    """
    allowed = listed_methods(code.member(of, "http_method_names"))
    given = {name: options.argument(None, name) for name in options.keywords} if options else {}
    common = list(code.lookup.memo(_used_for_all, of, fallback=_NOTHING))
    if given.keys().isdisjoint(view_classes.POLICIES):
        common += code.lookup.memo(_own_policies, of, fallback=_NOTHING)
    else:
        common += _policies(code, of, given)
    common += [one for name in given if name in view_classes.FOR_ALL for one in given[name].symbols()]
    found = []
    for verb, action in actions.items():
        if verb == ANY or not allowed or verb.upper() in allowed:
            names = [*VERBS, action] if verb == ANY else [verb, action]
            handlers = hooks.members(code, of, names.__contains__)
            extra = {name for one in names for name in view_classes.FOR_ONE.get(one, ())}
            runs = [*common, *hooks.members(code, of, extra.__contains__)]
            for name in names:
                runs += code.lookup.memo(validation.run_by_view, of, name, fallback=_NOTHING)
            runs = [
                one for one in dict.fromkeys((of, *runs)) if one.targets and one not in (handlers or [of])
            ]
            found.append(Answer(verb.upper(), tuple(handlers or [of]), tuple(runs)))
    return found


def _used_for_all(lookup: Lookup, of: Symbol) -> Sequence[Symbol]:
    return hooks.members(lookup.code("python"), of, view_classes.FOR_ALL.__contains__)


def _own_policies(lookup: Lookup, of: Symbol) -> Sequence[Symbol]:
    return _policies(lookup.code("python"), of, {})


def _policies(code: Code, of: Symbol, given: Mapping[str, Expression]) -> list[Symbol]:
    """Returns the methods of the permissions, filters and so on that a view of REST framework has."""
    bases = [one.label for one in code.ancestors(of) if one.is_of("rest_framework")]
    is_generic = any(base not in ("APIView", "ViewSet") for base in bases)
    found: list[Symbol] = []
    for policy in view_classes.POLICIES if bases else ():
        if is_generic or policy not in view_classes.GENERIC_POLICIES:
            declared = hooks.members(code, of, policy.__eq__)[:1]
            own = [given[policy]] if policy in given else [code.member(of, policy) for _ in declared]
            found += [*declared, *_policy_methods(code, of.path, policy, own)]
    return found


def _policy_methods(code: Code, path: str, policy: str, own: list[Expression]) -> list[Symbol]:
    """Returns the methods of the classes that a view lists, or else of those in `REST_FRAMEWORK`."""
    if not own:
        return list(
            code.lookup.memo(
                _default_methods, settings.project_of(code.lookup, path), policy, fallback=_NOTHING
            )
        )
    classes = [one for listed in own for item in (listed, *listed.items()) for one in _operands(item)]
    return hooks.methods(code, classes, view_classes.POLICIES[policy])


def _operands(policy: Expression) -> list[Symbol]:
    """Returns the class that an expression names, or both of `A & B`."""
    joined = [call for call in policy.invocations() if call.name == "__and__"]
    sides = [side for call in joined for side in (call.receiver(), call.argument(0))]
    return [one for side in (policy, *sides) for one in side.symbols()]


def _default_methods(lookup: Lookup, project: str, policy: str) -> Sequence[Symbol]:
    code, classes = lookup.code("python"), list[Symbol]()
    for module in settings.modules_of(lookup, project):
        for key, value in code.member(Symbol("module", module), "REST_FRAMEWORK").entries():
            for item in (value, *value.items()) if key == f"DEFAULT_{policy.upper()}" else ():
                classes += [one for name in item.texts() for one in code.find(name, module)]
    return hooks.methods(code, dict.fromkeys(classes), view_classes.POLICIES[policy])
