"""Turns one file's facts, with look-ups into the others, into its part of the graph.

It runs in a worker, or in the main process.
"""

import gc
import os
import sqlite3

from msgspec import Struct

from graphify.engine import debug
from graphify.engine.derived import FileLookup
from graphify.engine.frameworks import is_foreign_markup, link_frameworks, link_own_passes
from graphify.engine.graph_records import linked_file
from graphify.engine.interfaces import Interfaces
from graphify.engine.lookup import NotRead
from graphify.engine.tree import Tree
from graphify.model import ids, paths
from graphify.model.errors import GraphifyError
from graphify.model.extracted import decode_facts
from graphify.model.facts import Facts
from graphify.model.formats import UNKNOWN_LANGUAGE, Format
from graphify.model.links import Links
from graphify.model.records import FOREIGN_MARKUP
from graphify.model.settings import Settings
from graphify.registry import loading
from graphify.registry.formats import all_formats
from graphify.store.derived import StoredTable
from graphify.store.interfaces_copy import InterfacesCopy
from graphify.store.transaction import Linked

# These are no fault of the file or of its language, and end the run.
FATAL = (GraphifyError, ImportError, MemoryError, OSError, sqlite3.Error)
# A linker that remembers more answers than this forgets them all. Each takes some 400 bytes.
_MOST_REMEMBERED = 2_000_000


class LinkJob(Struct, array_like=True, gc=False):
    path: bytes
    # The name of the format.
    format: str
    # Empty for a file that has none, which becomes a bare node.
    facts: bytes


class Done(Struct, array_like=True, tag=True, gc=False):
    linked: Linked
    # The derived tables that had to be worked out.
    tables: list[StoredTable]


class Waiting(Struct, array_like=True, tag=True, gc=False):
    """The file cannot be linked until another, which is read only on demand, has been read."""

    needs: bytes


class Linker:
    """Links the files of one update, and remembers the answers that they share."""

    def __init__(self, tree: Tree, interfaces: Interfaces, settings: Settings) -> None:
        self.lookup = FileLookup(tree, interfaces, settings)
        # The last file that had to wait: its language, the folder that probably waits too, and for what.
        self._waiting: tuple[str, str, str] | None = None

    def make_room(self) -> None:
        """Forgets the remembered answers if they are too many. Call it once the new tables are stored."""
        if self.lookup.remembered() > _MOST_REMEMBERED:
            self.lookup.forget()
            gc.collect()

    def link(self, job: LinkJob) -> Done | Waiting:
        path, format = paths.decode(job.path), all_formats()[job.format]
        if self._waiting:
            language, folder, needs = self._waiting
            is_alike = language == format.language and folder in paths.ancestors(path)
            if is_alike and self.lookup.interfaces.interface(needs) is None:
                return Waiting(paths.encode(needs))
        self.lookup.own_path = path
        try:
            with loading.room_to_recurse(self.lookup.settings.limits):
                linked = self._link(path, format, decode_facts(job.facts) if job.facts else None)
            return Done(linked, self.lookup.take_new_tables())
        except NotRead as unread:
            self.lookup.take_questions()
            # A configuration file bears on all that lies below it, so trying those files would be wasted.
            above = paths.parent(unread.path)
            folder = above if above in paths.ancestors(path) else paths.parent(path)
            self._waiting = format.language, folder, unread.path
            return Waiting(paths.encode(unread.path))
        finally:
            debug.print_limits_reached("linking", ids.source_file(path))

    def _link(self, path: str, format: Format, facts: Facts | None) -> Linked:
        """Runs the language's linker. If it fails, the file keeps only its definitions."""
        failure = ""
        if facts and facts.read_as:
            format = all_formats()[facts.read_as]
        elif not facts and format.recognizer:
            format = format._replace(language=UNKNOWN_LANGUAGE)
        if facts and format.linker:
            try:
                links = Links()
                file = loading.function(format.linker)(path, facts.body, self.lookup, links)
                link_own_passes(path, format, facts.framework_bodies, self.lookup, links)
                if file:
                    link_frameworks(file, facts, format.framework_language, links)
                skipped = FOREIGN_MARKUP * is_foreign_markup(format, facts, self.lookup)
                # The questions are taken last: a failure to encode the links must not lose them.
                linked = linked_file(path, format, facts, links, self.lookup.questions(), skipped)
                self.lookup.take_questions()
                return linked
            except FATAL:
                raise
            except Exception as error:  # noqa: BLE001
                failure = debug.describe_failure("linking", ids.source_file(path), error)
        return linked_file(path, format, facts or Facts(), Links(), self.lookup.take_questions(), failure)


class Project(Struct, array_like=True):
    """All that a worker needs before it can link."""

    visible: list[bytes]
    # The path of the file that `InterfacesCopy` reads.
    interfaces: bytes
    settings: Settings


# The state of a worker, which `start_in_worker` sets for the two functions below it.
_worker_linker: Linker
_worker_interfaces: InterfacesCopy


def start_in_worker(project: Project) -> None:
    global _worker_linker, _worker_interfaces
    tree = Tree(dict.fromkeys(map(paths.decode, project.visible)), project.settings.extensions)
    _worker_interfaces = InterfacesCopy(os.fsdecode(project.interfaces))
    _worker_linker = Linker(tree, _worker_interfaces, project.settings)


def resume_in_worker(_: None) -> None:
    """Takes in what was added to the copy since the last jobs."""
    _worker_interfaces.open_again()
    _worker_linker.make_room()


def link_in_worker(job: LinkJob) -> Done | Waiting:
    return _worker_linker.link(job)
