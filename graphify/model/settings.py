"""The user's settings, as the rest of the program sees them."""

from typing import Literal, NamedTuple

# Further file name suffixes, each with the name of the format that reads it.
Extensions = tuple[tuple[str, str], ...]

# How many operators a flat chain such as `a + b + c` may have. They do not count towards `max_depth`.
MAX_CHAIN = 20_000
# A compilation database repeats every option for every source, so it may be this many times as large.
# So may a notebook, which is mostly outputs.
_LARGER = {"compile_commands.json": 50, ".ipynb": 50}


class Limits(NamedTuple):
    """The settings that extraction depends on. The limits count bytes or depth, so every machine agrees."""

    max_file_bytes: int = 4_000_000
    # A script whose lines are this long on average is a minified bundle.
    max_average_line_bytes: int = 500
    max_depth: int = 1000
    # The dialect as sqlglot names it. With none, the common ones are tried in turn.
    sql_dialect: str = ""

    def bytes_allowed(self, path: str) -> int:
        name = path.rpartition("/")[2]
        return self.max_file_bytes * (_LARGER.get(name) or _LARGER.get(name[name.rfind(".") :].lower(), 1))


# The kinds of finding of `check` that can be silenced: all but those of an invalid graph.
SilencedKind = Literal[
    "undefined_name", "missing_import", "placeholder", "broken_link", "import_cycle", "unused_callable",
    "partial_file", "skipped_file", "unresolved_alias", "rule_breach",
]  # fmt: skip


class Silence(NamedTuple):
    """The findings of `check` to leave out. In `file` and `name`, `*` stands for any text."""

    kind: str
    file: str = "*"
    name: str = "*"


# What a rule may leave out: chains of several edges, all but imports, and so on.
Allowed = Literal["indirect", "uses", "requests", "type_imports", "tests"]
# How the ids start that a rule may forbid beside paths.
NAMES_NO_FILE = ("ext:", "table:")


class Rule(NamedTuple):
    """One architecture rule. Only the fields of its own kind are filled, each with globs."""

    name: str
    reason: str = ""
    # From the top down. Each layer is some parts that are independent of each other.
    layers: tuple[tuple[tuple[str, ...], ...], ...] = ()
    sources: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()
    independent: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    # From each package's folder.
    entries: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()


class Settings(NamedTuple):
    """Every setting, with its default."""

    limits: Limits = Limits()
    submodules: bool = False
    # Folders that Python imports start from, tried before those that are found by looking.
    python_roots: tuple[str, ...] = ()
    # Folders that C and C++ includes are looked for in, after those of a compilation database.
    include_dirs: tuple[str, ...] = ()
    extensions: Extensions = ()
    export: bool = True
    cache_megabytes: int = 512
    hook_timeout_seconds: int = 600
    project_id: str | None = None
    silence: tuple[Silence, ...] = ()
    rules: tuple[Rule, ...] = ()
    # The names of entry points, sorted.
    plugins: tuple[str, ...] = ()

    def scope(self) -> dict[str, object]:
        """Returns the settings that the graph depends on."""
        return {
            **self.limits._asdict(),
            "extensions": dict(self.extensions),
            "include_dirs": list(self.include_dirs),
            "python_roots": list(self.python_roots),
            "submodules": self.submodules,
            **({"plugins": list(self.plugins)} if self.plugins else {}),
        }
