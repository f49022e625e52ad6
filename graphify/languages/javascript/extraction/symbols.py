"""Declares names and members as symbols, and resolves the references to them."""

from graphify.languages.javascript.extraction.state import NameKind, Scope
from graphify.languages.javascript.extraction.walker import ScriptWalker
from graphify.languages.javascript.terms import GLOBAL_TYPE, GLOBAL_VALUE, IMPORT, Member, Ref, Symbol, Term

# The last character of the key of an imported name.
_IMPORTED = "@"


def open_scope(walker: ScriptWalker, is_function: bool = False) -> Scope:
    """Opens a scope, and returns the one to go back to."""
    outer = walker.scope
    walker.scope = Scope(outer, is_function)
    walker.scopes.append(walker.scope)
    return outer


def free_scopes(walker: ScriptWalker) -> None:
    """Breaks each scope's references to itself, so that it is freed without the garbage collector."""
    for scope in walker.scopes:
        del scope.block, scope.function


def declare(
    walker: ScriptWalker, name: str, value: bool = True, type: bool = False, hoisted: bool = False
) -> str:
    """Declares a name in this scope, and returns its key. Declarations of one name share a symbol."""
    scope = walker.scope.function if hoisted else walker.scope.block
    known = scope.values.get(name), scope.types.get(name)
    for key in known:
        if key and not key.endswith(_IMPORTED):
            break
    else:
        key = name if scope is walker.module and name else walker.new_key(name)
        walker.symbols[key] = Symbol()
    if value:
        scope.values[name] = key
    if type:
        scope.types[name] = key
    return key


def declare_import(walker: ScriptWalker, name: str, value: Term) -> None:
    """Declares an imported name. It may be only a type or only a value, so the file can declare the other."""
    scope = walker.scope.block
    key = (name if scope is walker.module else walker.new_key(name)) + _IMPORTED
    walker.symbols[key] = Symbol(value, IMPORT)
    scope.values.setdefault(name, key)
    scope.types.setdefault(name, key)


def declare_member(walker: ScriptWalker, owner: str, suffix: str) -> Symbol:
    """Returns the symbol with the key `owner + suffix`, making it if it is new."""
    key = owner + suffix
    symbol = walker.symbols.get(key)
    if symbol is None:
        symbol = walker.symbols[key] = Symbol()
        walker.members.setdefault(owner, []).append(key)
    return symbol


def make_global(walker: ScriptWalker, scope: Scope) -> None:
    """Lets other files see the definitions of a scope without importing them."""
    for prefix, names in ((GLOBAL_VALUE, scope.values), (GLOBAL_TYPE, scope.types)):
        walker.file.globals |= {prefix + name: key for name, key in names.items() if walker.symbols[key].node}


def reference(walker: ScriptWalker, name: str, kind: NameKind = "value") -> Ref:
    """Returns a reference to a name. It gets its key after the walk, when hoisted names are known."""
    ref = Ref(name)
    walker.unresolved.append((ref, walker.scope, kind))
    return ref


def resolve_references(walker: ScriptWalker) -> None:
    """Replaces the name in each reference with the key of its symbol, or else with that of a global."""
    for ref, scope, kind in walker.unresolved:
        name = ref.key
        if kind == "value":
            ref.key = scope.find(name) or GLOBAL_VALUE + name
            continue
        if kind == "either":
            key = scope.find(name) or scope.find(name, is_type=True)
        else:
            key = scope.find(name, is_type=True)
            if key is None and not walker.is_typed:
                # In JSDoc, a constructor function stands for its instances.
                key = scope.find(name)
        ref.key = key or GLOBAL_TYPE + name


def member_of(owner: Term, name: str) -> Term:
    return None if owner is None else Member(owner, name)
