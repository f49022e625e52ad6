"""The ways in which a shell function is in use with no edge to it."""

from graphify.model.usage import DOUBLE_QUOTED, Usage

_SETS_UP = "alias|case|declare|done|elif|else|esac|export|fi|for|function|if|readonly|return|set|shopt|source"
_STARTS_COMMAND = r"(?m:^(?<!\\\n)|[;&|]|\$\(|\b(?:then|do|else|if|eval))[ \t]*+"
_NAME_WITH_VARIABLE = r'"?[\w:.-]*+"?\$(?:\{[\w@]+\}|[\w@]++)[\w-]*+"?(?=[\s;)])'

USAGE = Usage(
    comment=r"(?<![^\s;])#[^\n]*",
    string=rf"{DOUBLE_QUOTED}|'[^'\n]*'",
    alternatives="project",
    loads_files=True,
    # A file of functions is there to be sourced. A program also has commands of its own.
    script=rf"(?m)^(?!(?:{_SETS_UP})\b)[a-z_][\w:-]*+(?:[ \t]++[^(]|$)",
    # A command such as `"$@"` or `"cmd_$1"`, or one that lists all functions.
    computed_call=rf"{_STARTS_COMMAND}{_NAME_WITH_VARIABLE}|\b(?:compgen -A function|declare -F)",
)
