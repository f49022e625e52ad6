"""What Rails's methods return, what `self` is in their blocks, and where it passes calls on to."""

from collections.abc import Iterable

from graphify.languages.ruby.constants import has_parts, is_test_code
from graphify.languages.ruby.library import Library
from graphify.languages.ruby.reading import RubyInvocation
from graphify.languages.ruby.records import HOOKED, INSTANCE, SINGLETON, Value
from graphify.model.lookup import Lookup

from . import added_methods, factories, models, query_methods, view_helpers
from .callbacks import is_callback
from .templates import is_mailer

_ENQUEUES = ("perform_later", "perform_now", "perform_async", "perform_inline", "perform_sync")


def _result(call: RubyInvocation, receiver: Value | None) -> Iterable[Value]:
    lookup, name = call.code.lookup, call.name
    if made := factories.made_by(call):
        return (Value("Array", items=(Value(made),)) if name.endswith(("_list", "_pair")) else Value(made),)
    if name in ("helpers", "view_context") or (name == "helper" and is_test_code(call.path)):
        return (view_helpers.VIEW,) if not call.count else ()
    if receiver is None:
        return ()
    if name in ("presence", "reload", "lock!") and (receiver.items or models.is_model(lookup, receiver.name)):
        return (receiver,)
    if model := models.queried_model(lookup, receiver):
        return _of_query(call, model)
    if receiver.side == SINGLETON and name in ("set", "with"):
        is_job = name == "set" and call.code.methods_of(Value(receiver.name), "perform", call.path)
        return (receiver,) if is_job or is_mailer(lookup, receiver.name) else ()
    return ()


def _of_query(call: RubyInvocation, model: str) -> Iterable[Value]:
    name, records = call.name, Value("Array", items=(Value(model),))
    if name == "find_by_sql" or (name in query_methods.ENDS and call.count):
        return (records,)
    if name in query_methods.GIVE_A_RECORD or name.startswith("find_by_"):
        return (Value(model),)
    if name == "find_each":
        return (records,)
    return (models.relation(model),) if name in query_methods.GIVE_A_RELATION else ()


def _yielded(call: RubyInvocation, receiver: Value | None) -> Iterable[Value]:
    if receiver and (model := models.queried_model(call.code.lookup, receiver)):
        if call.name in query_methods.PASS_RECORDS:
            return (models.relation(model),)
        return (Value(model),) if call.name in query_methods.PASS_A_RECORD else ()
    return ()


def _block_self(call: RubyInvocation, receiver: Value | None) -> Iterable[Value]:
    if receiver is None or receiver.side == INSTANCE or call.has_receiver:
        return ()
    if call.name in ("scope", "default_scope"):
        is_of_model = receiver.side == HOOKED or models.is_model(call.code.lookup, receiver.name)
        return (models.relation(receiver.name),) if is_of_model else ()
    return (Value(receiver.name),) if is_callback(call.name) else ()


def _forwards(lookup: Lookup, path: str, receiver: Value, name: str) -> Iterable[tuple[Value, str]]:
    if receiver.name == models.RELATION:
        # A relation has these itself, whatever its model defines.
        is_own = name in query_methods.READS or name in query_methods.WRITES
        model = models.queried_model(lookup, receiver)
        side = SINGLETON if models.is_model(lookup, model) else HOOKED
        return ((Value(model, side), name),) if model and not is_own else ()
    if view_helpers.is_view_context(path, receiver):
        return [(one, name) for one in view_helpers.suppliers(lookup, path, name)]
    if receiver.side != SINGLETON or name.startswith("@") or not has_parts(lookup, receiver.name):
        return ()
    if name in _ENQUEUES:
        return ((Value(receiver.name), "perform"),)
    return ((Value(receiver.name), name),) if is_mailer(lookup, receiver.name) else ()


LIBRARY = Library(
    result=_result,
    block_self=_block_self,
    yielded=_yielded,
    methods=added_methods.methods,
    forwards=_forwards,
    superclasses={
        "Devise::Mailer": "ActionMailer::Base",
        "ActionDispatch::IntegrationTest": "ActiveSupport::TestCase",
        "ActionDispatch::SystemTestCase": "ActiveSupport::TestCase",
        "ActionController::TestCase": "ActiveSupport::TestCase",
        "ActionMailer::TestCase": "ActiveSupport::TestCase",
        "ActionView::TestCase": "ActiveSupport::TestCase",
        "ActiveJob::TestCase": "ActiveSupport::TestCase",
    },
)
