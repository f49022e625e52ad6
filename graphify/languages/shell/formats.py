"""Lists the files that this language reads. It is imported at every start, so it imports nothing heavy."""

from graphify.model.formats import Conventions, Format
from graphify.model.reach import Reach

FORMATS: tuple[Format, ...] = (
    Format(
        "shell",
        "shell",
        extractor="graphify.languages.shell.extract:extract",
        linker="graphify.languages.shell.link:link",
        suffixes=(".sh", ".bash"),
        parsers=("tree_sitter", "tree_sitter_bash"),
        conventions=Conventions(
            entry_points=("command_not_found_handle",),
            probes_for_member=r"\b(command -v|type( -t)?|(declare|typeset) -[fF]) +.?NAME\b",
            loads_functions=r"(^|[;&|{]|\b(then|do|else)\s)\s*\\?(source|\.)\s",
            stands_in_for_program=r"(\b(command( -[pv])?|which|hash) +|/bin/)NAME(?![\w:.-])",
            usage="graphify.languages.shell.usage",
            reach=Reach(loads_by_path=True, global_functions=True),
        ),
        is_program=True,
        shebang=rb"#![ \t]*\S*/(env[ \t]+(-\S+[ \t]+)*)?(a|ba|da|k)?sh(\s|$)",
    ),
)
