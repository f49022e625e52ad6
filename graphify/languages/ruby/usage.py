"""The ways in which Ruby code is in use with no edge to it."""

import re

from graphify.model.usage import Declaration, Packaging, Usage

_SEND = r"(?:send|__send__|public_send|try|method)"
_HAS_BASE = re.compile(r"\s*(class [\w:]+ *<|(include|prepend) )")
# What Ruby's libraries call on any object that they are handed, and what a test runner calls.
_PROTOCOLS = re.compile(
    r"as_json|close|encode_with|init_with|flush|pretty_print|read|rewind|write|_dump|_load"
    r"|setup|teardown|test_.*|(before|after)_(setup|teardown|all)"
)


def _is_public(declaration: Declaration) -> bool:
    """Tells whether another class may call it. A superclass or a mixin may call even a private method."""
    is_private = declaration.node.signature.startswith("private ")
    return not is_private or any(map(_HAS_BASE.match, declaration.lines))


def _is_needed(declaration: Declaration) -> bool:
    """Tells whether it is a writer, which a hash may be assigned through, a macro's method or a hook."""
    node = declaration.node
    is_written_out = "def" in node.signature.split()[:2]
    return not is_written_out or node.label.endswith("=") or bool(_PROTOCOLS.fullmatch(node.label))


USAGE = Usage(
    comment=r"(?<![$?])#(?!\{)[^\n]*|(?<![^\n])=begin\b(?s:.*?)\n=end",
    # A string with code in it is not blanked, since that code may call something.
    string=r""""(?>(?:[^"\\\n#]++|#(?!\{)|\\.)*)"|'(?>(?:[^'\\\n]++|\\.)*)'""",
    is_public=_is_public,
    is_needed=_is_needed,
    duck_typing=True,
    reflection=rf"\b{_SEND}[( ]|respond_to\?|instance_method|method_defined\?",
    computed_call=r"(?:(?<![.\w])|self\.)(?:send|__send__|public_send|method)(?:\(\s*| (?![=?:]))[*@a-z_]"
    r"|\b(?:public_|private_)?instance_methods\b",
    computed_member=rf"\b([A-Z]\w*)(?:\.new(?:\([^()\n]*\))?)?\.{_SEND}[( ]\s*[*@a-z_]",
    packaging=Packaging(manifests=("*.gemspec",), published=r"Gem::Specification"),
)
