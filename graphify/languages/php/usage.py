"""The ways in which PHP code is in use with no edge to it."""

import re

from graphify.model.usage import Declaration, Packaging, Usage

# What PHP calls on a class that is registered as a stream wrapper or a filter.
_BY_THE_RUNTIME = re.compile(r"__\w+|(stream|dir|url)_\w+")
# Templates, serialisers and mappers reach a property through its accessors.
_ACCESSOR = re.compile(r"(get|is|has|set)[A-Z]\w*")
_OWN = r"(?:\$this\s*\??->|(?:self|static)::)"


def _is_public(declaration: Declaration) -> bool:
    return "private" not in declaration.modifiers


def _is_needed(declaration: Declaration) -> bool:
    label = declaration.node.label
    is_accessor = declaration.node.kind == "method" and _ACCESSOR.fullmatch(label) and _is_public(declaration)
    return bool(_BY_THE_RUNTIME.fullmatch(label) or is_accessor)


USAGE = Usage(
    comment=r"(?://|#(?!\[))(?>(?:[^\n?]++|\?(?!>))*)|/\*(?s:.*?)\*/",
    string=r"""'(?>(?:[^'\\]++|\\(?s:.))*)'|"(?>(?:[^"\\]++|\\(?s:.))*)"|\?>(?s:.*?)(?:<\?|\Z)""",
    is_public=_is_public,
    is_needed=_is_needed,
    alternatives="project",
    duck_typing=True,
    reflection=(
        r"(?:->|::)\s*(?:\{|\$\w+\s*\()|\$\w+\(|\b(?:call_user_func(?:_array)?|method_exists|function_exists"
        r"|is_callable|get_class_methods|ReflectionMethod|getMethods?)\("
    ),
    computed_call=(
        rf"{_OWN}\s*(?:\$\w+|\{{[^}}\n]*\}})\s*\(|get_class_methods\("
        r"|(?:\[|array\()\s*(?:\$this|(?:self|static)::class|__CLASS__)\s*,\s*\$"
    ),
    computed_member=r"\b([A-Z]\w*)::(?:\$\w+\s*\(|\{|class\s*,\s*\$)",
    packaging=Packaging(
        manifests=("composer.json",),
        program=r'"type"\s*:\s*"project"',
        published=r'"type"\s*:\s*"(library|[\w-]*(bundle|plugin|module|extension))"',
    ),
)
