"""Reads the types in docblocks, as PHPStan and Psalm write them. What cannot be read is an unknown type."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from graphify.toolkit.typed.handlers import is_too_deep
from graphify.toolkit.typed.records import FUNCTION, UNWRITTEN, TypeRef, builtin_ref
from graphify.toolkit.typed.walker import MAX_TYPE_DEPTH

from .records import CLASS_STRING, INTERSECTION, STATIC, UNION, array_of, joined
from .walker import PhpWalker

_MARGIN = re.compile(r"^[ \t]*+/?\*++(?!/)|\*/\Z", re.MULTILINE)
_TAG = re.compile(r"^[ \t]*+@(phpstan-|psalm-)?([\w-]+)", re.MULTILINE)
_TOKEN = re.compile(r"""\s*+(\$this\b|[\w\\][\w\\-]*+(?:::[\w*]+)?|'[^']*'|"[^"]*"|\[\]|\S|\Z)""")
_VARIABLE = re.compile(r"\s*+[&.]*+\$(\w+)")
_TEMPLATE = re.compile(r"(\w+)(?:[ \t]+(?:of|as)\s(.*))?", re.DOTALL)
_BRACKET = re.compile(r"[(<{]|[)}]|(?<![=-])>")
_ARRAYS = ("array", "iterable", "list", "non-empty-array", "non-empty-list")
_SCALARS = ("boolean", "double", "integer", "number", "numeric", "resource", "scalar", "array-key")
_SCALAR_ENDS = ("-string", "-int")


class Docblock:
    """The tags of one comment."""

    def __init__(self, walker: PhpWalker, comment: Node | None) -> None:
        self._walker = walker
        written = walker.text(comment)
        _, *parts = _TAG.split(_MARGIN.sub("", written)) if "@" in written else [""]
        tags = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
        # A tag with the name of a tool is the more exact, so it comes first.
        self._tags = [(name, text.strip()) for _, name, text in sorted(tags, key=lambda tag: not tag[0])]

    def texts(self, *names: str) -> list[str]:
        return [text for name, text in self._tags if name in names]

    def types(self, *names: str) -> list[TypeRef]:
        return [TypeReader(self._walker, text).type() for text in self.texts(*names)]

    def variables(self, *names: str) -> dict[str, TypeRef]:
        """Returns the types in tags such as `@param A $a`, by variable. One with no variable has ``""``."""
        found: dict[str, TypeRef] = {}
        for text in self.texts(*names):
            before = None if text.startswith("$this") else _VARIABLE.match(text)
            reader = TypeReader(self._walker, text[before.end() :] if before else text)
            type = reader.type()
            variable = before or _VARIABLE.match(reader.rest)
            # After `@param $a` comes a description, but old code has `@var $a A`.
            if not before or names == ("var",):
                found.setdefault(variable[1] if variable else "", type)
        return found

    def methods(self) -> Iterator[tuple[str, TypeRef, bool]]:
        """Yields the name and the result of each `@method`, and whether it is static."""
        for text in self.texts("method"):
            is_static = re.match(r"static\s+(?!\w+\()", text) is not None
            text = text.removeprefix(STATIC).lstrip() if is_static else text
            reader = TypeReader(self._walker, text)
            result = UNWRITTEN if re.match(r"(?!callable|Closure)\w+\(", text) else reader.type()
            if name := re.match(r"\s*(\w+)\s*[(<]", reader.rest):
                yield name[1], result, is_static

    def bind_templates(self) -> tuple[TypeRef, ...]:
        """Declares the type variables, and the aliases, which count as unknown types."""
        walker, variables = self._walker, dict[str, TypeRef]()
        for text in self.texts("type", "import-type"):
            for name in re.findall(r"^\w+|(?<=\sas\s)\w+", text):
                walker.bind_type(name, UNWRITTEN)
        listed = self.texts("template", "template-covariant", "template-contravariant")
        templates = list(filter(None, map(_TEMPLATE.match, listed)))
        for match in templates:
            walker.bind_type(match[1], TypeRef("variable", (match[1],)))
        for match in templates:
            bound = _unbounded(TypeReader(walker, match[2] or "").type())
            variables.setdefault(match[1], TypeRef("variable", (match[1],), (bound,) * (bound != UNWRITTEN)))
        for name, variable in variables.items():
            walker.bind_type(name, variable)
        return tuple(variables.values())


