"""Prints, as JSON, what clang takes each written call to mean: `python clang_calls.py ROOT DATABASE_FOLDER`.

Needs clang's own Python bindings, and nothing of graphify. Clang resolves a call to a declaration. Its
definitions are those with the same symbol in any file of the build, which is how the linker would go on.
"""

import ctypes
import json
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from clang import cindex
from clang.cindex import CursorKind as Kind

CALLABLE = (Kind.FUNCTION_DECL, Kind.CXX_METHOD, Kind.CONSTRUCTOR, Kind.FUNCTION_TEMPLATE)


class Oracle:
    def __init__(self, root):
        self.root = root
        clang = shutil.which(
            "clang", path=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
        )
        self.resources = subprocess.check_output([clang, "-print-resource-dir"], text=True).strip()
        self.relative = cache(self._relative)
        self.lines = cache(lambda path: (root / path).read_bytes().split(b"\n"))
        self.definitions = defaultdict(set)
        self.sites = {}
        self.files = set()
        self.seen = set()

    def _relative(self, name):
        path = Path(name).resolve()
        return str(path.relative_to(self.root)) if path.is_relative_to(self.root) else None

    def place(self, cursor):
        """Where it is written, also inside a macro's arguments."""
        file, line, column = cindex.c_object_p(), ctypes.c_uint(), ctypes.c_uint()
        outputs = map(ctypes.byref, (file, line, column))
        cindex.conf.lib.clang_getFileLocation(cursor.location, *outputs, None)
        return (self.relative(cindex.File(file).name) if file else None, line.value, column.value - 1)

    def word_at(self, path, line, column):
        return re.match(rb"\w*", self.lines(path)[line - 1][column:])[0].decode()

    def read(self, command):
        os.chdir(self.root / command.directory)
        options = cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        unit = cindex.Index.create().parse(
            None, [*list(command.arguments)[1:], "-w", f"-resource-dir={self.resources}"], options=options
        )
        for fault in unit.diagnostics:
            print(fault, file=sys.stderr)
        for cursor in unit.cursor.get_children():
            if not cursor.location.is_in_system_header and (place := self.place(cursor))[0]:
                self.files.add(place[0])
                if (place, cursor.kind, cursor.spelling) not in self.seen:
                    self.seen.add((place, cursor.kind, cursor.spelling))
                    for each in cursor.walk_preorder():
                        self.note(each)

    def note(self, cursor):
        kind = cursor.kind
        if kind in CALLABLE and (
            cursor.is_definition() or cursor.is_pure_virtual_method() or cursor.is_default_method()
        ):
            self.definitions[cursor.get_usr()].add(self.place(cursor)[:2])
        elif kind == Kind.MACRO_INSTANTIATION and (macro := cursor.referenced):
            path, line, column = self.place(cursor)
            if self.lines(path)[line - 1][column + len(cursor.spelling) :].lstrip().startswith(b"("):
                home = self.place(macro)[:2]
                self.definitions[str(home)] = {home} if home[0] else set()
                self.sites[path, line, column] = ("macro", cursor.spelling, str(home))
        elif kind == Kind.CALL_EXPR and (callee := cursor.referenced) and callee.kind in CALLABLE:
            self.note_call(cursor, callee)

    def note_call(self, call, callee):
        name = callee.spelling.partition("<")[0]
        named = call
        if callee.kind != Kind.CONSTRUCTOR:
            names = (Kind.DECL_REF_EXPR, Kind.MEMBER_REF_EXPR)
            named = next((each for each in call.walk_preorder() if each.kind in names), call)
        place = self.place(named)
        if place[0] and self.word_at(*place) == name:
            callee = callee.specialized_template or callee
            self.sites.setdefault(place, (callee.kind.name.lower(), name, callee.get_usr()))


def main():
    oracle = Oracle(Path(sys.argv[1]).resolve())
    commands = cindex.CompilationDatabase.fromDirectory(sys.argv[2]).getAllCompileCommands()
    for command in {each.filename: each for each in commands}.values():
        oracle.read(command)
    rows = [
        (*place, kind, name, sorted(each for each in oracle.definitions[symbol] if each[0]))
        for place, (kind, name, symbol) in sorted(oracle.sites.items())
    ]
    json.dump({"files": sorted(oracle.files), "sites": rows}, sys.stdout)


if __name__ == "__main__":
    main()
