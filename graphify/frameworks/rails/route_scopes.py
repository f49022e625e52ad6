"""What the blocks around a route say about its path, its controller and its name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import Literal, NamedTuple

from graphify.model import urls

Level = Literal["", "resources", "resource", "nested", "member", "collection", "new", "root"]
# The `words` of each option.
Options = Mapping[str, tuple[str, ...]]

CANONICAL_ACTIONS = ("index", "create", "new", "show", "update", "destroy")
_MAX_PATTERNS = 16
_MAX_GROUPS = 12
_INNERMOST_GROUP = re.compile(r"\(([^()]*)\)")


def first(options: Options, key: str, default: str = "") -> str:
    """Returns one option. `nil` and `false` are empty."""
    found = next(iter(options.get(key, ())), default)
    return "" if found == "false" else found


def joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))


class Resource(NamedTuple):
    path: str
    # What it is called in the names of routes.
    member_name: str
    collection_name: str
    # What follows its path for one member. It is empty for a singular resource.
    parameter: str


@dataclass(frozen=True)
class Scope:
    path: str = ""
    module: str = ""
    # What the names of routes start with.
    name: str = ""
    shallow_path: str = ""
    shallow_name: str = ""
    is_shallow: bool = False
    # How many of the resources around it are shallow.
    shallow_depth: int = 0
    level: Level = ""
    resource: Resource | None = None
    # The options that its routes have unless they say otherwise.
    defaults: Options = field(default_factory=dict)
    path_names: Mapping[str, str] = field(default_factory=dict)
    # `Route.caveat`.
    caveat: str = ""

    def within(self, options: Options) -> "Scope":
        """Returns the scope in the block of `scope` with these options."""
        path, name = first(options, "path"), first(options, "as")
        is_nested = self.level == "nested"
        kept = {
            key: options[key] for key in ("controller", "action", "to", "via", "format") if key in options
        }
        if "only" in options or "except" in options:
            kept |= {"only": options.get("only", ("all",)), "except": options.get("except", ())}
        return replace(
            self,
            path=joined("/", self.path, path),
            module=joined("/", self.module, first(options, "module")),
            name=joined("_", self.name, name),
            shallow_path=joined(
                "/", self.shallow_path, first(options, "shallow_path", path * (not is_nested))
            ),
            shallow_name=joined(
                "_", self.shallow_name, first(options, "shallow_prefix", name * (not is_nested))
            ),
            is_shallow=bool(first(options, "shallow")) if "shallow" in options else self.is_shallow,
            defaults={**self.defaults, **kept},
        )

    def at(self, level: Level) -> "Scope":
        """Returns the scope in `member do`, `collection do` and the like."""
        resource, scope = self.resource, self
        if resource is None:
            return self
        is_lifted = level == "member" or (level == "nested" and self.shallow_depth > 0)
        if is_lifted and self.is_shallow and resource.parameter:
            scope = replace(self, path=self.shallow_path, name=self.shallow_name)
        ends = {"member": resource.parameter, "nested": resource.parameter and ":parent_id"}
        end = self.path_names.get("new", "new") if level == "new" else ends.get(level, "")
        name = joined("_", scope.name, resource.member_name * (level == "nested"))
        return replace(scope, level=level, path=joined("/", scope.path, resource.path, end), name=name)

    def is_canonical(self, action: str) -> bool:
        """Tells whether an action adds nothing to the path and the name, as `show` does for a member."""
        return self.level in ("member", "collection", "new") and action in CANONICAL_ACTIONS

    def route_name(self, word: str) -> str:
        """Returns the whole name of a route, given its `as` or its action."""
        one, many = (self.resource.member_name, self.resource.collection_name) if self.resource else ("", "")
        word = re.sub("[-/]+", "_", word.strip("/"))
        orders = {
            "nested": (self.name, word),
            "collection": (word, self.name, many),
            "new": (word, "new", self.name, one),
            "member": (word, self.name, one),
            "root": (self.name, many, word),
        }
        return joined("_", *orders.get(self.level, (self.name, one, word)))


def patterns_of(path: str) -> list[str]:
    """Returns a path's patterns, with and without each part in brackets. An optional format is left out."""
    found = [path.replace("(.:format)", "")]
    for _ in range(_MAX_GROUPS):
        split = [_INNERMOST_GROUP.split(one, 1) for one in found]
        choices = ([[parts[0]], [parts[1], ""], [parts[2]]] if parts[1:] else [parts] for parts in split)
        texts = dict.fromkeys("".join(one) for choice in choices for one in product(*choice))
        found = list(islice(texts, _MAX_PATTERNS))
    marked = [re.sub(r"\*\w+", urls.REST, re.sub(r":\w+", urls.PARAMETER, one)) for one in found]
    return list(dict.fromkeys("/" + joined("/", *one.split("/")) for one in marked))
