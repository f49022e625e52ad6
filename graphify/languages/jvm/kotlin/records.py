"""The names that Kotlin's extractor and linker share.

Kotlin gives these further meanings to the fields of an `Expression`:

- The `context` of a name, a member or a call is the innermost `SCOPE` around it.
- A `reference` has that scope for its second operand.
- `keywords` start at the first argument that is named or is a trailing lambda.
- A `lambda` that lists no parameters has the count `UNLISTED`.
"""

from graphify.toolkit.typed.records import TypeRef, builtin_ref

# The built-in type of a function with a receiver, which is its first argument.
EXTENSION_FUNCTION = "with"
# The type of `null` and of `Nothing`, which fits any other.
NEVER = builtin_ref("null")

# The name of the member that gives the type of a class's companion object.
COMPANION = "<companion>"
# The first part of a type that is not written. The second is the definition whose type it is.
INFERRED = "<inferred>"
# Before a definition's name, the key of the excerpt that gives its type.
INITIALIZER = "initializer "
# The key of the entry that only a script has.
SCRIPT = "script"

# Operators. A scope has two operands: what it adds, and the scope around it.
# It adds a value or the receiver of a lambda as `this`.
SCOPE = "scope"
# This scope adds a local variable that may be called, and the next the local functions in its `keywords`.
LOCAL_VALUE = "local value"
LOCAL_FUNCTIONS = "local functions"
# `this` in a scope, or in the scope of one lambda only.
THIS = "this"
# `it` in a lambda, or else the second operand if the lambda turns out to take nothing.
IT = "it"
# The first operand, once it is known to have the type of the second too.
SMART_CAST = "cast"
# Any one of the operands.
EITHER = "?"
# The items of an array that is spread.
SPREAD = "*"

# The keyword of a lambda that stands after the brackets.
TRAILING = "{}"
# Values of `count`: a call that an operator makes, a name that is assigned to, a lambda with no arrow.
IMPLICIT = 1
ASSIGNED = 1
UNLISTED = -1


def package_holder(package: str) -> str:
    """Returns what the functions and properties of a package are filed under."""
    return f"package:{package}"


def local_holder(definition: str) -> str:
    """Returns what a local function is filed under."""
    return f"local:{definition}"


UNIT = TypeRef("outside", ("kotlin.Unit",))
