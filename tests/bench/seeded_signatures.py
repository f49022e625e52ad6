"""Changes signatures in a compiled project one at a time, and compares the review with the compiler.

python -m tests.bench.seeded_signatures REPOSITORY --language c|cpp|rust|go [--setup COMMAND] -- BUILD COMMAND

A function gets one more parameter, in its definition and its prototypes, or a Go interface gets one more
method. The build command runs in a clone, and must go on after an error, as `make -k` does. Text patterns
choose the edits, so the graph has no say in them. Read the project's build files first: they are run.
"""

import argparse
import random
import re
import subprocess
from collections import Counter
from pathlib import Path

import graphify
from tests.bench.false_alarms import clone_of, findings_between, git

_SUFFIXES = {"c": (".c", ".h"), "cpp": (".cc", ".cpp", ".h", ".hpp"), "rust": (".rs",), "go": (".go",)}
# Each pattern has the name as group 1, and ends where the new text goes.
_C_HEAD = (
    r"(?m)^ {0,2}(?!return|else|typedef|delete|new)\w[\w:<>]*(?:[ *&]+\w[\w:<>]*)*?[ *&]+(?:\w+::)*(%s)\("
)
_HEADS = {
    "c": _C_HEAD,
    "cpp": _C_HEAD,
    "rust": r"\bfn (%s)(?:<[^(]*>)?\((?:\s*&?(?:mut )?self\b,?)?",
    "go": r"(?m)^type (%s) interface \{\n",
}
_ERROR = re.compile(r"(?m)^(?:vet: )?(\S+?):(\d+):\d+: (?!warning|note)(.*)")
# The errors that are about a call's arguments or a missing method, as opposed to what follows from those.
_BREAK = re.compile(r"too few arg|no matching function|E0061|missing method|does not implement")


def seed(match, language):
    """The text of a head with the new parameter or method."""
    head, is_empty = match[0], re.match(r"\s*(void)?\s*\)", match.string[match.end() :])
    if language == "go":
        return head + "\tSeeded()\n"
    if language == "rust":
        return head + ("" if head.endswith(("(", ",")) else ", ") + "_seeded: (), "
    return head + "int seeded" + ("" if is_empty else ", ")


def mutate(clone, files, language, name):
    pattern = re.compile(_HEADS[language] % name)
    for path, text in files.items():
        if (changed := pattern.sub(lambda match: seed(match, language), text)) != text:
            (clone / path).write_text(changed.replace("int seededvoid", "int seeded"))


def build(clone, command, files):
    """The places of the compiler's errors, each with its message."""
    done = subprocess.run(command, cwd=clone, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    errors = {}
    for written, line, message in _ERROR.findall(done.stdout):
        path = written.removeprefix(f"{clone}/").lstrip("./")
        if path in files:
            errors[path, int(line)] = errors.get((path, int(line)), "") + message
    assert errors or not done.returncode, done.stdout[-2000:]
    return errors


def compare(name, errors, findings, totals):
    """Counts one change. A compiler may name a later line of a call than the one that has its name."""
    ours = Counter((each.file, each.line) for _, each in findings if each.severity == "error")
    breaks = {place for place, message in errors.items() if _BREAK.search(message)}
    missed = {(path, line) for path, line in breaks if not any(ours[path, line - up] for up in range(4))}
    extra = {(path, line) for path, line in ours if not any((path, line + at) in errors for at in range(4))}
    totals.update(changes=1, breaking=bool(breaks), caught=bool(breaks and ours), sites=len(breaks))
    totals.update(missed=len(missed), unconfirmed=len(extra), alarms=bool(ours and not errors))
    for label, places in (("missed", missed), ("unconfirmed", extra)):
        if places:
            print(f"{name}: {label} {len(places)}:", *(f"{path}:{line}" for path, line in sorted(places)[:4]))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("build", nargs="+")
    parser.add_argument("--language", choices=_HEADS, required=True)
    parser.add_argument("--setup", default="true", help="a shell command that configures the clone")
    parser.add_argument("--under", default="", help="change only what files with this prefix define")
    parser.add_argument("--changes", type=int, default=20)
    arguments = parser.parse_args()
    language, totals = arguments.language, Counter()
    with clone_of(arguments.repository) as clone:
        subprocess.run(arguments.setup, shell=True, cwd=clone, check=True, stdout=subprocess.DEVNULL)
        paths = [path for path in git(clone, "ls-files").splitlines() if path.endswith(_SUFFIXES[language])]
        files = {path: (clone / path).read_text() for path in paths}
        assert not build(clone, arguments.build, files), "the project does not compile as it is"
        texts = [text for path, text in files.items() if path.startswith(arguments.under)]
        names = sorted({name for text in texts for name in re.findall(_HEADS[language] % r"\w+", text)})
        base = git(clone, "rev-parse", "HEAD")
        graphify.update(clone)
        for name in random.Random(0).sample(names, min(arguments.changes, len(names))):
            mutate(clone, files, language, name)
            git(clone, "commit", "--quiet", "--all", "--message", name)
            findings = findings_between(clone, base, git(clone, "rev-parse", "HEAD"))
            compare(name, build(clone, arguments.build, files), findings, totals)
            git(clone, "reset", "--quiet", "--hard", base)
    print(
        "{changes} changes, {breaking} break a use: {caught} of those fail, and {alarms} that compile fail.\n"
        "{sites} broken uses: {missed} missed. {unconfirmed} errors that the compiler lacks.".format_map(
            totals
        )
    )


if __name__ == "__main__":
    main()
