"""The files that are outlined. Imported at every start, so it imports nothing heavy."""

from graphify.model.formats import Conventions, Format

_HERE = "graphify.languages.outlines"


def _outlined(language: str, title: str, grammar: str, *suffixes: str, extra: str = "outlines") -> Format:
    code = f"{_HERE}.extract:{language}", f"{_HERE}.link:link"
    conventions = Conventions(outlined_as=title)
    return Format(
        language, language, *code, suffixes, parsers=(grammar,), conventions=conventions, extra=extra
    )


FORMATS: tuple[Format, ...] = (
    _outlined("swift", "Swift", "tree_sitter_swift", ".swift"),
    _outlined("scala", "Scala", "tree_sitter_scala", ".scala"),
    # This grammar is published without wheels, so installing it takes a C compiler.
    _outlined("dart", "Dart", "tree_sitter_dart_orchard", ".dart", extra="outlines-dart"),
    _outlined("elixir", "Elixir", "tree_sitter_elixir", ".ex", ".exs"),
    _outlined("lua", "Lua", "tree_sitter_lua", ".lua"),
    _outlined("objc", "Objective-C", "tree_sitter_objc", ".m", ".mm")._replace(
        recognizer=f"{_HERE}.objective_c:is_source",
        takes_from=("c-header", f"{_HERE}.objective_c:is_header"),
    ),
    _outlined("zig", "Zig", "tree_sitter_zig", ".zig"),
    _outlined("terraform", "Terraform", "tree_sitter_hcl", ".tf"),
)
