"""The files that this language reads. Imported at every start, so it imports nothing heavy."""

from graphify.model.formats import Format

FORMATS: tuple[Format, ...] = (
    Format(
        "python",
        "python",
        extractor="graphify.languages.python.extraction.extract:extract",
        linker="graphify.languages.python.resolution.link:link",
        suffixes=(".py", ".pyi", ".pyw"),
        parsers=("tree_sitter", "tree_sitter_python"),
    ),
)
