"""Links queries and a model's attributes to tables and columns, and to the relations that they name."""

from msgspec.msgpack import Decoder

from graphify.frameworks.laravel import SQL_METHODS
from graphify.frameworks.laravel.extract import supplier_key
from graphify.frameworks.laravel.reading import is_on_facade
from graphify.languages.php.evaluate import PhpEvaluator
from graphify.languages.php.magic import BOUND, COMPUTED
from graphify.languages.php.records import LIST, WRITES
from graphify.model.ids import Target
from graphify.model.links import Links, Relation
from graphify.toolkit.orm import tables
from graphify.toolkit.typed.records import NOTHING, Expression
from graphify.toolkit.typed.steps import Step, TypedFile
from graphify.toolkit.typed.types import Found, Type

from . import members, methods
from .models import table_of
from .schema import was_made

_LABELS = Decoder(list[str])


def link(file: TypedFile, links: Links) -> None:
    queries = _Queries(file, links)
    for index, use in enumerate(file.linker.body.expressions):
        if use.line and use.operands and use.operands[0] != NOTHING:
            if use.operation == "call":
                queries.link_call(Step(file, index), use)
            elif use.operation == "member" and use.name.startswith("$"):
                queries.link_property(Step(file, index), use)
    for call in file.invocations(*SQL_METHODS):
        if is_on_facade(call, "DB") and (texts := call.argument(0).texts()):
            # This is slow to import.
            from graphify.toolkit.sql.strings import link_sql

            link_sql(file, call.holder, texts, call.line, links)


