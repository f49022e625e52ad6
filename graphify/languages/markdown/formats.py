"""The files that this language reads. Imported at every start, so it imports nothing heavy."""

from graphify.model.formats import Conventions, Format

SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".mdx")

FORMATS: tuple[Format, ...] = (
    Format(
        "markdown",
        "markdown",
        "graphify.languages.markdown.extract:extract",
        "graphify.languages.markdown.link:link",
        suffixes=SUFFIXES,
        file_type="document",
        parsers=("markdown_it",),
        conventions=Conventions(usage="graphify.languages.markdown.usage"),
    ),
)
