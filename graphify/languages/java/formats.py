"""The files that this language reads. Imported at every start, so it imports nothing heavy."""

from graphify.model.formats import Format

FORMATS: tuple[Format, ...] = (
    Format(
        "java",
        "java",
        "graphify.languages.java.declarations:extract",
        "graphify.languages.java.link:link",
        suffixes=(".java",),
        parsers=("tree_sitter", "tree_sitter_java"),
    ),
)