class _Queries:
    def __init__(self, file: TypedFile, links: Links) -> None:
        assert isinstance(file.linker.evaluator, PhpEvaluator)
        self._evaluator, self._rules = file.linker.evaluator, file.linker.evaluator.rules
        self._lookup, self._links = file.lookup, links

    def link_call(self, step: Step, call: Expression) -> None:
        receiver = members.receiver_of(self._evaluator, call)
        model = members.model_of(self._rules, receiver)
        found = [match.found for match in self._evaluator.callee(step.index).matches]
        if any(one.member.definition and BOUND not in one.member.flags for one in found):
            return
        if not members.is_eloquents(call.name):
            if model and (receiver != model or step.is_static() or found):
                self._use(step, "scope", f"{model.definition}::{call.name}", found)
            elif receiver.form != "declared":
                self._may_call(step, call)
        elif table := table_of(self._rules, model) if model else members.named_table(receiver):
            self._link_tables(step, call, table, members.named_table(receiver))
        if model:
            self._link_names(step, call, model)

    def _link_tables(self, step: Step, call: Expression, table: str, pivot: str) -> None:
        first = (*call.operands, NOTHING)[1]
        if methods.WRITE_THE_PIVOT.fullmatch(call.name) and pivot:
            self._query(step, "writes", pivot, [])
        if methods.WRITE.fullmatch(call.name):
            keys = [key for one in call.operands[1:] for key in self._keys(one)]
            self._query(step, "writes", table, keys or [members.text_at(self._evaluator, first)])
        takes_many = call.name in ("select", "addSelect", "groupBy")
        given = call.operands[1:] if takes_many else [first] * bool(methods.NAME_COLUMNS.fullmatch(call.name))
        if given or methods.READ.fullmatch(call.name):
            # Only the first item of `['a', '=', 'b']` would be a column.
            listed = self._keys if call.name.lower().endswith("where") else self._texts
            names = [name for one in given for name in [members.text_at(self._evaluator, one), *listed(one)]]
            self._query(step, "reads", table, names)
        if call.name in ("join", "leftJoin", "rightJoin", "crossJoin"):
            joined = tables.table_name(members.text_at(self._evaluator, first).partition(" ")[0])
            if joined:
                self._query(step, "reads", joined, [])

    def _link_names(self, step: Step, call: Expression, model: Type) -> None:
        """Links the relations in `with('pages.tags')`, and the scopes in `scopes('visible')`."""
        takes_many = call.name in ("with", "load", "loadMissing", "withCount", "scopes")
        names = [name for one in call.operands[1 : None if takes_many else 2] for name in self._texts(one)]
        for name in names if call.name == "scopes" else ():
            scope = members.scope_of(self._rules, model, name)
            self._use(step, "scope", f"{model.definition}::{name}", [scope] if scope else [])
        for name in names if methods.NAME_RELATIONS.fullmatch(call.name) else ():
            owner: Type | None = model
            for part in name.partition(":")[0].partition(" ")[0].split("."):
                if owner:
                    found = members.project_method(self._rules, owner, part)
                    self._use(step, "relation", f"{owner.definition}::{part}", [found] if found else [])
                    owner = self._read_related(step, found) if found else None

    def link_property(self, step: Step, use: Expression) -> None:
        model, name = members.receiver_of(self._evaluator, use), use.name[1:]
        found = self._evaluator.value(step.index).found
        if found and found.member.definition and COMPUTED not in found.member.flags:
            return
        if members.model_of(self._rules, model) != model:
            if (
                model.form != "declared"
                or self._rules.has_flag(model, "trait")
                or self._rules.has_subtypes(model)
            ):
                self._may_call(step, use)
            return
        method = members.accessor_of(self._rules, model, name, use)
        if relation := None if method else members.relation_of(self._rules, model, name):
            self._read_related(step, relation)
        table, method = table_of(self._rules, model), method or relation
        is_column = table and was_made(self._lookup, table, name)
        if is_column and not method:
            self._query(step, "writes" if use.count == WRITES else "reads", table, [name])
        elif method or use.count != WRITES:
            doubt = (
                "a query or a subclass may supply it" if is_column or self._rules.has_subtypes(model) else ""
            )
            self._use(
                step, "model attribute", f"{model.definition}->{name}", [method] if method else [], doubt
            )
        if not method and not is_column:
            self._may_call(step, use)

    def _read_related(self, step: Step, relation: Found) -> Type | None:
        related = members.model_of(self._rules, members.result_of(self._rules, relation))
        if related and (table := table_of(self._rules, related)):
            self._query(step, "reads", table, [])
        return related

    def _query(self, step: Step, relation: Relation, table: str, names: list[str]) -> None:
        """Adds the edges to a table, and to those of the names that are its columns, and no aliases."""
        bare = [name.partition(" ")[0].removeprefix(f"{table}.") for name in names]
        columns = [name for name in bare if name and was_made(self._lookup, table, name)]
        for source in step.sources():
            tables.link_query(self._links, source, relation, table, columns, step.line)

    def _use(self, step: Step, kind: str, name: str, found: list[Found], doubt: str = "") -> None:
        targets: list[Target] = [one for one in self._rules.targets_of(found) if not one.shared]
        self._links.use(step.source, kind, name, step.line, targets, "calls", True, doubt_if_removed=doubt)

    def _may_call(self, step: Step, use: Expression) -> None:
        """Keeps a use on a value of unknown type as a possible call of each method that may be behind it."""
        key = supplier_key(use.name)
        listed = [self._lookup.entry(path, key, _LABELS) or [] for path in self._lookup.declarers(key)]
        for label in sorted({label for labels in listed for label in labels}):
            self._links.call(step.source, (), label, use.line, use.column, None)

    def _list(self, index: int) -> Expression | None:
        written = self._evaluator.expressions[index] if index != NOTHING else None
        return written if written and (written.operation, written.name) == ("operator", LIST) else None

    def _keys(self, index: int) -> list[str]:
        return list(written.keywords) if (written := self._list(index)) else []

    def _texts(self, index: int) -> list[str]:
        """Returns a string, or the keys and the strings of an array."""
        items = written.operands if (written := self._list(index)) else (index,)
        return [*self._keys(index), *filter(None, [members.text_at(self._evaluator, one) for one in items])]
