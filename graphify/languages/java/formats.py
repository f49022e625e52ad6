"""The files that this language reads. This module is loaded at every start, so it imports nothing heavy."""

from graphify.model.formats import Conventions, Format

_CONVENTIONS = Conventions(
    implicit_members="close|compareTo|equals|hashCode|iterator|toString",
    namespace_of="graphify.toolkit.typed.interface:namespace_of",
    entry_points=("main",),
    test_files=("Test*.java", "*Test.java", "*Tests.java", "*TestCase.java"),
    test_setup=("pom.xml", "build.gradle", "build.gradle.kts"),
)

FORMATS: tuple[Format, ...] = (
    Format(
        "java",
        "java",
        "graphify.languages.java.extract:extract",
        "graphify.languages.java.link:link",
        suffixes=(".java",),
        parsers=("tree_sitter", "tree_sitter_java"),
        conventions=_CONVENTIONS,
    ),
)
