"""The terms in which Go's extractor and linker agree.

A scope's namespace is the name in the package clause. Facts know no path, so the linker tells packages of
one name apart by their folders.
"""

import re

# Built-in types. The name of an array has its length, and that of a channel its direction.
POINTER = "*"
MAP = "map"
CHANNEL = "chan"
TUPLE = "tuple"
VARIADIC = "..."
# Followed by the names of the fields, whose types are the arguments. An embedded one starts with EMBEDDED.
STRUCT = "struct"
EMBEDDED = "+"
# The type parameters of a type are named by position, since each method may name them anew.
POSITION = "#"
# Stands for the constraint that the type in its argument gives the parameter.
RECEIVER_BOUND = "bound"

# Starts the name of a member that is a key in a literal, and so may be a field or a constant.
KEY = ":"
# The `count` of a name before a dot, which may be a package that we cannot name.
QUALIFIER = 1
# The `count` of a call whose arguments may stand for several values.
SPREADS = 1

# Interface entries, and the name that all imports with no alias are also kept under.
PACKAGE = "package"
BUILD = "build"
UNNAMED = "?"


def likely_name(import_path: str) -> str:
    """The name that convention gives a package: `yaml` for `gopkg.in/yaml.v3` and `x/go-yaml/v2`."""
    last = re.sub(r"/v(?:[2-9]|[1-9]\d+)$", "", import_path).rpartition("/")[2]
    return re.split(r"\W", last.removeprefix("go-").removeprefix("go."), maxsplit=1)[0]
