"""Lists the files that this language reads. It is imported at every start, so it imports nothing heavy."""

from graphify.languages.python.reach import REACH
from graphify.languages.python.suites import SUITE
from graphify.model.formats import Conventions, Format

_CONVENTIONS = Conventions(
    folder_modules=("__init__",),
    package_module="__init__",
    loaded_from_below=("__init__.py",),
    stub_suffixes=(".pyi",),
    external_prefix="ext:python:",
    constructors=("__init__", "__new__"),
    implicit_members=r"__\w+__",
    entry_points=("__dir__", "__getattr__"),
    inert_decorators=(
        r"(\w+\.)*(abstract\w+|(async)?contextmanager|cache|cached_property|classmethod|dataclass|deleter|final"
        r"|getter|lru_cache|overload|override|property|runtime_checkable|setter|staticmethod|total_ordering|wraps)"
    ),
    inert_bases=r"ext:python:(abc\.ABC|typing(_extensions)?\.(Generic|NamedTuple|Protocol|TypedDict))",
    # The linker gives every unbound name a placeholder, so any other is a local or a built-in.
    ambient_names=".*",
    fixed_arity=("python",),
    expects_error=r"[Rr]aises\w*\(\s*TypeError",
    probes_for_member=r"""hasattr\([^,]+,\s*["']NAME["']|getattr\([^,]+,\s*["']NAME["']\s*,\s*[^\s)]""",
    usage="graphify.languages.python.usage",
    members="graphify.languages.python.member_rules",
    tests=SUITE,
    reach=REACH,
)

FORMATS: tuple[Format, ...] = (
    Format(
        "python",
        "python",
        extractor="graphify.languages.python.extraction.extract:extract",
        linker="graphify.languages.python.resolution.link:link",
        suffixes=(".py", ".pyi", ".pyw"),
        encoding="graphify.languages.python.encoding:declared_encoding",
        parsers=("tree_sitter", "tree_sitter_python"),
        code="graphify.languages.python.reading.code:PythonCode",
        conventions=_CONVENTIONS,
    ),
    Format(
        "notebook",
        "python",
        extractor="graphify.languages.python.notebooks.extract:extract",
        linker="graphify.languages.python.resolution.link:link",
        suffixes=(".ipynb",),
        parsers=("tree_sitter", "tree_sitter_python"),
        code="graphify.languages.python.reading.code:PythonCode",
        conventions=_CONVENTIONS,
        cells="graphify.languages.python.notebooks.script",
        is_program=True,
    ),
)
