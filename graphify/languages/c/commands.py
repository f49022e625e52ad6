"""Reads `compile_commands.json`: which files are compiled, and with which include folders."""

import posixpath
import re
from collections.abc import Iterator

from msgspec import DecodeError, Struct, json, msgpack

from graphify.model.facts import Facts
from graphify.model.settings import Limits

# The key of one command that pools them all, for unlisted files such as headers. Other keys are file names.
ALL_FILES = "/"
# The options that name a folder, in the order in which a compiler searches them.
_OPTIONS = ("-iquote", "-I", "/I", "--include-directory=", "-isystem", "-idirafter")
# The pooled command keeps about this many files, from which the linker tells where the root lies.
_SAMPLES = 20


class Command(Struct, array_like=True, frozen=True, gc=False):
    """The files and include folders of a command. Paths are absolute, or relative to the database."""

    files: tuple[str, ...]
    folders: tuple[str, ...]


class _Entry(Struct):
    file: str
    directory: str = ""
    command: str = ""
    arguments: list[str] = []


def extract(source: bytes, limits: Limits) -> Facts:
    try:
        entries = json.decode(source, type=list[_Entry])
    except (DecodeError, RecursionError) as error:
        return Facts(diagnostic=f"not a compilation database: {error}")
    commands: dict[str, list[Command]] = {}
    for entry in entries:
        file = _join(entry.directory, entry.file)
        folders = tuple([_join(entry.directory, folder) for folder in _folders(entry)])
        commands.setdefault(posixpath.basename(file), []).append(Command((file,), folders))
    listed = [command for same in commands.values() for command in same]
    files = sorted({command.files[0] for command in listed})
    all_folders = dict.fromkeys(folder for command in listed for folder in command.folders)
    commands[ALL_FILES] = [Command(tuple(files[:: len(files) // _SAMPLES + 1]), tuple(all_folders))]
    return Facts(interface={key: msgpack.encode(value) for key, value in commands.items()})


def _join(directory: str, path: str) -> str:
    directory, path = (re.sub(r"^([A-Za-z]):", r"/\1", each.replace("\\", "/")) for each in (directory, path))
    return posixpath.normpath(posixpath.join(directory, path))


def _folders(entry: _Entry) -> Iterator[str]:
    words = entry.arguments or [
        re.sub(r"""["']|\\(?= )""", "", word)
        for word in re.findall(r"""(?:\\[ "]|"[^"]*"|'[^']*'|\S)+""", entry.command)
    ]
    for option in _OPTIONS:
        for word, following in zip(words, [*words[1:], ""], strict=False):
            if word.startswith(option):
                yield word.removeprefix(option) or following
