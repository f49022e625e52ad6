"""Reads a Markdown text into its headings, links and anchors."""

import re
from collections.abc import Iterator

from markdown_it.token import Token
from markdown_it.utils import EnvType

from graphify.languages.markdown import commonmark, raw_html
from graphify.languages.markdown.anchors import Anchors
from graphify.languages.markdown.destinations import is_local
from graphify.languages.markdown.elements import Anchor, Conflict, Element, Heading, LineCounter, Link

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
# Front matter starts, after blank lines and comments, with a key, a TOML table or JSON, or is empty.
_METADATA = re.compile(r"(?>(?:[ \t]*+(?:#.*+)?\n)*)(?:[^\n:=]++(?::\s|=)|\[[\w.\[\]]++\s|\{|\Z)")
_MAY_LINK = re.compile(r"\]\((?!https?:)|\[\[|(?:href|src|srcset|poster|id|name)\s*=", re.IGNORECASE)
_MAY_BE_STYLED = re.compile(r"[\\`*_~\[<&\n]")
# How site generators give attributes to text: `{#name}`, `{: .wide #name }` or `{/* #name */}`.
_ATTRIBUTES = re.compile(r"\\?\{(?::|/\*)? *+((?:[#.]|\w++=)[^{}\n]*+)\}")
_ID = re.compile(r"""(?:^| )(?:#|id=["']?)([\w.:-]++)""")
_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)
_TEXT = ("text", "text_special", "code_inline")


def elements(text: str, max_depth: int) -> Iterator[Element]:
    env: EnvType = {}
    tokens = commonmark.blocks(_without_front_matter(text), env, max_depth)
    has_definitions = any(is_local(each["href"]) for each in env.get("references", {}).values())
    in_comment = False
    for index, token in enumerate(tokens):
        if not token.content or not token.map:
            continue
        content, line = token.content, token.map[0] + 1
        if in_comment:
            # A comment that starts inside an HTML block outlasts the blank line that ends the block.
            hidden, end, content = content.partition("-->")
            line += hidden.count("\n")
            in_comment = not end
        if token.type == "html_block" and content:
            yield from raw_html.elements(content, line)
            in_comment = raw_html.ends_in_comment(content)
        elif token.type == "inline" and content:
            yield from _prose(content, line, tokens[index - 1], env, has_definitions)


def _prose(content: str, line: int, opener: Token, env: EnvType, has_definitions: bool) -> Iterator[Element]:
    """Yields the elements in a heading or a paragraph. `opener` is the token that starts its block."""
    conflict = _CONFLICT.search(content) if "<<<<<<< " in content else None
    if conflict:
        yield Conflict(LineCounter(content, line).at(conflict.start()))
    # The `=======` of a conflict underlines what is above it.
    if opener.type == "heading_open" and not conflict:
        yield from _heading(content, line, int(opener.tag[1]), env)
    elif (has_definitions and "[" in content) or _MAY_LINK.search(content):
        yield from _links(commonmark.inlines(content, env, styled=False), LineCounter(content, line))
    if "{" in content:
        lines = LineCounter(content, line)
        for attributes in _ATTRIBUTES.finditer(content):
            is_code = content.endswith("`", 0, attributes.start()) and content.startswith(
                "`", attributes.end()
            )
            if not is_code and (chosen := _ID.search(attributes[1])):
                yield Anchor(lines.at(attributes.start()), chosen[1])


def _without_front_matter(text: str) -> str:
    """Blanks the front matter. A text can also start with a rule, so the content must look like metadata."""
    match = _FRONT_MATTER.match(text)
    if match and _METADATA.match(match[2]):
        return "\n" * match[0].count("\n") + text[match.end() :]
    return text


def _heading(content: str, line: int, level: int, env: EnvType) -> Iterator[Element]:
    text = content
    if _MAY_BE_STYLED.search(content):
        tokens = commonmark.inlines(content, env, styled=True)
        text = "".join(map(_visible_text, tokens))
        yield from _links(tokens, LineCounter(content, line))
    yield Heading(line, level, text)
    if text.endswith("}") and (attributes := _ATTRIBUTES.search(text)) and not _ID.search(attributes[1]):
        # A site leaves the attributes out of the anchor, and GitHub does not.
        yield Anchor(line, Anchors().next(text[: attributes.start()].strip()))


def _visible_text(token: Token) -> str:
    if token.type in _TEXT:
        return token.content
    return "\n" if token.type in ("softbreak", "hardbreak") else ""


def _links(tokens: list[Token], lines: LineCounter) -> Iterator[Element]:
    for token in tokens:
        if "offset" not in token.meta:
            continue
        line = lines.at(token.meta["offset"])
        if token.type == "html_inline":
            yield from raw_html.elements(token.content, line)
        elif token.type == "wikilink":
            yield Link(line, token.content, is_wiki=True)
        else:
            yield Link(line, str(token.attrs["src" if token.type == "image" else "href"]))
