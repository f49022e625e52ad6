"""Links the names in a template's expressions, with the types that the script's checker gives them."""

from collections.abc import Mapping
from typing import NamedTuple

from graphify.frameworks.angular import expressions as syntax
from graphify.frameworks.angular.expressions import Expression
from graphify.frameworks.angular.metadata import CORE
from graphify.frameworks.angular.scopes import Scope
from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import members, packages, targets, types
from graphify.languages.javascript.checking.checker import Checker
from graphify.languages.javascript.checking.combining import options_of
from graphify.languages.javascript.checking.prelude import PRELUDE
from graphify.languages.javascript.terms import Member, Named, Ref, Term
from graphify.model.code import Symbol
from graphify.model.ids import Target
from graphify.model.links import Arguments, Links
from graphify.model.lookup import Lookup
from graphify.toolkit.markup import Lines

# The term of each template variable that is in scope.
Variables = Mapping[str, Term]

_ON_EVERY_OBJECT = ("toString", "valueOf", "constructor", "hasOwnProperty")
# The pipes of `CommonModule`.
_BUILT_IN_PIPES = (
    *("async", "currency", "date", "i18nPlural", "i18nSelect", "json", "keyvalue"),
    *("lowercase", "number", "percent", "slice", "titlecase", "uppercase"),
)


class Place(NamedTuple):
    """Where a template stands: the node that its edges start at, and the place of its first character."""

    source: str
    line: int = 1
    column: int = 0
    # False for a text that is put together, all of which then counts as its first line.
    is_written: bool = True


