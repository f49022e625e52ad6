"""Splits a Razor file into its C# and its markup."""

import re

from graphify.model.errors import Skip

from ..csharp.extraction.directives import LEXEMES
from .syntax import Attribute, Code, Directive, EndTag, Markup, Node, Script, StartTag, Text

# Code in markup in code, and so on, this many times over.
_MAX_DEPTH = 60
_VOID = re.compile(r"(?i:!doctype)|area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr")
_SHARED_DIRECTIVES = "attribute|implements|inherits|inject|namespace|page|using(?![ \t]*\\()"
_COMPONENT_DIRECTIVE = re.compile(
    rf"@({_SHARED_DIRECTIVES}|layout|preservewhitespace|rendermode|typeparam)(?=\s|\Z)([^\n]*)"
)
_VIEW_DIRECTIVE = re.compile(
    rf"@({_SHARED_DIRECTIVES}|model|addTagHelper|removeTagHelper|tagHelperPrefix)(?=\s|\Z)([^\n]*)"
)
_MEMBERS = re.compile(r"@(?:code|functions)\s*\{")
_SECTION = re.compile(r"@section\s+\w+\s*\{")
_STATEMENT = re.compile(
    r"@(?=(?:if|for|foreach|while|switch|lock|using|await\s+(?:foreach|using))\s*\(|(do|try)\s*\{|\{)"
)
_GAP = r"(?>(?:\s++|//[^\n]*|/\*(?s:.*?)\*/|@\*(?s:.*?)\*@)*)"
_CONTINUED = re.compile(_GAP + r"(?:else\s*(?:if\s*\(|\{|/[/*])|catch\s*[({]|finally\s*\{)")
_LOOP_CONDITION = re.compile(_GAP + r"while\s*\(")
_FIRST_NAME = re.compile(r"(?:await[ \t]+)?[^\W\d]\w*")
_NEXT_NAME = re.compile(r"[?!]?\.[^\W\d]\w*")
_NEXT_BRACKET = re.compile(r"[?!]?(?=\[)|!?(?=\()")
_RAZOR_COMMENT = re.compile(r"@\*(?s:.*?)(?:\*@|\Z)")
_TOKEN = re.compile(rf"{LEXEMES.decode()}|(?m:^)[ \t]*(?P<line>#[^\n]*)|\w+|\S")
_BEFORE_INITIALIZER = re.compile(r"\b(?:new|with)\b[^;{}()]*(?:\(\))?\s*\Z")
_MARKUP_START = re.compile(r"<(?:[^\W\d]|[!/])")
_TAG = re.compile(r"<(/?)(!?[^\W\d][\w.:-]*)")
_IN_MARKUP = re.compile(r"[@<{}]")
_BETWEEN_ATTRIBUTES = re.compile(r"(?:\s|/(?!>))*")
_ATTRIBUTE_NAME = re.compile(r"@?[^\s=<>/@(*]+")
_EQUALS = re.compile(r"""\s*=\s*(["']?)""")
_VALUE_ENDS = {'"': re.compile('@|"'), "'": re.compile("@|'"), "": re.compile(r"[@\s>]|/>")}
_LINE_END = re.compile(r"@|\n")
_COMMENT_END = re.compile(r"@|-->")
_RAW_ENDS = {name: re.compile(f"@|(?i:</{name})") for name in ("script", "style")}


