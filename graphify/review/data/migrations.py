"""Tells from a file's path what part it plays in the schema: a migration, its undoing or a test."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graphify.model import paths
from graphify.model.settings import Extensions
from graphify.registry.conventions import is_test_setup, usual_name
from graphify.registry.formats import format_of

_FOLDER = r"(?i).*migrat.*|alembic|changelogs?|evolutions|versions"
_NUMBERED = r"(?i)v?\d+[\W_].*"
_UNDOES = r"(?i)(?:.*[._-])?(?:down|undo|rollback|revert)\.sql|u\d[\d._]*__.*"
_UNDO_FOLDERS = ("down", "revert", "rollback", "undo")
_TEARS_DOWN = r"(?i).*(?:teardown|tear_down|reset|clean|uninstall|drop[_-]?(?:all|tables|schema)).*|drop\.sql"
_TEST = r"(?i)(?:^|/)(?:tests?|testing|testdata|fixtures?)/|(?:^|/)test_[^/]*$|_test\.\w+$"

Order = tuple[tuple[tuple[str, int], ...], ...]


def order(path: str) -> Order:
    """Returns a sort key for a path, in which numbers compare by value: `V2` comes before `V10`."""
    parts = [re.findall(r"([^0-9]*)([0-9]{0,30})", part) for part in path.split("/")]
    return tuple([tuple([(text, int(digits or -1)) for text, digits in part]) for part in parts])


def series(path: str) -> str:
    """Returns the folder whose files build on each other. Some tools give each migration a subfolder."""
    folder = paths.parent(path)
    return paths.parent(folder) if re.fullmatch(_NUMBERED, paths.name(folder)) else folder


def is_test(path: str) -> bool:
    return re.search(_TEST, path) is not None or is_test_setup(path)


class FileRoles(NamedTuple):
    """The questions about a path that depend on the `extensions` setting, or on a framework."""

    extensions: Extensions
    # The place of each migration that a framework knows.
    places: Mapping[str, Order] = {}

    def with_migrations(self, in_order: Sequence[str]) -> "FileRoles":
        """Returns the roles with these files as migrations. They swap places so as to run in this order."""
        return self._replace(places=dict(zip(in_order, sorted(map(order, in_order)), strict=True)))

    def order(self, path: str) -> Order:
        return self.places.get(path) or order(path)

    def language(self, path: str) -> str:
        format = format_of(path, self.extensions)
        return format.language if format else ""

    def is_sql(self, path: str) -> bool:
        return self.language(path) == "sql"

    def is_migration(self, path: str) -> bool:
        """Tells whether the file is run once, at its place in a sequence."""
        *folders, name = path.split("/")
        is_numbered = self.is_sql(path) and re.fullmatch(_NUMBERED, name) is not None
        return is_numbered or path in self.places or any(re.fullmatch(_FOLDER, folder) for folder in folders)

    def undoes(self, path: str, function: str = "") -> bool:
        """Tells whether the file or function is run only to roll a migration back."""
        *folders, name = usual_name(path, self.language(path)).split("/")
        if function.rpartition(".")[2] in ("downgrade", "down", "rollback", "backwards"):
            return self.is_migration(path)
        return re.fullmatch(_UNDOES, name) is not None or any(folder in _UNDO_FOLDERS for folder in folders)

    def drops_for_good(self, path: str) -> bool:
        """Tells whether a `DROP` here changes the schema. One in a test or reset script does not."""
        if self.is_migration(path):
            return True
        name = paths.name(usual_name(path, "sql"))
        return self.is_sql(path) and not is_test(path) and not re.fullmatch(_TEARS_DOWN, name)
