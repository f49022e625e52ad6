"""Reads the example groups of RSpec and minitest. A group is a nameless class, and `let` a method."""

import re
from dataclasses import replace

from graphify.toolkit.walker import line

from .blocks import WrittenCall, define_by_block, visit_block
from .declarations import add_head, place_of_body
from .literals import written_constant, written_name
from .macros import Reader
from .parameters import argument_terms
from .records import EXAMPLE_GROUP, INSTANCE, MAIN, NOTHING, RESULT, SINGLETON, Head, Member, Mixin
from .walker import RubyWalker

_GROUPS = ("describe", "context", "feature", "xdescribe", "fdescribe", "xcontext", "fcontext")
_SHARED = ("shared_examples", "shared_examples_for", "shared_context")
_INCLUDES = ("include_examples", "include_context")
_NESTED_INCLUDES = ("it_behaves_like", "it_should_behave_like")
_EXAMPLES = ("it", "specify", "example", "scenario", "xit", "fit", "its", "before", "after", "around")
_IN_TEST_CLASSES = ("it", "test", "should", "setup", "teardown")


def _is_in_test_class(walker: RubyWalker) -> bool:
    """Tells whether the walk is in the body of a class whose superclass is named like those of tests."""
    place = walker.place
    bases = [one.written for one in walker.mixins.get(place.scope, ()) if one.how == "inherit"]
    return place.is_body and any(base.endswith(("Test", "TestCase", "Spec")) for base in bases)


def _opens_group(walker: RubyWalker, call: WrittenCall) -> bool:
    place = walker.place
    if call.block is None or place.method:
        return False
    if call.receiver is not None:
        return written_constant(walker, call.receiver).removeprefix("::") == "RSpec"
    is_at_top = place.scope in (MAIN, place.nesting) and call.name not in ("context", "xcontext", "fcontext")
    return is_at_top or place.is_example_group or _is_in_test_class(walker)


def _add_result(walker: RubyWalker, scope: str, name: str, term: int) -> None:
    """Adds a method that has no node, and that is only known for what it returns."""
    member = Member(name, scope)
    walker.members[scope][member] = None
    walker.offered[RESULT + member.key].append(term)


def _note_call(walker: RubyWalker, call: WrittenCall) -> list[int]:
    """Notes the call itself, since the project may define `describe` or `test`. Returns its arguments."""
    terms = argument_terms(walker, call.arguments)
    receiver = walker.visit(call.receiver) if call.receiver else walker.place.self_term
    term = walker.term("call" if call.receiver else "self_call", call.name, receiver, NOTHING, *terms)
    walker.add_call(term, call.name_node, None)
    return terms


def _enter_group(walker: RubyWalker, call: WrittenCall, scope: str, holder: str) -> None:
    place = place_of_body(walker, scope, holder)
    place.is_example_group = True
    visit_block(walker, call.block, place)


def _new_group(walker: RubyWalker) -> str:
    place, scope = walker.place, walker.anonymous_scope()
    if place.is_example_group or _is_in_test_class(walker):
        walker.mixins[scope].append(Mixin("inherit", "", place.scope))
    else:
        walker.mixins[scope].append(Mixin("inherit", EXAMPLE_GROUP, ""))
    return scope


def _group(walker: RubyWalker, call: WrittenCall) -> int | None:
    if not _opens_group(walker, call):
        return None
    scope = _new_group(walker)
    if call.receiver is None and walker.mixins[scope][0].written:
        # A bare `describe` may be minitest's.
        walker.mixins[scope].append(Mixin("include", "::Minitest::Spec", ""))
    terms = _note_call(walker, call)
    if written_constant(walker, call.first):
        for side in (INSTANCE, SINGLETON):
            _add_result(walker, scope, f"{side}described_class", terms[0])
        if not walker.place.is_example_group:
            implied = walker.anonymous_scope()
            _add_result(walker, implied, f"{INSTANCE}subject", walker.term("instance", "", terms[0]))
            walker.mixins[scope].append(Mixin("include", "", implied))
    _enter_group(walker, call, scope, walker.place.holder)
    return NOTHING


def _shared_name(walker: RubyWalker, call: WrittenCall) -> str:
    """Returns the name of the module that stands for shared examples. No constant can have such a name."""
    title = written_name(walker, call.first) or written_constant(walker, call.first)
    return title and "::shared_" + re.sub(r"\W+", "_", title).strip("_")


def _shared(walker: RubyWalker, call: WrittenCall) -> int | None:
    if not (_opens_group(walker, call) and (key := _shared_name(walker, call))):
        return None
    definition = walker.define(key, "class", call.node, f"{call.name} {walker.text(call.first)}")
    add_head(walker, Head(key, "module", definition.name))
    walker.mixins[key].append(Mixin("include", EXAMPLE_GROUP, ""))
    _enter_group(walker, call, key, definition.name)
    return NOTHING


def _include_shared(walker: RubyWalker, call: WrittenCall) -> int | None:
    place = walker.place
    if not (place.is_example_group and (name := _shared_name(walker, call))):
        return None
    scope = place.scope if call.name in _INCLUDES else _new_group(walker)
    walker.mixins[scope].append(Mixin("include", name, ""))
    walker.body.constants.append((walker.constant(name), place.holder, line(call.node)))
    argument_terms(walker, call.arguments[1:])
    _enter_group(walker, call, scope, place.holder)
    return NOTHING


def _example(walker: RubyWalker, call: WrittenCall) -> int | None:
    place = walker.place
    is_example = place.is_example_group or (call.name in _IN_TEST_CLASSES and _is_in_test_class(walker))
    if not (is_example and place.is_body and call.block) or call.receiver:
        return None
    _note_call(walker, call)
    inner = replace(place, self_term=walker.self_in(place.scope, INSTANCE), is_body=False, is_foreign=True)
    visit_block(walker, call.block, inner)
    return NOTHING


def _let(walker: RubyWalker, call: WrittenCall) -> int | None:
    place, is_subject = walker.place, call.name.startswith("subject")
    name = written_name(walker, call.first) or "subject" * is_subject
    is_in_group = place.is_body and (place.is_example_group or _is_in_test_class(walker))
    if not (is_in_group and name and call.block) or call.receiver:
        return None
    define_by_block(walker, call, name, INSTANCE, is_counted=False)
    if is_subject and name != "subject":
        named = walker.term("self_call", name, walker.self_in(place.scope, INSTANCE), NOTHING)
        _add_result(walker, place.scope, f"{INSTANCE}subject", named)
    return NOTHING


def _configure(walker: RubyWalker, call: WrittenCall) -> int | None:
    """Reads `RSpec.configure do |config|`, in which `config.include` adds to every example group."""
    if written_constant(walker, call.receiver).removeprefix("::") != "RSpec":
        return None
    visit_block(walker, call.block, replace(walker.place, is_rspec_settings=True))
    return NOTHING


READERS: dict[str, Reader] = {
    **dict.fromkeys(_GROUPS, _group),
    **dict.fromkeys(_SHARED, _shared),
    **dict.fromkeys((*_INCLUDES, *_NESTED_INCLUDES), _include_shared),
    **dict.fromkeys((*_EXAMPLES, *_IN_TEST_CLASSES), _example),
    **dict.fromkeys(("let", "let!", "subject", "subject!", "given", "given!"), _let),
    "configure": _configure,
}
