"""Lists the files that this language reads. It is imported at every start, so it imports nothing heavy."""

from graphify.model.formats import Conventions, Format

_CONVENTIONS = Conventions(
    folder_modules=("__init__",),
    loaded_from_below=("__init__.py",),
    stub_suffixes=(".pyi",),
    external_prefix="ext:python:",
    constructors=("__init__", "__new__"),
    implicit_members=r"__\w+__",
    entry_points=("__dir__", "__getattr__"),
    # The linker gives every unbound name a placeholder, so any other is a local or a built-in.
    ambient_names=".*",
    fixed_arity=("python",),
    expects_error=r"[Rr]aises\w*\(\s*TypeError",
    test_files=("test_*.py", "*_test.py", "tests.py"),
    test_discovery="graphify.languages.python.discovery:discovery",
    test_setup=("conftest.py", "pytest.ini", "pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini"),
    test_functions=r"test\w*",
    test_classes=r"Test\w*",
    test_bases=r"ext:python:.*TestCase",
    not_tests=r"ext:python:pytest\w*\.fixture",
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
        embeds=(b"execute",),
        conventions=_CONVENTIONS,
    ),
)
