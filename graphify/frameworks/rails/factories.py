"""Which class a test makes with FactoryBot's `create(:user)`, or loads with the fixture `users(:ann)`."""

from msgspec import Struct

from graphify.languages.ruby.constants import has_parts, is_test_code
from graphify.languages.ruby.expressions import is_symbol
from graphify.languages.ruby.reading import RubyCode, RubyInvocation
from graphify.model.lookup import Lookup, derived_table

from . import names
from .macros import macro_of

MAKERS = tuple(how + end for how in ("create", "build", "build_stubbed") for end in ("", "_list", "_pair"))
_MAX_PARENTS = 10


class Factory(Struct, array_like=True, frozen=True):
    path: str
    # The full name of its class. Empty if that is not the project's.
    model: str


@derived_table(Factory)
def _factories(lookup: Lookup) -> dict[str, Factory]:
    code = RubyCode(lookup)
    calls = {name: call for call in code.invocations("factory") if (name := call.argument(0).text())}
    table = {}
    for name, call in calls.items():
        current = call
        for _ in range(_MAX_PARENTS):
            macro, outer = macro_of(current), current.outer()
            parent = calls.get(macro.option("parent")) or (
                outer if outer and outer.name == "factory" else None
            )
            if macro.option("class") or parent is None:
                break
            current = parent
        written = names.camelize(lookup, macro.option("class") or next(iter(macro.arguments), name))
        model = code.resolve(written, call.path)
        for each in (name, *macro_of(call).options.get("aliases", ())):
            table[each] = Factory(call.path, model if has_parts(lookup, model) else "")
    return table


def factory_of(call: RubyInvocation) -> Factory | None:
    """Returns the factory that a call uses."""
    if call.name not in MAKERS or not is_symbol(call.argument(0)):
        return None
    is_named = any(one.name in ("FactoryBot", "FactoryGirl") for one in call.receivers())
    if is_named or (not call.has_receiver and is_test_code(call.path)):
        return call.code.lookup.derived(_factories, (), call.argument(0).text() or "")
    return None


def made_by(call: RubyInvocation) -> str:
    """Returns the class of the records that a factory or a fixture gives, if the call is one."""
    if factory := factory_of(call):
        return factory.model
    lookup = call.code.lookup
    if call.has_receiver or call.count != 1 or not is_test_code(call.path) or not is_symbol(call.argument(0)):
        return ""
    start = names.application_of(call.path)
    has_fixtures = any(lookup.is_file(f"{start}{one}/fixtures/{call.name}.yml") for one in ("test", "spec"))
    return names.class_at(lookup, names.singular(lookup, call.name)) if has_fixtures else ""