class Scanner:
    """Reads one file from start to end. Whatever is left open ends with the file."""

    def __init__(self, text: str, is_component: bool) -> None:
        self._text, self._is_component = text, is_component
        self._at = 0
        self._depth = 0

    def scan(self) -> list[Node]:
        return self._markup()

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
        return match

    def _seek(self, pattern: re.Pattern[str]) -> str:
        """Moves to the start of the next match, and returns its text. That is empty at the end."""
        match = pattern.search(self._text, self._at)
        self._at = match.start() if match else len(self._text)
        return match[0] if match else ""

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise Skip(f"code and markup nested deeper than {_MAX_DEPTH} levels")

    # Markup.

    def _markup(self, is_element: bool = False, is_section: bool = False) -> list[Node]:
        """Reads one element, or up to the brace that ends a section, or else to the end of the file."""
        self._descend()
        nodes: list[Node] = []
        outermost, unclosed, braces = "", 0, 0
        while mark := self._seek(_IN_MARKUP):
            if mark == "@":
                nodes += self._transition(allows_directives=not is_element)
            elif mark == "<":
                tag = self._tag(nodes)
                outermost = outermost or (tag.name.lower() if tag else "")
                if tag and tag.name.lower() == outermost:
                    unclosed += -1 if isinstance(tag, EndTag) else not tag.is_empty
                if is_element and unclosed <= 0:
                    break
            else:
                self._at += 1
                braces += 1 if mark == "{" else -1
                if is_section and braces < 0:
                    break
        self._depth -= 1
        return nodes

    def _tag(self, nodes: list[Node]) -> StartTag | EndTag | None:
        """Reads what starts with `<`, and adds it to `nodes`. Returns it if it is a tag."""
        if self._text.startswith("<!--", self._at):
            # A view runs the code in a comment, and a component drops it.
            inside = self._text_until(_COMMENT_END)
            self._at = min(self._at + len("-->"), len(self._text))
            nodes += [] if self._is_component else [each for each in inside if isinstance(each, Code)]
            return None
        start, match = self._at, self._take(_TAG)
        if match is None:
            self._at += 1
            return None
        attributes, name = self._attributes(), match[2]
        is_empty = self._text.startswith("/>", self._at) or bool(_VOID.fullmatch(self._html_name(name)))
        tag = EndTag(name) if match[1] else StartTag(name, start, attributes, is_empty)
        nodes.append(tag)
        if not match[1] and not is_empty and (end := _RAW_ENDS.get(self._html_name(name))):
            nodes += [Script(each) if isinstance(each, Text) else each for each in self._text_until(end)]
        elif self._text.startswith((">", "/>"), self._at):
            self._at = self._text.index(">", self._at) + 1
        return tag

    def _html_name(self, name: str) -> str:
        """Returns a tag's name as HTML has it. In a component, `<Input>` is not `<input>`."""
        return name if self._is_component else name.lower()

    def _attributes(self) -> list[Attribute | Code]:
        found: list[Attribute | Code] = []
        while self._take(_BETWEEN_ATTRIBUTES) and self._text[self._at : self._at + 1] not in "<>/":
            start = self._at
            if (self._is_component or self._text[start] != "@") and (name := self._take(_ATTRIBUTE_NAME)):
                found.append(self._attribute(name[0], start))
            elif self._text[start] == "@":
                found += [each for each in self._transition() if isinstance(each, Code)]
            else:
                self._at += 1
        return found

    def _attribute(self, name: str, start: int) -> Attribute:
        equals = self._take(_EQUALS)
        if equals is None:
            return Attribute(name, start, Text(self._at, self._at), [])
        quote, first = equals[1], self._at
        parts: list[Text | Code] = []
        if name[0] == "@" and quote and not self._text.startswith("@", first):
            parts = [Code("expression", self._code(until=quote))]
        else:
            parts = self._text_until(_VALUE_ENDS[quote])
        written = Text(first, self._at)
        self._at = min(self._at + len(quote), len(self._text))
        return Attribute(name, start, written, parts)

    def _text_until(self, end: re.Pattern[str]) -> list[Text | Code]:
        """Reads text that has no tags, up to a match of `end` which is not `@`."""
        parts: list[Text | Code] = []
        start = self._at
        while self._seek(end) == "@":
            before = Text(start, self._at)
            is_comment = self._text.startswith("@*", self._at)
            if (found := [each for each in self._transition() if isinstance(each, Code)]) or is_comment:
                parts += [before, *found]
                start = self._at
        parts.append(Text(start, self._at))
        return [each for each in parts if isinstance(each, Code) or each.start < each.end]

    def _transition(self, allows_directives: bool = False) -> list[Node]:
        """Reads what starts with `@`."""
        text, start = self._text, self._at
        if self._take(_RAZOR_COMMENT):
            return []
        is_address = start > 0 and text[start - 1].isalnum() and text[start + 1 : start + 2].isalnum()
        if is_address or text.startswith("@@", start):
            self._at += 2
            return []
        if allows_directives and (found := self._directive()):
            return [found]
        if statement := self._take(_STATEMENT):
            return [self._statement(statement[1] == "do")]
        self._at += 1
        parts = self._code() if text.startswith("(", self._at) else self._implicit_expression()
        return [Code("expression", parts)] if parts else []

    def _directive(self) -> Node | None:
        if self._take(_MEMBERS):
            parts = self._code(until="}", holds_statements=True)
            self._at = min(self._at + 1, len(self._text))
            return Code("members", parts)
        if not self._is_component and self._take(_SECTION):
            return Markup(self._markup(is_section=True))
        line_start = self._text.rfind("\n", max(0, self._at - 200), self._at) + 1
        if self._at - line_start > 200 or self._text[line_start : self._at].strip():
            return None
        match = self._take(_COMPONENT_DIRECTIVE if self._is_component else _VIEW_DIRECTIVE)
        return Directive(match[1], Text(*match.span(2))) if match else None

    # C#.

    def _statement(self, is_do_loop: bool) -> Code:
        """Reads `{ }`, whose locals outlive it, or a statement such as `if` with all its branches."""
        if self._text.startswith("{", self._at):
            self._at += 1
            parts = self._code(until="}", holds_statements=True)
            self._at = min(self._at + 1, len(self._text))
            return Code("statements", parts)
        parts = self._code(is_statement=True)
        if is_do_loop and _LOOP_CONDITION.match(self._text, self._at):
            parts += self._code(is_statement=True)
        while not is_do_loop and _CONTINUED.match(self._text, self._at):
            parts += self._code(is_statement=True)
        return Code("statements", parts)

    def _implicit_expression(self) -> list[Text | Markup]:
        """Reads `a.b(c)[d]`, which ends at the first character that cannot go on with it."""
        parts: list[Text | Markup] = []
        match = self._take(_FIRST_NAME)
        while match:
            parts.append(Text(*match.span()))
            if match.re is _NEXT_BRACKET:
                parts += self._code()
            match = self._take(_NEXT_NAME) or self._take(_NEXT_BRACKET)
        return parts

    def _code(
        self, until: str = "", holds_statements: bool = False, is_statement: bool = False
    ) -> list[Text | Markup]:
        """Reads C# up to an `until` outside all brackets, or else one statement, or else one bracket."""
        self._descend()
        text, start = self._text, self._at
        parts: list[Text | Markup] = []
        # For each open bracket, whether it holds statements.
        brackets: list[bool] = []
        at_statement, is_label = holds_statements, False
        while match := _TOKEN.search(text, self._at):
            token, self._at = match[0], match.start()
            if until and not brackets and token[0] == until:
                break
            if (inner := self._markup_in_code(at_statement)) is not None:
                parts += [Text(start, match.start()), *inner]
                start = self._at
                continue
            self._at = match.end()
            if match[1] or match["line"]:
                continue
            if token in ("(", "[", "{"):
                before = text[max(start, match.start() - 100) : match.start()]
                brackets.append(token == "{" and not _BEFORE_INITIALIZER.search(before))
            elif token in (")", "]", "}") and brackets:
                brackets.pop()
            if not until and not brackets and (token in ("}", ";") or not is_statement):
                break
            is_label = token in ("case", "default") if at_statement else is_label
            in_block = brackets[-1] if brackets else holds_statements
            at_statement = in_block and (token in (";", "{", "}") or (token == ":" and is_label))
        else:
            self._at = len(text)
        self._depth -= 1
        return [*parts, Text(start, self._at)]

    def _markup_in_code(self, at_statement: bool) -> list[Markup] | None:
        """Reads the markup or the Razor comment that starts here. Returns None if C# goes on."""
        text, at = self._text, self._at
        if text[at] == "<":
            is_tag = at_statement and _MARKUP_START.match(text, at)
            return [Markup(self._markup(is_element=True))] if is_tag else None
        if text[at] != "@" or text.startswith(('@"', '@$"'), at):
            return None
        if self._take(_RAZOR_COMMENT):
            return []
        if text.startswith("@<", at):
            self._at += 1
            return [Markup(self._markup(is_element=True), is_template=not at_statement)]
        if text.startswith("@:", at):
            self._at += 2
            return [Markup([each for each in self._text_until(_LINE_END) if isinstance(each, Code)])]
        return [Markup(self._transition(allows_directives=True))] if at_statement else None
