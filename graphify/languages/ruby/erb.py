"""Reads templates. Their Ruby code is read in place, so its lines and columns are the template's."""

import re

from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.model.settings import Limits
from graphify.toolkit.rewriting import spaces

from .extract import extract

# A tag that is not closed takes the rest of the file, so that no text is searched twice.
_TAG = re.compile(rb"<%%|<%(?P<sign>#|==?|-)?(?P<code>.*?)(?:(?P<end>-?%>)|\Z)", re.DOTALL)
_UP_TO_COMMENT = re.compile(rb"""(?>(?:[^#"']++|"(?>(?:[^"\\]++|\\.)*)"|'[^']*+'|#\{|(?<=\S)#)*)#""")


def code_of(source: bytes) -> bytes:
    """Returns an ERB template with spaces for all but its code, and a semicolon at the end of each tag."""
    text = bytearray(spaces(source))
    for tag in _TAG.finditer(source):
        if tag["end"] and tag["sign"] != b"#":
            code = tag["code"]
            # A comment ends with its tag, and must not hide the next tag on that line.
            if comment := _UP_TO_COMMENT.match(code, code.rfind(b"\n") + 1):
                code = code[: comment.end() - 1].ljust(len(code))
            text[tag.start("code") : tag.end("code") + 1] = code + b";"
    return bytes(text)


def extract_erb(source: bytes, limits: Limits, interests: Interests) -> Facts:
    return extract(code_of(source), limits, interests, template=source)


def extract_builder(source: bytes, limits: Limits, interests: Interests) -> Facts:
    """Reads a template that is all Ruby, as Jbuilder's are."""
    return extract(source, limits, interests, template=source)
