"""The extractors for Vue, Svelte and Astro components, which read their scripts and their templates."""

import re
from collections.abc import Callable
from itertools import zip_longest

from tree_sitter import Node, Parser

from graphify.languages.javascript import terms
from graphify.languages.javascript.components import (
    astro_markup,
    astro_script,
    svelte_markup,
    svelte_script,
    vue_markup,
    vue_script,
)
from graphify.languages.javascript.components.template import Template, decoded
from graphify.languages.javascript.components.walk import TemplateWalk
from graphify.languages.javascript.extraction import script
from graphify.languages.javascript.extraction.grammar import Dialect, Grammar
from graphify.languages.javascript.extraction.symbols import declare_member
from graphify.languages.javascript.extraction.walker import ScriptWalker
from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.model.settings import Limits
from graphify.toolkit import strings
from graphify.toolkit.fingerprint import Span, digest
from graphify.toolkit.outline import FILE
from graphify.toolkit.rewriting import spaces

_DIALECTS: dict[str, Dialect] = {"ts": "typescript", "typescript": "typescript", "tsx": "tsx"}

# Walks the template of one kind of component, after its script.
_Reader = Callable[[ScriptWalker, Node, Template, TemplateWalk, str], None]


def vue(source: bytes, limits: Limits, interests: Interests) -> Facts:
    return _Component(source, vue_markup.read, vue_script.read, limits).extract(interests)


def svelte(source: bytes, limits: Limits, interests: Interests) -> Facts:
    return _Component(source, svelte_markup.read, svelte_script.read, limits).extract(interests)


def astro(source: bytes, limits: Limits, interests: Interests) -> Facts:
    return _Component(source, astro_markup.read, astro_script.read, limits).extract(interests)


class _Component:
    def __init__(self, source: bytes, scan: Callable[[str], Template], read: _Reader, limits: Limits) -> None:
        # With one character for each byte, offsets in the text are offsets in the source.
        self._source, self._text = source, source.decode("latin-1")
        self._template, self._read, self._limits = scan(self._text), read, limits
        self._unknown_names: list[Span] = []
        self._broken_line = 0
        self.appendix = bytes(self._template.appendix)

    def extract(self, interests: Interests) -> Facts:
        source = self._source
        # Everything but the scripts becomes blanks, so that the code keeps its lines and columns.
        code = bytearray(spaces(source))
        markup, scripts, position = [], [], 0
        dialect: Dialect = "javascript"
        for start, end, language, _ in self._template.scripts:
            code[start:end] = source[start:end]
            dialect = _DIALECTS.get(language, dialect)
            markup.append(source[position:start])
            scripts.append(source[start:end])
            position = end
        script.refuse_minified(b"".join(scripts), self._limits)
        facts = script.extract(bytes(code), dialect, self._limits, interests, self)
        outside = re.sub(rb"(?s)<!--.*?(?:-->|\Z)|\s+", b"", b"".join([*markup, source[position:]]))
        facts.fingerprint = digest(facts.fingerprint.encode() + outside)
        unread = [(one.start, one.start + len(one.value)) for one in self._template.unread]
        own = strings.only(source, [*unread, *self._unknown_names])
        lines = zip_longest(own.split(b"\n"), facts.strings.split(b"\n"), fillvalue=b"")
        facts.strings = b"\n".join(map(b"".join, lines))
        if self._broken_line and not facts.diagnostic:
            facts.diagnostic = f"syntax error at line {self._broken_line}"
        return facts

    def walk(self, walker: ScriptWalker, root: Node, parsed_by: Grammar) -> terms.Markup:
        template = self._template
        walker.outline.spans[FILE] = [(0, len(self._source))]
        for specifier, start in template.sources:
            line = template.lines.point(start)[0] + 1
            walker.dependencies.append(
                terms.Dependency(terms.Import(decoded(specifier)), line, "imports", [], True)
            )
        walk = TemplateWalk(walker, template, root, Parser(parsed_by.parser.language), self._limits)
        self._read(walker, root, template, walk, self._text)
        # A component is its file's default export, unless the script has one of its own.
        symbol = declare_member(walker, "", ":default")
        if not symbol.node and symbol.value is None:
            symbol.node = terms.WHOLE_FILE
        self._note_unknown_names(walker, walk)
        self._broken_line = walk.broken_line
        free = {(ref.key, line): ref for ref, line in walk.free}
        return terms.Markup(walk.tags, [(name, line, ref) for (name, line), ref in free.items()])

    def _note_unknown_names(self, walker: ScriptWalker, walk: TemplateWalk) -> None:
        """Keeps the names that the file declares nowhere among its strings: a global mixin may have them."""
        members = {key.rpartition(".")[2] for key in walker.symbols}
        unknown = {
            (ref.key, line)
            for ref, line in walk.free
            if ref.key not in members and ref.key not in walker.module.values
        }
        for word in re.finditer(r"[\w$]+", self._text, re.ASCII) if unknown else ():
            if (word[0], self._template.lines.point(word.start())[0] + 1) in unknown:
                self._unknown_names.append(word.span())
