"""The declarations of a standard library, from a table that ships with the language's folder.

The declarations let a type pass through library code, as in `list.get(0).run()`, and tell overloads apart.
A type takes one line, of four fields between tabs: its name, its flags, its bases and its members. The last
three are lists between spaces, and a type that does not list all its members has the flag `open`:

    std.List<E>    interface open    Sequence<E>    get(int)E +of<T>(T...)List<T> size=int

`+` marks what is static. A name that is neither a type variable nor listed, in full or by a last part that
is unique, is built in, unless it has a dot. Lines that start with `#` are comments.
"""

import os
import re
from functools import cache

from .records import ARRAY, Formal, Member, Scope, TypeDeclaration, TypeRef, builtin_ref

_TOKEN = r"\.\.\.|\[\]|[\w$]+(?:\.[\w$]+)*|->|."
_MEMBER = r"(\+?)(<init>|\(\)|[\w$]+)(?:<([^>]*)>)?(?:\((.*)\)|=)(.*)"


class Library:
    """The types of one table. A line is parsed only when it is asked about."""

    def __init__(self, table: str = "") -> None:
        self._rows: dict[str, str] = {}
        self._short: dict[str, str] = {}
        for row in table.splitlines():
            if row and row[0] != "#":
                name = row[: row.index("\t")].partition("<")[0]
                self._rows[name] = row
                self._short[name.rpartition(".")[2]] = name
        self._namespaces = {name.rpartition(".")[0] for name in self._rows}
        self._types: dict[str, TypeDeclaration] = {}
        self._members: dict[tuple[str, str], tuple[Member, ...]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._rows

    def full_name(self, last: str) -> str:
        """Returns the name of a listed type, given its last part. It is empty if there is none."""
        return self._short.get(last, "")

    def has_namespace(self, namespace: str) -> bool:
        return namespace in self._namespaces

    def type(self, name: str) -> TypeDeclaration | None:
        if name in self._rows and name not in self._types:
            head, flags, bases, _ = self._rows[name].split("\t")
            names = head.partition("<")[2][:-1].split(",")
            parents = tuple(self._formals(base, names)[0].type for base in bases.split())
            variables = _variables(names)
            self._types[name] = TypeDeclaration(name, name, Scope(), variables, parents, (*flags.split(),))
        return self._types.get(name)

    def members(self, owner: str, name: str) -> tuple[Member, ...]:
        declaration = self.type(owner)
        if declaration and (owner, name) not in self._members:
            listed = self._rows[owner].rpartition("\t")[2].split()
            outer = [variable.parts[0] for variable in declaration.variables]
            members = [self._member(text, outer) for text in listed if text.lstrip("+").startswith(name)]
            self._members[owner, name] = tuple(member for member in members if member.name == name)
        return self._members.get((owner, name), ())

    def _member(self, text: str, outer: list[str]) -> Member:
        match = re.fullmatch(_MEMBER, text)
        if match is None:
            raise ValueError(f"not a member: {text}")
        static, name, variables, parameters, result = match.groups()
        own = variables.split(",") if variables else []
        formals = None if parameters is None else self._formals(parameters, outer + own)
        type = self._formals(result or "?", outer + own)[0].type
        return Member(name, "", Scope(), type, formals, _variables(own), ("static",) if static else ())

    def _formals(self, text: str, variables: list[str]) -> tuple[Formal, ...]:
        """Parses types between commas. `variables` names the type variables in scope."""
        tokens = re.findall(_TOKEN, text)[::-1]
        variadic = tokens[:1] == ["..."]
        types = self._list(tokens, variables)
        return tuple(Formal(type, variadic=variadic and at == len(types)) for at, type in enumerate(types, 1))

    def _list(self, tokens: list[str], variables: list[str]) -> tuple[TypeRef, ...]:
        """Takes types off the end of `tokens`, up to and with the token that closes the list."""
        types = []
        while tokens:
            name, arguments = tokens.pop(), tuple[TypeRef, ...]()
            if tokens and tokens[-1] == "<":
                tokens.pop()
                arguments = self._list(tokens, variables)
            type = self._named(name, arguments, variables)
            while tokens and tokens[-1] == ARRAY:
                type = builtin_ref(tokens.pop(), type)
            types.append(type)
            if tokens and tokens.pop() != ",":
                break
        return tuple(types)

    def _named(self, name: str, arguments: tuple[TypeRef, ...], variables: list[str]) -> TypeRef:
        if name == "?":
            return TypeRef("unknown")
        if name in variables:
            return TypeRef("variable", (name,))
        if "." in name or name in self._short:
            return TypeRef("outside", (self._short.get(name, name),), arguments)
        return builtin_ref(name, *arguments)


@cache
def shipped(module_file: str, name: str) -> Library:
    """Returns the library in the file `name` beside a module."""
    with open(os.path.join(os.path.dirname(module_file), name), encoding="utf-8") as table:
        return Library(table.read())


def _variables(names: list[str]) -> tuple[TypeRef, ...]:
    return tuple(TypeRef("variable", (name,)) for name in names if name)
