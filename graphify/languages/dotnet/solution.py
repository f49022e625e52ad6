"""The facts of a solution: the projects that it lists."""

import re
from collections.abc import Iterator

from msgspec.msgpack import encode

from graphify.languages.dotnet import markup
from graphify.languages.dotnet.records import ListedProject
from graphify.model.facts import Facts
from graphify.model.settings import Limits
from graphify.model.text import line_count
from graphify.toolkit.fingerprint import digest

_PROJECT = re.compile(r'Project\s*\(\s*"(?P<type>[^"]*)"\s*\)\s*=\s*"[^"]*"\s*,\s*"(?P<path>[^"]*)"')
# A solution folder and a web site are listed like projects, and have no project file.
_NO_FILE = ("{2150E333-8FDC-42A3-9474-1A3956D46DE8}", "{E24C65DC-7377-472B-9ABA-BC803B73C61A}")


def extract_sln(source: bytes, limits: Limits) -> Facts:
    lines = [line.strip() for line in source.decode().split("\n")]
    members: list[ListedProject] = []
    errors: list[int] = []
    for number, line in enumerate(lines, 1):
        if match := _PROJECT.match(line):
            if match["type"].upper() not in _NO_FILE:
                members.append(ListedProject(match["path"].strip(), number))
        elif line.startswith(("Project(", "<<<<<<<")):
            errors.append(number)
    meaningful = "".join(line for line in lines if not line.startswith("#"))
    return Facts(
        body=encode(members),
        end_line=line_count(source),
        fingerprint=digest("".join(meaningful.split()).encode()),
        diagnostic=f"syntax error at line {errors[0]}" if errors else "",
    )


def extract_slnx(source: bytes, limits: Limits) -> Facts:
    root, facts = markup.read(source, limits)
    facts.body = encode(list(_members(root)) if root else [])
    return facts


def _members(folder: markup.Element) -> Iterator[ListedProject]:
    for element in folder.children:
        if element.name == "Folder":
            yield from _members(element)
        elif element.name == "Project" and element.get("Type").lower() != "website":
            yield ListedProject(element.get("Path"), element.line)
