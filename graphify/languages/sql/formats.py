"""The files that this language reads. Imported at every start, so it imports nothing heavy."""

from graphify.model.formats import Conventions, Format

FORMATS: tuple[Format, ...] = (
    Format(
        "sql",
        "sql",
        extractor="graphify.languages.sql.extract:extract",
        linker="graphify.languages.sql.link:link",
        suffixes=(".sql",),
        parsers=("sqlglot",),
        conventions=Conventions(usage="graphify.languages.sql.usage"),
    ),
)
