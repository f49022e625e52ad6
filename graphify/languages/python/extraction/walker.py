"""The state of one walk over a Python file, which every handler is given."""

from collections import deque
from collections.abc import Callable, Mapping
from functools import cache

from tree_sitter import Node

from graphify.languages.python.extraction.declarations import Declarations, Function
from graphify.languages.python.extraction.scopes import Flow, Scope, Slots
from graphify.languages.python.records import Access, Body, Use
from graphify.languages.python.terms import Assigned, Attribute, Call, Defined, Imported, Name, Starred, Term
from graphify.model.frameworks import Interests
from graphify.toolkit.outline import FILE, Outline
from graphify.toolkit.walker import Walker

# Returns the term that an expression stands for, and notes the calls and references inside it.
ExpressionHandler = Callable[["PythonWalker", Node], Term]
# Returns False if control never reaches the next statement, as after `return`.
StatementHandler = Callable[["PythonWalker", Node], bool | None]

_REFERRING = frozenset((Attribute, Name, Defined, Assigned, Imported, Starred))


class PythonWalker(Walker[Term]):
    """Holds what the walk has found and where it stands. `visit` takes expressions, and `run` statements."""

    def __init__(
        self,
        source: bytes,
        replaced_stars: set[int],
        expressions: Mapping[int, ExpressionHandler],
        statements: Mapping[int, StatementHandler],
        interests: Interests,
    ) -> None:
        super().__init__(source, expressions, None)
        self._statements = statements
        self.has_type_comments = b"# type:" in source
        # The offsets at which `repair` put a `~` for the star of an unpacked item.
        self.replaced_stars = replaced_stars

        self.body = Body()
        self.slots = Slots(self.body.slots)
        self.outline = Outline(len(source))
        self.docstring_ends: set[int] = set()
        self.declarations = Declarations()
        self.module = self.scope = Scope("module", FILE, None)
        self.classes: dict[str, Scope] = {}
        # The functions whose bodies are still to be walked. A node keeps alive every node below it that
        # was visited, so each body is dropped from here when its turn comes.
        self.pending: deque[tuple[Function, Node | None]] = deque()

        self.interests = interests
        # The methods that are shared only with an owner of some name, as in `register.filter`.
        self.owned_methods = _owned_methods(interests.shared)
        # Whether all literals are kept here: see `literals`.
        self.keeps_literals = True
        # The definitions in which a literal or a call's place was kept.
        self.literal_holders: set[str] = set()
        # The last ordinal of each holder and called name, and the calls that other files may look for.
        self.ordinals: dict[tuple[str, str], int] = {}
        self.shared_calls: dict[str, list[Call]] = {}
        # What `import ... as` has made of the names in `interests`.
        self.renamed: dict[str, str] = {}

        # The definition that the edges found now start from.
        self.holder = FILE
        # True inside `try` or a test of Python's version, where code may well name what is not there.
        self.guarded = False
        # True under `if TYPE_CHECKING:`.
        self.type_only = False
        # True inside an annotation or a lambda, which may name what is bound further down.
        self.postponed = False
        # Whether the flow of this function may hold keys such as `self.name`.
        self.narrows_attributes = False
        # The flows at each `break` and `continue` of the innermost loop.
        self.jumps: list[Flow] = []
        # The last statement that gave a name a type.
        self.last_annotated: Node | None = None

    def run(self, block: Node | None) -> bool:
        """Walks the statements of a block, and tells whether control can reach its end."""
        continues = True
        for statement in block.named_children if block else ():
            continues &= self._statements[statement.kind_id](self, statement) is not False
        return continues

    def look_up(self, name: str) -> Term:
        """Returns what a name holds at this point of the code."""
        scope = self.scope
        if name in scope.flow:
            return scope.flow[name]
        term = scope.look_outside(name, self.slots)
        if self.postponed and type(term) is Name and term.early:
            return Name(name)
        return term

    def bind(self, name: Node, term: Term) -> None:
        """Binds a name without making it a definition, as `:=` and a `case` pattern do."""
        self.scope.bind(self.text(name), self.slots.keep_local(term))

    def use(self, term: Term, node: Node, access: Access = "get", is_optional: bool = False) -> None:
        """Notes a use of a name or an attribute. A local is left out, since its value was noted before."""
        if type(term) in _REFERRING:
            line = node.start_point[0] + 1
            self.body.uses.append(Use(self.holder, term, line, self.guarded, access, is_optional))


@cache
def _owned_methods(shared: frozenset[str]) -> frozenset[str]:
    return frozenset([name.partition(".")[2] for name in shared if "." in name])


def revisit(
    walker: PythonWalker, node: Node | None, visit: Callable[[PythonWalker, Node | None], Term]
) -> Term:
    """Returns the term of a node that is also visited elsewhere, without noting its calls and uses twice."""
    body = walker.body
    sites, uses, operations = len(body.sites), len(body.uses), len(body.operations)
    term = visit(walker, node)
    del body.sites[sites:], body.operations[operations:]
    # The other visit takes a string for a value, so only this one sees the type that is written in it.
    if node is None or node.type != "string":
        del body.uses[uses:]
    return term
