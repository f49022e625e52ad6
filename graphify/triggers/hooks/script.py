"""Adds our line to one hook file, and takes it out again.

A shell script gets the line in place. Any other hook is set aside, and called from a script of ours.
"""

import os
import re
import stat
import sys
from contextlib import suppress

from graphify.model.errors import GraphifyError
from graphify.store import folder
from graphify.triggers.hooks.state import INDEX_HOOK

# This ends every line that we write into a hook.
_MARK = b" # graphify-incremental\n"
_POSIX_SHEBANG = b"#!/bin/sh\n"
# On Windows, pre-commit runs a hook that it has set aside by this line, and finds `sh` only by its name.
_WINDOWS_SHEBANG = b"#!/usr/bin/env sh\n"
_SHEBANG = _WINDOWS_SHEBANG if sys.platform == "win32" else _POSIX_SHEBANG
# Shell for the folder of the running script. On Windows, pre-commit puts a backslash before its name.
_OWN_FOLDER = r"${0%[/\\]*}" if sys.platform == "win32" else "${0%/*}"
_OUR_FILE_NOTICE = b"# `graphify hook uninstall` removes this file." + _MARK
_SHELL = re.compile(rb"#![ \t]*(\S*/env[ \t]+|\S*/)(sh|ash|bash|dash|ksh|zsh)([ \t]+-\w+)*[ \t]*\n")
# A script that hands itself to another interpreter, which would not understand our line.
_POLYGLOT = re.compile(rb"(?m)^(?>.*?exec\b).*[ \t]\"?\$\{?0\}?\"?[ \t]")
_ASIDE = ".before-graphify"
_CHAINED = re.compile(re.escape(_ASIDE.encode()) + rb'/([a-z.-]+)"')


def call(hook: str, git_folder: str = "$(git rev-parse --git-common-dir)") -> str:
    """Returns a line of shell that runs the shim. It does nothing in a clone where we are not installed."""
    # When `git status` or `git add` writes the index, both arguments are 0, and no process may be started.
    unless = '[ "$1$2" = 00 ] || ' if hook == INDEX_HOOK else ""
    return f'g="{git_folder}/graphify/hook.sh"; {unless}[ ! -f "$g" ] || /bin/sh "$g" {hook} "$@"'


def calls_shim(path: str, hook: str) -> bool:
    lines = (folder.read(path) or b"").splitlines()
    wanted = re.compile(rb"[^#]*graphify/hook\.sh.* " + hook.encode())
    return any(map(wanted.match, lines))


def add(path: str, line: str) -> None:
    ours = line.encode() + _MARK
    content = folder.read(path) or b""
    if _is_shell_script(path, content):
        first, _, rest = content.partition(b"\n")
        if ours not in rest:
            kept = [
                each
                for each in rest.splitlines(keepends=True)
                if not (each.endswith(_MARK) and b"/hook.sh" in each)
            ]
            _write(path, b"".join([first, b"\n", ours, *kept]), stat.S_IMODE(os.stat(path).st_mode))
        return
    if _OUR_FILE_NOTICE in content and not os.path.islink(path):  # It has only lost the permission to run.
        os.chmod(path, 0o755)
        return
    chain = b""
    if os.path.lexists(path):
        _set_aside(path)
        chain = _call_of_earlier(path)
    _write(path, _SHEBANG + ours + _OUR_FILE_NOTICE + chain, 0o755)


def remove(path: str) -> None:
    content = folder.read(path) or b""
    if _MARK not in content or os.path.islink(path):
        return
    lines = content.splitlines(keepends=True)
    rest = b"".join(line for line in lines if not line.endswith(_MARK))
    # The name is read, not assumed: a hook manager may have renamed our script.
    named = _CHAINED.search(content)
    earlier = os.path.join(os.path.dirname(path), named[1].decode()) if named else path
    if _OUR_FILE_NOTICE not in content or rest not in (_POSIX_SHEBANG, _WINDOWS_SHEBANG):
        # If another tool has added to our script, that must stay, and so must the call of what we set aside.
        kept = [line for line in lines if line == _call_of_earlier(earlier) or not line.endswith(_MARK)]
        _write(path, b"".join(kept), stat.S_IMODE(os.stat(path).st_mode))
    elif named and os.path.lexists(_aside_path(earlier)):
        os.replace(_aside_path(earlier), path)
        remove(path)  # It has our line if it was disabled between two installations.
    else:
        os.unlink(path)


def clear_aside(hooks: str) -> None:
    """Removes the links that stood in for the other files of the hooks folder, once nothing needs them."""
    aside = hooks + _ASIDE
    with suppress(FileNotFoundError):
        names = os.listdir(aside)
        if all(_is_neighbour_link(hooks, name) for name in names):
            for name in names:
                os.unlink(os.path.join(aside, name))
            os.rmdir(aside)


def _is_shell_script(path: str, content: bytes) -> bool:
    runs = os.access(path, os.X_OK) and not os.path.islink(path)
    return runs and bool(_SHELL.match(content)) and b"\0" not in content and not _POLYGLOT.search(content)


def _aside_path(path: str) -> str:
    hooks, name = os.path.split(path)
    return os.path.join(hooks + _ASIDE, name)


def _call_of_earlier(path: str) -> bytes:
    """Returns the line that calls the hook that was set aside."""
    hooks, name = os.path.split(_aside_path(path))
    earlier = f'"{_OWN_FOLDER}/../{os.path.basename(hooks)}/{name}"'
    return os.fsencode(f'[ ! -x {earlier} ] || {earlier} "$@" || exit') + _MARK


def _set_aside(path: str) -> None:
    """Moves a hook to the folder `hooks.before-graphify`.

    Hooks act on their own name, and find files from their own folder. So it keeps its name and its depth,
    and the new folder gets a link to each of its old neighbours.
    """
    hooks, name = os.path.split(path)
    target = _aside_path(path)
    os.makedirs(hooks + _ASIDE, exist_ok=True)
    if _is_neighbour_link(hooks, name):
        os.unlink(target)
    elif os.path.lexists(target):
        raise GraphifyError(f"{target} holds a hook that {path} has since replaced; delete one of the two")
    os.rename(path, target)
    for neighbour in os.listdir(hooks):
        if not neighbour.endswith(".sample"):
            with suppress(OSError):  # It is there already, or Windows allows no links.
                os.symlink(_neighbour_link(hooks, neighbour), os.path.join(hooks + _ASIDE, neighbour))


def _neighbour_link(hooks: str, name: str) -> str:
    return os.path.join(os.pardir, os.path.basename(hooks), name)


def _is_neighbour_link(hooks: str, name: str) -> bool:
    link = os.path.join(hooks + _ASIDE, name)
    return os.path.islink(link) and os.readlink(link) == _neighbour_link(hooks, name)


def _write(path: str, content: bytes, mode: int) -> None:
    folder.replace(path, [content])
    os.chmod(path, mode)
