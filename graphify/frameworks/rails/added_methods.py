"""The methods that associations, scopes, enums and attributes add to a model."""

from collections.abc import Iterator

from graphify.languages.ruby.library import AddedMethod
from graphify.languages.ruby.reading import RubyInvocation
from graphify.languages.ruby.records import HOOKED, RECEIVER, SINGLETON, Value
from graphify.model.code import HOLE, Expression

from . import ASSOCIATIONS, ATTRIBUTES, models, names
from .macros import macro_of, words

_OWN_RELATION = (models.relation(RECEIVER),)
_ENUM_OPTIONS = ("prefix", "suffix", "scopes", "default", "validate", "instance_methods")


def methods(call: RubyInvocation) -> Iterator[AddedMethod]:
    if call.name not in (*ASSOCIATIONS, *ATTRIBUTES, "scope", "enum"):
        return
    # Serializers and other libraries have macros of the same names.
    if call.call.macro_side != HOOKED and not models.is_model(call.code.lookup, call.owner):
        return
    name = call.argument(0).text()
    if call.name == "enum":
        yield from _of_enum(call)
    elif name and call.name == "scope":
        yield AddedMethod(name, SINGLETON, _OWN_RELATION)
    elif name and call.name in ASSOCIATIONS:
        yield from _of_association(call, name)
    elif name:
        stored = [word for one in call.arguments()[1:] for word in words(one) if HOLE not in word]
        for one in stored if call.name == "store_accessor" else (name,):
            yield from (AddedMethod(one + end, group=one) for end in ("", "=", "?"))


def _of_association(call: RubyInvocation, name: str) -> Iterator[AddedMethod]:
    lookup, macro = call.code.lookup, macro_of(call)
    model = models.associated_model(lookup, macro)
    if models.is_collection(macro):
        one = names.singular(lookup, name)
        yield AddedMethod(name, result=(models.relation(model),) if model else (), group=name)
        yield from (AddedMethod(each, group=name) for each in (f"{name}=", f"{one}_ids", f"{one}_ids="))
    else:
        for each in (
            name,
            f"{name}=",
            f"build_{name}",
            f"create_{name}",
            f"create_{name}!",
            f"reload_{name}",
        ):
            yield AddedMethod(each, result=(Value(model),) if model else (), group=name)


def enums(call: RubyInvocation) -> list[tuple[str, Expression]]:
    """Returns each attribute with its values, for `enum :status, [...]` and for `enum status: [...]`."""
    if name := call.argument(0).text():
        return [(name, call.argument(1) if call.count > 1 else call.options)]
    return [(key, value) for key, value in call.options.entries() if not key.startswith("_")]


def _of_enum(call: RubyInvocation) -> Iterator[AddedMethod]:
    macro = macro_of(call)
    for name, values in enums(call):
        yield AddedMethod(names.plural(call.code.lookup, name), SINGLETON)
        given = [macro.option(key) or macro.option(f"_{key}") for key in ("prefix", "suffix")]
        prefix, suffix = ({"true": name, "false": ""}.get(one, one) for one in given)
        for value in values.keys() or [text for item in values.items() if (text := item.text())]:
            if values is not call.options or value not in _ENUM_OPTIONS:
                label = "_".join(filter(None, (prefix, value, suffix)))
                yield from (AddedMethod(label + end, group=label) for end in "?!")
                for scope in (label, f"not_{label}"):
                    yield AddedMethod(scope, SINGLETON, _OWN_RELATION, label)