class Evaluator:
    """Links the expressions of one template. Call `close` afterwards."""

    def __init__(self, lookup: Lookup, component: Symbol, text: str, place: Place, links: Links) -> None:
        self.lookup, self.source, self.links = lookup, place.source, links
        self.scope = Scope(lookup, component)
        self._text, self._lines, self._place = text, Lines(text), place
        self._symbols: dict[str, terms.Symbol] = {}
        # The template has no path of its own here, so that even its own script is read by look-ups.
        self._checker = Checker(lookup, "", self._symbols)
        self._this = self.instance(component)

    def close(self) -> None:
        self._checker.close()

    def line(self, at: int) -> int:
        return self._place.line + self._lines.point(at)[0] * self._place.is_written

    def instance(self, of: Symbol) -> Term:
        """Returns the term for an instance of a class of the project."""
        return self._known(Named(Ref(terms.CLASS + of.name)), of.path) if of.path else None

    def built_in(self, name: str, *arguments: Term) -> Term:
        """Returns the term for a call of one of the functions that `types.py` declares for templates."""
        function = self._known(Ref(packages.key_of(CORE, f"@{name}")), PRELUDE)
        return self.stored(terms.Call(function, arguments))

    def stored(self, term: Term) -> Ref:
        """Puts a term into a symbol, and works out its type at once, so that long chains stay shallow."""
        ref = Ref(f"{terms.LOCAL}{len(self._symbols)}")
        self._symbols[ref.key] = terms.Symbol(term, terms.VARYING)
        self._type(ref)
        return ref

    def declarations(self, member: Term) -> list[Target]:
        """Returns the nodes that declare a member: several if it is the member of a union."""
        checker = self._checker
        checker.budget.refill()
        found = [targets.target_of(checker.follow(place)) for place in checker.places(member, checker.home)]
        return list(dict.fromkeys([target for target in found if target and not target.shared]))

    def link(self, expression: Expression | None, variables: Variables) -> Term:
        """Adds the edges of an expression, and returns its term."""
        match expression:
            case syntax.Name(name) if name in variables:
                return variables[name]
            case syntax.Name("this"):
                return self._this
            case syntax.Name() | syntax.Read():
                return self._member(expression, variables, None)
            case syntax.Call():
                return self._call(expression, variables)
            case syntax.Piped():
                return self._pipe(expression, self._all(expression.arguments, variables))
            case syntax.Keyed(owner, key):
                return terms.Index(self.link(owner, variables), self.link(key, variables))
            case syntax.Operation(operands, results):
                self._all(operands, variables)
                return terms.either(list(self._all(results, variables))) if results else terms.PRIMITIVE
            case syntax.ArrayLiteral(items, spread):
                inner = [terms.Derived("element", one) for one in self._all(spread, variables)]
                return terms.builtin("Array", terms.either([*self._all(items, variables), *inner]))
            case syntax.ObjectLiteral():
                return self._object(expression, variables)
            case syntax.Arrow(parameters, body):
                self.link(body, {**variables, **dict.fromkeys(parameters)})
            case syntax.String():
                return terms.PRIMITIVE
        return None

    def _all(self, expressions: list[Expression], variables: Variables) -> tuple[Term, ...]:
        return tuple([self.link(one, variables) for one in expressions])

    def _type(self, term: Term) -> types.Type:
        self._checker.budget.refill()
        return self._checker.cached(term, self._checker.home)

    def _known(self, term: Term, path: str) -> Term:
        """Returns a term of the template for what another term means in a file."""
        checker, ref = self._checker, self.stored(None)
        checker.home.values[ref.key] = checker.home.values[ref] = checker.evaluate(term, checker.frame(path))
        return ref

    def _object(self, literal: syntax.ObjectLiteral, variables: Variables) -> Term:
        key, spread = self.stored(None).key, list[Term]()
        for name, value in literal.entries:
            term = self.link(value, variables)
            if name:
                self._symbols[f"{key}.{name}"] = terms.Symbol(term, terms.VARYING)
            else:
                spread.append(term)
        return terms.Shape(key, tuple(spread))

    def _call(self, call: syntax.Call, variables: Variables) -> Term:
        callee, arguments = call.callee, self._all(call.arguments, variables)
        is_bare = isinstance(callee, syntax.Name)
        if is_bare and callee[0] == "$any":
            return None
        if isinstance(callee, syntax.Name | syntax.Read) and not (is_bare and callee[0] in variables):
            shape = Arguments(0 if call.spreads else len(arguments), spreads=call.spreads, handed_on=True)
            called = self._member(callee, variables, shape)
        else:
            called = self.link(callee, variables)
        return self.stored(terms.Call(called, () if call.spreads else arguments, spreads=call.spreads))

    def _member(self, read: syntax.Name | syntax.Read, variables: Variables, call: Arguments | None) -> Term:
        """Links a member of the component or of a value. `call` is given if the member is called."""
        if isinstance(read, syntax.Name):
            owner, name = self._this, read.text
        else:
            owner, name = self.link(read.owner, variables), read.name
        member, whole, line = Member(owner, name), self._type(owner), self.line(read.at)
        found, inferred = self.declarations(member), owner is not self._this
        if call:
            self._note_call(member, read.at, call, inferred)
        if found:
            relation = "calls" if call else "references"
            self.links.use(self.source, "member", _written(read), line, found, relation, inferred)
        elif name not in _ON_EVERY_OBJECT and self._lacks(whole, name):
            doubt = "" if self._is_closed(whole, set()) else "its type has parts that cannot be seen"
            self.links.use(self.source, "member", _written(read), line, [], doubt=doubt)
        return member

    def _note_call(self, callee: Member, at: int, arguments: Arguments, inferred: bool) -> None:
        self._checker.budget.refill()
        found = [one.target for one in targets.callees(self._checker, callee)]
        row, column = self._lines.point(at)
        if not self._text.isascii():
            column = len(self._text[at - column : at].encode())
        column += 0 if row else self._place.column
        self.links.call(self.source, found, callee.name, self.line(at), column, arguments, inferred)

    def _lacks(self, whole: types.Type, name: str) -> bool:
        """Tells whether a type is the project's, and has no such member."""
        is_own = all(
            isinstance(one, types.Object | types.Statics | types.Class) and one.frame.path != PRELUDE
            for one in options_of(whole)
        )
        return is_own and not members.members(self._checker, whole, name)

    def _is_closed(self, whole: types.Type, seen: set[tuple[str, str]]) -> bool:
        """Tells whether all the members of a type are known."""
        if isinstance(whole, types.Union):
            return all(self._is_closed(one, seen) for one in whole.options)
        if not isinstance(whole, types.Object):
            return isinstance(whole, types.Statics) or (
                isinstance(whole, types.Class) and not whole.term.base
            )
        if (declaration := (whole.frame.path, whole.shape.key)) in seen:
            return True
        seen.add(declaration)
        is_listed = whole.shape.index is None and whole.frame.path != PRELUDE
        return is_listed and all(self._is_closed(one, seen) for one in members.bases(self._checker, whole))

    def _pipe(self, piped: syntax.Piped, arguments: tuple[Term, ...]) -> Term:
        name, line = piped.name, self.line(piped.at)
        pipe = self.scope.pipe(name)
        if pipe is None:
            if name in _BUILT_IN_PIPES:
                return self.built_in(name, *arguments)
            self.links.use(self.source, "pipe", name, line, [], doubt=self.scope.doubt(name))
            return None
        self.links.use(self.source, "pipe", name, line, pipe.targets, "calls")
        transform = Member(self.instance(pipe), "transform")
        self._note_call(transform, piped.at, Arguments(len(arguments), handed_on=True), False)
        return self.stored(terms.Call(transform, arguments))


def _written(expression: Expression) -> str:
    """Returns a short spelling of a chain of members, such as `order().lines[].price`."""
    match expression:
        case syntax.Name(name):
            return name
        case syntax.Read(owner, name):
            return f"{_written(owner)}.{name}".removeprefix("this.")
        case syntax.Call(callee):
            return f"{_written(callee)}()"
        case syntax.Keyed(owner):
            return f"{_written(owner)}[]"
        case syntax.Piped(name, _, [value, *_]):
            return f"({_written(value)} | {name})"
    return "(...)"
