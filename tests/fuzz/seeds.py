"""The small projects that fuzzing starts from: the texts in the tests, the fixtures and the parity pools."""

import ast
import importlib
import re
import textwrap
from collections import Counter
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from graphify.registry.formats import possible_format_of
from tests.scenario import FIXTURES, split_files

TESTS = Path(__file__).parent.parent
_MAX_FILES = 40
_FILE_HEADING = re.compile(r"^#- (.+)", re.MULTILINE)
_PATH = re.compile(r"\A[\w/.-]*\.\w+(?=::|\Z)")
_CODE = re.compile(r"\n.|[{<=;@]")


def projects(draws):
    """Returns each project as bytes by path. Each parity pool gives `draws` of them."""
    found = [*_in_tests(), *_in_fixtures(), *(in_pools(draws) if draws else ())]
    return [
        {path: content.encode() if isinstance(content, str) else content for path, content in files.items()}
        for files in found
        if not any(path.startswith("/") or ".." in path.split("/") for path in files)
    ]


def _in_tests():
    for module in sorted(TESTS.glob("*/**/test_*.py")):
        statements = ast.parse(module.read_bytes()).body if module.parent.name != "fuzz" else []
        texts = [_texts_in(statement) for statement in statements]
        # A test's files often build on those in the module's constants.
        shared = {}
        usual = Counter(path for each in texts for path in _paths_in(each)).most_common(1)
        for statement, each in zip(statements, texts, strict=True):
            files = {}
            for text in filter(_FILE_HEADING.search, each):
                files |= split_files(text)
                yield (shared if len(shared) < _MAX_FILES else {}) | files
            if isinstance(statement, ast.Assign):
                shared |= files
            # Any other text that looks like code is taken for the content of a file that the test names.
            path = next(iter(_paths_in(each) or dict(usual)), None)
            yield from ({path: text} for text in each if path and _CODE.search(text) and "#- " not in text)


def _texts_in(statement):
    values = [node.value for node in ast.walk(statement) if isinstance(node, ast.Constant)]
    texts = [value.encode(errors="replace").decode() for value in values if isinstance(value, str)]
    return [textwrap.dedent(text) for text in texts if "\0" not in text]


def _paths_in(texts):
    paths = [path for text in texts for path in _FILE_HEADING.findall(text) or _PATH.findall(text)]
    return list(filter(possible_format_of, paths))


def _in_fixtures():
    for folder in sorted(FIXTURES.iterdir()):
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        if len(paths) <= _MAX_FILES:
            yield {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def in_pools(draws):
    """Returns `draws` projects from each parity pool, as contents by path."""
    found = []
    chosen = settings(
        max_examples=draws,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    for path in sorted((TESTS / "parity").glob("[a-z]*.py")):
        if not path.stem.startswith("test_"):
            pool = st.fixed_dictionaries(importlib.import_module(f"tests.parity.{path.stem}").FILES)
            chosen(given(pool)(lambda files: found.append(files)))()
    return found