def _unbounded(type: TypeRef) -> TypeRef:
    """Returns a type without the bounds of its variables, so that bounds do not nest without end."""
    arguments = () if type.form == "variable" else tuple(map(_unbounded, type.arguments))
    return TypeRef(type.form, type.parts, arguments)


def docblock_of(walker: PhpWalker, declaration: Node) -> Docblock:
    """Returns the docblock before a declaration, or between its attributes and the rest."""
    attributes = declaration.child_by_field_name("attributes")
    comment = attributes.next_sibling if attributes else None
    if comment is None or comment.type != "comment":
        comment = declaration.prev_sibling
    while comment and comment.type == "comment":
        if walker.source.startswith(b"/**", comment.start_byte):
            return Docblock(walker, comment)
        comment = comment.prev_sibling
    return Docblock(walker, None)


class TypeReader:
    """Takes one type off the start of a text."""

    def __init__(self, walker: PhpWalker, text: str) -> None:
        self._walker, self._text, self._at = walker, text, 0

    @property
    def rest(self) -> str:
        return self._text[self._at :]

    def type(self, depth: int = 0) -> TypeRef:
        if is_too_deep(self._walker, depth):
            self._at = len(self._text)
            return UNWRITTEN
        options = [self._intersection(depth)]
        while self._takes("|"):
            options.append(self._intersection(depth))
        return joined(UNION, options)

    def _intersection(self, depth: int) -> TypeRef:
        parts = [self._array(depth)]
        while not _VARIABLE.match(self._text, self._at) and self._takes("&"):
            parts.append(self._array(depth))
        return joined(INTERSECTION, parts)

    def _array(self, depth: int) -> TypeRef:
        self._takes("?")
        type = self._single(depth)
        while depth < MAX_TYPE_DEPTH and self._takes("[]"):
            type, depth = array_of(type), depth + 1
        return type

    def _single(self, depth: int) -> TypeRef:
        start, word = self._at, self._next()
        if word == "(":
            inner = self.type(depth + 1)
            if self._takes(")"):
                return inner
            # This is a conditional type.
            self._skip_brackets(start)
            return UNWRITTEN
        if self._is_at("{"):
            self._skip_brackets(self._at)
        if self._is_at("(") and word.lstrip("\\").lower() in ("callable", "closure"):
            parameters = self._list(")", depth)
            return builtin_ref(
                FUNCTION, *parameters, self._array(depth + 1) if self._takes(":") else UNWRITTEN
            )
        return self._named(word, self._list(">", depth) if self._is_at("<") else ())

    def _named(self, word: str, arguments: tuple[TypeRef, ...]) -> TypeRef:
        if word in _ARRAYS:
            return array_of(*arguments[:2][::-1])
        if word == CLASS_STRING:
            return builtin_ref(CLASS_STRING, *arguments[:1] or [UNWRITTEN])
        if word in _SCALARS or word.endswith(_SCALAR_ENDS) or word[:1].isdigit() or word[:1] in ("'", '"'):
            return builtin_ref("scalar")
        if word == "$this":
            return self._walker.type_named(STATIC)
        if not re.fullmatch(r"[\w\\]+", word):
            return UNWRITTEN
        if (template := self._walker.named_type([word])).form != "named":
            return template
        type = self._walker.type_named(word)
        return TypeRef(type.form, type.parts, arguments) if type.form in ("named", "local") else type

    def _list(self, closer: str, depth: int) -> tuple[TypeRef, ...]:
        """Reads the types between the brackets that start here, or none if they cannot be read."""
        start, types = self._at, []
        self._next()
        while not self._takes(closer):
            self._takes("covariant")
            types.append(self.type(depth + 1))
            if variable := _VARIABLE.match(self._text, self._at):
                self._at = variable.end()
            self._takes("=")
            if not self._takes(",") and not self._text[self._at : self._at + 80].lstrip().startswith(closer):
                self._skip_brackets(start)
                return ()
        return tuple(types)

    def _skip_brackets(self, start: int) -> None:
        """Moves past the bracket that closes the first one after `start`."""
        opened, self._at = 0, len(self._text)
        for bracket in _BRACKET.finditer(self._text, start):
            opened += 1 if bracket[0] in "(<{" else -1
            if not opened:
                self._at = bracket.end()
                return

    def _is_at(self, sign: str) -> bool:
        return self._text.startswith(sign, self._at)

    def _next(self) -> str:
        token = _TOKEN.match(self._text, self._at)
        assert token
        self._at = token.end()
        return token[1]

    def _takes(self, expected: str) -> bool:
        start = self._at
        if self._next() != expected:
            self._at = start
        return self._at != start
