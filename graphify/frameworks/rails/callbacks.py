"""Links a class to the methods and validators that its macros name with symbols."""

import re
from collections.abc import Iterator

from graphify.languages.ruby.expressions import is_symbol
from graphify.languages.ruby.members import find, find_in_includers
from graphify.languages.ruby.reading import RubyFile, RubyInvocation
from graphify.languages.ruby.records import Value
from graphify.model.code import Expression
from graphify.model.ids import Target
from graphify.model.links import Links, Relation

from . import names
from .macros import options_of

_CALLBACK = re.compile(
    r"(skip_|prepend_|append_)?(before|after|around)_(action|validation|save|create|update|destroy|initialize"
    r"|find|touch|rollback|(\w+_)?commit|perform|enqueue|discard|deliver|processing|(un)?subscribe)"
    r"|validate|validates!?|validates_\w+|rescue_from|helper_method|layout"
)
_CONDITIONS = ("if", "unless")
# The options of `validates` that name no validator of the project.
_STANDARD = (
    *("on", "allow_nil", "allow_blank", "strict", "message", "presence", "absence", "length", "format"),
    *("inclusion", "exclusion", "uniqueness", "numericality", "acceptance", "confirmation", "comparison"),
)
_OF_ASSOCIATIONS = ("before_add", "after_add", "before_remove", "after_remove")


def is_callback(name: str) -> bool:
    """Tells whether a macro names methods of its class's instances, or runs its block in one."""
    return _CALLBACK.fullmatch(name) is not None


def link(file: RubyFile, links: Links) -> None:
    for call in file.invocations(*filter(is_callback, file.invoked_names()), "has_many"):
        if not call.call.macro_side or call.has_receiver:
            continue
        is_mention = call.name == "helper_method" or call.name.startswith("skip_")
        relation: Relation = "references" if is_mention else "calls"
        kind = "helper method" if call.name == "helper_method" else "callback"
        for name in [text for one in _named(call) if is_symbol(one) and (text := one.text())]:
            links.use(call.source, kind, name, call.line, _methods(call, name), relation)
        if call.name.startswith("validates"):
            _link_validation(call, links)


def _named(call: RubyInvocation) -> Iterator[Expression]:
    options = options_of(call)
    keys = (
        _OF_ASSOCIATIONS
        if call.name == "has_many"
        else _CONDITIONS + ("with",) * (call.name == "rescue_from")
    )
    named = [options[key] for key in keys if key in options]
    if call.name.startswith("validates"):
        named += [one.entry(key) for one in options.values() for key in _CONDITIONS]
    elif call.name != "has_many":
        named += call.arguments()
    return (item for one in named for item in one.as_list())


def _methods(call: RubyInvocation, name: str) -> list[Target]:
    lookup, owner = call.code.lookup, Value(call.owner)
    found = find(lookup, call.path, owner, name)
    found = found or [one for _, one in find_in_includers(lookup, call.path, owner, name, is_super=False)]
    return [one.target for one in found if one.member.definition]


def _link_validation(call: RubyInvocation, links: Links) -> None:
    code = call.code
    for name in [text for one in call.arguments() if (text := one.text())]:
        for target in _methods(call, name):
            links.add(call.source, target, "calls", call.line)
    for key in call.keywords if call.name.rstrip("!") == "validates" else ():
        if key not in (*_STANDARD, *_CONDITIONS):
            validator = code.resolve(names.camelize(code.lookup, f"{key}_validator"), call.path, call.owner)
            methods = [
                code.methods_of(Value(validator), one, call.path) for one in ("validate_each", "validate")
            ]
            targets = [method.targets[0] for each in methods for method in each]
            links.use(call.source, "validator", key, call.line, targets, "calls")
