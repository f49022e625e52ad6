"""The files that are outlined. Imported at every start, so it imports nothing heavy."""

from graphify.model.formats import Conventions, Format

_HERE = "graphify.languages.outlines"
_C = ("c", "cpp")


def _outlined(
    language: str,
    title: str,
    grammar: str,
    *suffixes: str,
    extra: str = "outlines",
    callable_from: tuple[str, ...] = (),
) -> Format:
    code = f"{_HERE}.extract:{language}", f"{_HERE}.link:link"
    conventions = Conventions(outlined_as=title, callable_from=callable_from)
    return Format(
        language, language, *code, suffixes, parsers=(grammar,), conventions=conventions, extra=extra
    )


FORMATS: tuple[Format, ...] = (
    _outlined("swift", "Swift", "tree_sitter_swift", ".swift", callable_from=_C),
    _outlined("scala", "Scala", "tree_sitter_scala", ".scala", callable_from=("java", "kotlin")),
    # This grammar is published without wheels, so installing it takes a C compiler.
    _outlined("dart", "Dart", "tree_sitter_dart_orchard", ".dart", extra="outlines-dart"),
    _outlined("elixir", "Elixir", "tree_sitter_elixir", ".ex", ".exs"),
    _outlined("lua", "Lua", "tree_sitter_lua", ".lua"),
    _outlined("objc", "Objective-C", "tree_sitter_objc", ".m", ".mm", callable_from=_C)._replace(
        recognizer=f"{_HERE}.objective_c:is_source",
        takes_from=("c-header", f"{_HERE}.objective_c:is_header"),
    ),
    _outlined("zig", "Zig", "tree_sitter_zig", ".zig", callable_from=_C),
    _outlined("terraform", "Terraform", "tree_sitter_hcl", ".tf"),
)
