"""Finds the callables whose names occur in a way that the graph does not account for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from graphify.model import ids, paths
from graphify.model.graph import Node
from graphify.model.records import HAS_FACTS
from graphify.registry.usage import usage_of
from graphify.sources.settings import FILES as SETTINGS_FILES
from graphify.store.database import Store
from graphify.unseen.code import CodeText, CodeTexts, numbered_matches
from graphify.unseen.text import Passage, UnlinkedText
from graphify.unseen.usage.edges import Uses, is_called_implicitly

_WORD = re.compile(r"\w+")
_ONLY_WORDS = bytes(byte if byte < 128 and _WORD.match(chr(byte)) else 32 for byte in range(256))

_OUR_TABLE = re.compile(rb"^\[\[?tool\.graphify\b.*\n(?:(?!\[).*\n)*", re.MULTILINE)
_OUR_VERDICT = re.compile(rb'\{\s*"format": ?\d+,\s*"passed"')


def _without_our_own(passage: Passage) -> bytes:
    """Leaves out the settings that silence a finding, and a saved verdict. They name what is not in use."""
    own_settings, shared_settings = SETTINGS_FILES
    if passage.path == own_settings or _OUR_VERDICT.match(passage.text):
        return b""
    return _OUR_TABLE.sub(b"", passage.text) if passage.path == shared_settings else passage.text


def _word(label: str) -> str:
    """Returns what to search for: the name without a sigil such as `#` or `$`."""
    return max(_WORD.findall(label), key=len, default=label)


class Mentions:
    """Searches strings, unread files and code for some names. The name of a file is not sought in code."""

    def __init__(self, wanted: Iterable[Node], local: set[str], uses: Uses) -> None:
        """`local` holds the ids of those that only their own file can name."""
        self._uses = uses
        self._local = local
        # The definitions that have not been found yet, by name.
        self._pending: dict[str, list[Node]] = defaultdict(list)
        for node in wanted:
            self._pending[_word(node.label)].append(node)
        self._ascii = {word.encode() for word in self._pending if word.isascii()}
        self._other = [word for word in self._pending if not word.isascii()]
        # By file and name: the lines on which the graph knows what the name means, and what it means there.
        self._meanings: dict[tuple[str, str], dict[int, list[Node]]] = defaultdict(lambda: defaultdict(list))
        # An external of that name tells nothing: it may be our own code, behind a path that we cannot follow.
        named = {
            id: word
            for id, node in uses.nodes.items()
            if node.line and not node.is_file and (word := _word(node.label)) in self._pending
        }
        for id, word in named.items():
            node = uses.nodes[id]
            self._meanings[node.file, word][node.first_line].append(node)
        for edge in uses.edges:
            if edge.target in named:
                for line in edge.lines:
                    self._meanings[edge.file, named[edge.target]][line].append(uses.nodes[edge.target])

    def found(self, store: Store, sources: CodeTexts) -> set[str]:
        """Returns the ids of the nodes whose names occur."""
        wanted = self._pending_ids()
        files = store.files()
        unlinked = UnlinkedText(store, sources.read)
        parsed = {path for path in sources.nodes if files[path].status in HAS_FACTS} - unlinked.templates
        for passage in (*unlinked.strings, *(each for each in unlinked.unread if each.path not in parsed)):
            self._search_text(ids.source_file(passage.path), _without_our_own(passage))
        for file in map(sources.at, sorted(parsed)):
            if file.node.file_type == "code" or file.node.file.endswith(file.usage.documents_with_code):
                self._search_code(file, store)
        return wanted - self._pending_ids()

    def _pending_ids(self) -> set[str]:
        return {node.id for nodes in self._pending.values() for node in nodes}

    def _words_in(self, data: bytes) -> list[str]:
        words = [word.decode() for word in self._ascii.intersection(data.translate(_ONLY_WORDS).split())]
        words += [word for word in self._other if word.encode() in data]
        return [word for word in words if self._pending[word]]

    def _search_text(self, file: str, data: bytes) -> None:
        for word in self._words_in(data):
            meanings = self._meanings.get((file, word), {})
            # Only a definition's own file, and one that refers to a namesake, needs a closer look.
            lines = _lines_with(word, data.decode(errors="replace")) if meanings else [0]
            self._rule_out(word, file, {at: meanings.get(at, []) for at in lines}, self._pending[word])

    def _search_code(self, file: CodeText, store: Store) -> None:
        name = file.node.file
        possible = {
            word: nodes for word in self._words_in(file.data) if (nodes := self._nameable(word, name))
        }
        if not possible:
            return
        code = file.bare_code()
        calls = store.call_sites(ids.path_of(file.node.id))
        unresolved = {(_word(call.name), call.line) for call in calls if not call.targets}
        for word, nodes in possible.items():
            meanings = self._meanings.get((name, word), {})
            lines = {
                at: [] if (word, at) in unresolved else meanings.get(at, []) for at in _lines_with(word, code)
            }
            self._rule_out(word, name, lines, nodes)

    def _nameable(self, word: str, file: str) -> list[Node]:
        """Returns the pending definitions that the word can mean in a file's code."""
        # A file that has a function of this name, and no tie to ours, means its own throughout.
        meanings = self._meanings.get((file, word), {}).values()
        has_own = any(each.kind == "function" for meant in meanings for each in meant)
        return [
            node
            for node in self._pending[word]
            if not node.is_file and not (has_own and node.kind == "function" and self._is_apart(file, node))
        ]

    def _is_apart(self, file: str, node: Node) -> bool:
        return (
            paths.parent(file) != paths.parent(node.file) and (file, ids.file_of(node.id)) not in self._ties
        )

    @cached_property
    def _ties(self) -> set[tuple[str, str]]:
        return {(edge.file, ids.file_of(edge.target)) for edge in self._uses.edges}

    def _rule_out(self, word: str, file: str, lines: dict[int, list[Node]], possible: list[Node]) -> None:
        """Stops looking for those that one of the lines may name. Each line comes with its known meanings."""
        named = {
            node.id
            for node in possible
            if any(
                self._can_name(node, file, at) and not self._is_another(node, meant, file, at)
                for at, meant in lines.items()
            )
        }
        self._pending[word] = [node for node in self._pending[word] if node.id not in named]

    def _can_name(self, node: Node, file: str, line: int) -> bool:
        if file != node.file:
            return node.id not in self._local
        return not node.is_file and not node.first_line <= line <= (node.end_line or 0)

    def _is_another(self, node: Node, meant: list[Node], file: str, line: int) -> bool:
        """Tells whether the name on a line is known to mean something other than the node."""
        if node.kind != "method" or any((each.file, each.line) == (file, line) for each in meant):
            return bool(meant)
        return bool(meant) and not any(self._may_stand_in(node, each) for each in meant)

    def _may_stand_in(self, method: Node, other: Node) -> bool:
        """Tells whether a call of another member may reach the method, since its class fits as well."""
        own, theirs = self._uses.parent(method), self._uses.parent(other)
        if own is None or theirs is None or theirs.is_file:
            return False
        if theirs.kind == "type" or not usage_of(method).duck_typing:
            return theirs.kind == "type"
        return len(self._method_names(own) & self._method_names(theirs)) > 1

    def _method_names(self, holder: Node) -> set[str]:
        members = self._uses.members[holder.id]
        return {each.label for each in members if each.kind == "method" and not is_called_implicitly(each)}


def _lines_with(word: str, text: str) -> Iterator[int]:
    whole_word = rf"{re.escape(word)}(?<!\w{re.escape(word)})(?!\w)"
    return (line for line, _ in numbered_matches(whole_word, text))
