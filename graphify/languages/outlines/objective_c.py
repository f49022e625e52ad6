"""Tells Objective-C from the other languages that use its suffixes: C in `.h`, and MATLAB in `.m`."""

import re

_DECLARATION = re.compile(
    rb"^[ \t]*@(?:interface|implementation|protocol|class|import)[ \t]+\w", re.MULTILINE
)
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*(?:import|include)[ \t]*[<"]', re.MULTILINE)
_BLOCK_COMMENT = re.compile(rb"/\*.*?(?:\*/|\Z)", re.DOTALL)


def is_source(source: bytes) -> bool:
    return bool(_INCLUDE.search(source) or _DECLARATION.search(source))


def is_header(source: bytes) -> bool:
    """Tells whether no C file could include the header. One that tests `__OBJC__` is meant for both."""
    if b"@" not in source or b"__OBJC__" in source or not _DECLARATION.search(source):
        return False
    # Doxygen has the commands `@class` and `@interface` too.
    return bool(_DECLARATION.search(_BLOCK_COMMENT.sub(b"", source)))
