"""Laravel's own pass. It reads migrations, and marks the files that declare routes or a model's magic."""

import re
from bisect import bisect_left

from msgspec import msgpack
from msgspec.structs import replace

from graphify.model.facts import Facts
from graphify.toolkit.passes import ParsedFile

from . import RELATIONS
from .eloquent.migrations import steps_in

# Keys in `Facts.declares`. `MIGRATION` is also that of the entry with its steps.
ROUTES = "laravel:routes"
MIGRATION = "laravel:migration"
# Every PHP file is searched for these words. One by one, that is several times faster than with a pattern.
_DECLARES_ROUTES = (b"Route::", b"$router->", b"$this->router->", b"withRouting(", b"loadRoutesFrom(")
_MAY_SUPPLY = (b"function scope", b"Attribute", b"asOne", b"asMany", b"elongsTo", b"morph", b"Morph")
_IS_MIGRATION = re.compile(rb"extends\s+[\w\\]*Migration\b")
_MAKES_RELATION = re.compile(rf"\$this\s*->\s*(?:{'|'.join(RELATIONS)})\(".encode())
_SCOPE_OR_ACCESSOR = re.compile(r"scope([A-Z]\w*)|[gs]et([A-Z]\w*)Attribute")
_GIVES_A_PROPERTY = re.compile(rf"(?:.*\\)?(?:Attribute|{'|'.join(RELATIONS)})", re.IGNORECASE)


def supplier_key(member: str) -> str:
    """Returns the key of the files, and of their entries, that list the methods behind `name` or `$name`."""
    return "laravel:supplies:" + member.replace("_", "").lower()


def extract(file: ParsedFile) -> Facts:
    suppliers = _suppliers(file) if any(word in file.source for word in _MAY_SUPPLY) else {}
    facts = Facts(
        interface={key: msgpack.encode(labels) for key, labels in suppliers.items()},
        declares=(*suppliers, *[ROUTES] * any(word in file.source for word in _DECLARES_ROUTES)),
    )
    if b"Illuminate" in file.source and _IS_MIGRATION.search(file.source):
        holder, steps = steps_in(file)
        facts.body = msgpack.encode((holder, steps))
        facts.interface[MIGRATION] = msgpack.encode([replace(step, line=0) for step in steps])
        facts.declares += (MIGRATION,)
    return facts


def _suppliers(file: ParsedFile) -> dict[str, list[str]]:
    """Lists the methods that look like scopes, accessors or relations, by `supplier_key`."""
    lines, at = [1], 0
    for made in _MAKES_RELATION.finditer(file.source):
        lines.append(lines[-1] + file.source.count(b"\n", at, made.start()))
        at = made.start()
    found: dict[str, list[str]] = {}
    for method in [one for one in file.definitions if one.kind == "method"]:
        has_relation = bisect_left(lines, method.line, 1) < bisect_left(lines, method.end_line + 1, 1)
        if named := _SCOPE_OR_ACCESSOR.fullmatch(method.label):
            found.setdefault(supplier_key(named[1] or f"${named[2]}"), []).append(method.label)
        elif has_relation or any(_GIVES_A_PROPERTY.fullmatch(one.returns) for one in method.signatures):
            found.setdefault(supplier_key(f"${method.label}"), []).append(method.label)
    return found
