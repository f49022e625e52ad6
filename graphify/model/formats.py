"""How a language tells the engine which files it reads."""

from typing import Literal, NamedTuple

from graphify.model.reach import Reach
from graphify.model.suites import SuiteConventions

# The language of a file that has a format's suffix, and was not seen to have its content.
UNKNOWN_LANGUAGE = "unknown"


class Conventions(NamedTuple):
    """What queries and gates need to know of a language beyond its edges.

    The graph does not depend on it. Files are given as globs: on the name, or on the end of the path if
    the glob has a slash. Symbols are given as a regular expression for the whole label.
    """

    # The stems of files that go by the name of their folder, such as `__init__`.
    folder_modules: tuple[str, ...] = ()
    # The stem of a package's own file, if a name that it lacks may be a module beside it.
    package_module: str | None = None
    # Files that are loaded, with no import, along with every file of the language in or below their folder.
    loaded_from_below: tuple[str, ...] = ()
    # The same, for the files in their own folder only, as in a Go package.
    loaded_from_beside: tuple[str, ...] = ()
    # Whether a module has to declare those inside it, so that their use of it makes no import cycle.
    declares_inner_modules: bool = False
    # `(interface: dict[str, bytes], type_name: str) -> str`, where ids leave out a type's namespace.
    namespace_of: str = ""
    # The suffixes of files that declare the module of the same stem, and take the edges meant for it.
    stub_suffixes: tuple[str, ...] = ()
    # How the ids of externals start, if a module may join the search path at run time and so be one.
    external_prefix: str = ""
    # The labels of methods that run when their own class is called, and never for a call to a base.
    constructors: tuple[str, ...] = ()
    # Members that the language calls unseen, so that whatever uses the class may run them.
    implicit_members: str = ""
    # Functions that the runtime calls by itself.
    entry_points: tuple[str, ...] = ()
    # The decorators, as written, and the ids of the outside bases that call nothing by themselves.
    inert_decorators: str = ""
    inert_bases: str = ""
    # The module whose `USAGE` holds the language's rules for unused code.
    usage: str = ""
    # Bare names that are sound although they end at no node, such as the globals of a host.
    ambient_names: str = ""
    # Of the languages that share these conventions: those in which a call with the wrong arguments still
    # resolves and then fails, and those whose calls may pass anything.
    fixed_arity: tuple[str, ...] = ()
    unchecked_calls: tuple[str, ...] = ()
    # What marks a line, or the one below it, as meant to be wrong.
    expects_error: str = ""
    # Code that asks whether a member is there, with `NAME` for its name.
    probes_for_member: str = ""
    # A line with which a class makes methods, or answers calls, at run time.
    makes_methods: str = ""
    # Whether any value may be awaited, and an async function awaits what it returns.
    lenient_await: bool = False
    # Whether a type has an interface by its methods alone, and so declares nothing that it could lack.
    structural_interfaces: bool = False
    # What shows, in the signature of a class, that it has members which are not written, as by delegation.
    supplies_members: str = ""
    tests: SuiteConventions = SuiteConventions()
    reach: Reach = Reach()
    # Whether a call with too many arguments still runs, although one with too few fails.
    drops_extra_arguments: bool = False
    # The language's name for people, if it is only outlined: none of its references has an edge.
    outlined_as: str = ""
    # The languages whose code can use the definitions of this outlined one by name.
    callable_from: tuple[str, ...] = ()
    # A line that loads another file's functions, if that leaves no edge where the file is not known.
    loads_functions: str = ""
    # Code that shows a function to stand in for a program of the same name, with `NAME` for that name.
    stands_in_for_program: str = ""
    # The module whose `RULES` maps each of the languages to its `MemberRules`.
    members: str = ""


class Format(NamedTuple):
    """One kind of file. Code is named as `module:function`, and imported only when a file needs it."""

    name: str
    # The `language` of its nodes.
    language: str
    # `(source: bytes, limits: Limits) -> Facts`, where `source` is a `text.Source.text`. A format that has
    # `code` is also passed the `Interests` of its language's frameworks.
    extractor: str
    # `(path: str, body: bytes, lookup: Lookup, links: Links) -> SourceFile | None`. What it returns is handed
    # to frameworks. A format without one is configuration: it answers look-ups, and is only an asset.
    linker: str | None = None
    # Lower case, with the dot.
    suffixes: tuple[str, ...] = ()
    # Whole file names, which win over suffixes.
    names: tuple[str, ...] = ()
    # A regular expression that finds paths which no other format has. They are read only while the project
    # uses a framework that has the language among its `other_languages`; or see `is_markup`.
    optional_paths: str = ""
    # `(data: bytes) -> str`, for a format whose files can declare an encoding. Any other is UTF-8.
    encoding: str = ""
    kind: Literal["file", "project", "solution"] = "file"
    file_type: Literal["code", "document"] = "code"
    # Read only once a look-up asks about the file: any JSON file may be the base of a tsconfig.
    on_demand: bool = False
    # Import names of the third-party parsers, whose upgrade makes the facts stale.
    parsers: tuple[str, ...] = ()
    # The language's subclass of `model.code.Code`, through which frameworks read it.
    code: str = ""
    # The language whose frameworks its dependencies switch on. It is passed their `Interests`.
    manifest_of: str = ""
    conventions: Conventions = Conventions()
    # Whether its files are HTML. It is passed the `Interests` of the frameworks that have a `markup` pass,
    # and any of those switches it on.
    is_markup: bool = False
    # The language whose frameworks read its files too, as Java's read Kotlin's. Both have the same `code`.
    guest_of: str = ""
    # For notebooks, the module that unpacks one. Its `script_of(text: bytes) -> Source` gives what is read in
    # place of the file, and its `line_in_json(text: bytes, wanted: CellLine) -> int` leads back.
    cells: str = ""
    # Whether its files are run by path and never imported by name, so that they make no package of a folder.
    is_program: bool = False
    # The extra that installs its `parsers`. Without them, its files are not read.
    extra: str = ""
    # `(source: bytes) -> bool`, where other languages use its suffixes too. A file that fails is skipped.
    recognizer: str = ""
    # Another format's name and such a function: this format reads the files of that one which pass.
    takes_from: tuple[str, str] | None = None
    # Double suffixes that end in one of `suffixes` and are not of this format, such as `.blade.php`.
    except_suffixes: tuple[str, ...] = ()
    # A pattern for the first line of a file with no suffix that has this format. Only one format may have it.
    shebang: bytes = b""

    @property
    def framework_language(self) -> str:
        """Returns the language that a framework lists in order to read these files."""
        return self.guest_of or self.language
