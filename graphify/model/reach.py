"""How a language tells test selection in what ways its code can be run with no edge to it."""

from typing import NamedTuple


class Reach(NamedTuple):
    """The ways into a language's code that the graph does not show. Globs are for a file's name."""

    # The files that make a project of their folder, and the others that pin what it is built with.
    manifests: tuple[str, ...] = ()
    locks: tuple[str, ...] = ()
    # A pattern for the paths of code that the build itself runs. Its group is the folder of that build.
    build_code: str = ""
    # Whether a running program can load a file by a dotted name, or by its path.
    loads_by_name: bool = False
    loads_by_path: bool = False
    # Whether a library can find a class that nothing refers to, by its annotations or its bases.
    scans_classes: bool = False
    # The suffixes of markup, which a framework may load by a name that is worked out at run time.
    markup: tuple[str, ...] = ()
    # A pattern for the ids of outside bases that no library looks for.
    standard_bases: str = ""
    # Whether one file can add members to a type of another.
    splits_types: bool = False
    # Whether a function can be called with no reference to its file or its type.
    global_functions: bool = False
    # Whether tests stand in the file of the code that they test, or in a module which that code declares.
    inline_tests: bool = False
    # Patterns for source text. Each starts with a fixed word, which makes the search quick.
    # These load code whose name is worked out at run time.
    computed_loads: tuple[str, ...] = ()
    # In a test, these start a program or drive a browser.
    starts_programs: tuple[str, ...] = ()
    # In a test file, these set up the tests of the files beside it too.
    shared_set_up: tuple[str, ...] = ()
    # The group of these names files outside any string literal.
    directives: tuple[str, ...] = ()
    # These match the comments that a compiler or a test runner acts on.
    live_comments: tuple[str, ...] = ()
    # Where a bundler may give an import any meaning, the one group of this is an import as it is written.
    specifiers: str = ""
    # Whether a build tool can add the import of a name that a file only calls.
    auto_imports: bool = False
    # The folder whose files a test runner puts in the place of the modules of the same name.
    mock_folder: str = ""
    # Whether code in any language is generated from its files.
    is_schema: bool = False
