"""The small projects that fuzzing starts from: the texts in the tests, the fixtures and the parity pools."""

import ast
import importlib
import re
import textwrap
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.scenario import FIXTURES, split_files

TESTS = Path(__file__).parent.parent
_MAX_FILES = 40


def projects(draws):
    """Returns each project as bytes by path. Each parity pool gives `draws` of them."""
    found = [*_in_tests(), *_in_fixtures(), *(_in_pools(draws) if draws else ())]
    return [
        {path: content.encode() if isinstance(content, str) else content for path, content in files.items()}
        for files in found
    ]


def _in_tests():
    for path in sorted(TESTS.glob("*/**/test_*.py")):
        for literal in re.findall(r'(?s)\b[rfb]*""".*?"""|""".*?"""', path.read_text(encoding="utf-8")):
            if re.match(r'r?"""\s*#- ', literal):
                text = ast.literal_eval(literal)
                if re.match(r"\n*#- ", textwrap.dedent(text)):
                    yield split_files(text.encode(errors="replace").decode())


def _in_fixtures():
    for folder in sorted(FIXTURES.iterdir()):
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        if len(paths) <= _MAX_FILES:
            yield {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _in_pools(draws):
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
