"""What Python's evaluator knows of the parts of a call.

Unlike `Expression.types`, these do not search further when it knows nothing. Most calls of `get` or `update`
are no queries, and must cost little.
"""

from collections.abc import Collection

from graphify.languages.python.reading.code import PythonFile
from graphify.languages.python.reading.expressions import PythonExpression, PythonInvocation, classes_of
from graphify.languages.python.resolution.values import Super, Values
from graphify.languages.python.terms import Attribute, Call
from graphify.model.code import Expression, Invocation, SourceFile, Symbol


def values(expression: Expression) -> Values:
    """Returns the values of an expression. That of `super()` is `self`."""
    return _without_super(_evaluated(expression))


def _without_super(found: Values) -> Values:
    return found and tuple([one.receiver if type(one) is Super else one for one in found])


def attributes(file: SourceFile) -> list[tuple[Symbol, Collection[str]]]:
    """Returns the classes of the instances whose attributes a file uses, each with the names of those."""
    looked_up = file.frame.attributes if isinstance(file, PythonFile) else {}
    return [(of, names) for owners, names in looked_up.items() for of in classes_of(_without_super(owners))]


def uses_attribute(file: SourceFile, name: str) -> bool:
    """Tells whether a file uses an attribute of that name, of anything that is known."""
    return isinstance(file, PythonFile) and any(name in names for names in file.frame.attributes.values())


def classes(expression: Expression) -> list[Symbol]:
    return classes_of(values(expression))


def is_super(expression: Expression) -> bool:
    return Super in map(type, _evaluated(expression))


def _evaluated(expression: Expression) -> Values:
    if isinstance(expression, PythonExpression):
        return expression.written.frame.values(expression.written.term)
    return ()


def callees(call: Invocation) -> Values:
    if isinstance(call, PythonInvocation) and type(term := call.written.term) is Call:
        return call.written.frame.values(term.callee)
    return ()


def is_attribute(expression: Expression) -> bool:
    return isinstance(expression, PythonExpression) and type(expression.written.opened()) is Attribute


def selection(expression: Expression) -> tuple[list[Symbol], str]:
    """Returns the classes of `a`, and `"b"`, for what is written as `a.b`."""
    if isinstance(expression, PythonExpression) and type(term := expression.written.opened()) is Attribute:
        return classes_of(expression.written.frame.values(term.owner)), term.name
    return [], ""


def identity(call: Invocation) -> int:
    """Returns a number that tells a call from all others during one link, also where it has no key."""
    return id(call.written.term if isinstance(call, PythonInvocation) else call)
