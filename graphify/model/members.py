"""How a language tells `review` what the text of a type says about its members."""

from typing import Literal, NamedTuple

from graphify.model.usage import NEVER

# Who may use a member, from the most to the fewest.
Access = Literal["public", "protected", "package", "private"]


class MemberRules(NamedTuple):
    """A language's rules for fields and for access to members. The strings are regular expressions."""

    # Whether an assignment to `self.x` makes the field. If not, it must be declared.
    assignment_makes_field: bool = False
    # The methods that run as part of making an object, beside `Conventions.constructors`.
    initializers: tuple[str, ...] = ()
    # Code with which a class may give itself any field.
    makes_any_field: str = NEVER
    # The part of a class that lists its fields as strings.
    lists_fields: str = NEVER
    # The signature of a class whose fields have no nodes, and are the keys between its braces.
    struct: str = NEVER
    # The start of a variable that holds an object with its keys written out.
    constant_object: str = NEVER
    # The code of a type that may have more fields than it lists, as a union may.
    combined_type: str = NEVER
    # The literals and patterns that name fields. The group `open` is the brace, and `named` is the type,
    # or the object that is taken apart.
    literals: tuple[str, ...] = ()
    # Whether `x.size()` calls a method that may share its name with the field `x.size`.
    methods_share_field_names: bool = False
    # Whether `case NAME` names a member of an enum without its type.
    bare_case_labels: bool = False

    # The access to a member of a class that has no modifier. None if the language enforces no modifiers.
    default_access: Access | None = None
    # Whether `private` allows any call without a receiver and no other, wherever it stands.
    private_forbids_receiver: bool = False
    # The signature of a type whose code becomes part of other classes. Empty if code cannot be lent so.
    mixin: str = ""
    # Code with which a class answers the uses that its modifiers forbid.
    answers_forbidden_uses: str = NEVER
    # Code with which a class takes the calls that are written like those of a forbidden constructor.
    stands_in_for_constructor: str = NEVER
