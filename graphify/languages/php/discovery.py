"""Finds the tests that PHPUnit and Pest collect, and the files that they load first."""

import re
from collections.abc import Iterator, Set
from xml.etree import ElementTree

from graphify.model import paths
from graphify.model.runners import Codebase, Discovery, RunnerSetup, is_below, nearest_folder

from . import composer
from .suites import SETTINGS


def project_of(codebase: Codebase, path: str) -> str:
    """Returns the folder in which the runner of a test is started."""
    folder = nearest_folder(codebase, path, *SETTINGS)
    return (nearest_folder(codebase, path, "composer.json") or "") if folder is None else folder


def discover(codebase: Codebase, sources: Set[str], named: Set[str]) -> Discovery:
    projects: dict[str, set[str]] = {}
    for path in sources:
        projects.setdefault(project_of(codebase, path), set()).add(path)
    tests, elsewhere, setups = set(named), set(), []
    for folder, own in sorted(projects.items()):
        settings = _settings(codebase, folder)
        suites = list(settings.iter("testsuite"))
        collected = {path for suite in suites for path in _collected(suite, folder, own)}
        tests |= collected
        elsewhere |= (own & named) - collected if suites else {one for one in own if "/vendor/" in f"/{one}"}
        loads = sources & set(_loaded(codebase, folder, settings))
        setups.append(RunnerSetup("phpunit", folder, own & tests, loads))
    # A class of the product may have a name such as `SpeedTest`.
    tests -= {path for path in elsewhere if not _looks_like_a_test(codebase, path)}
    tests -= {path for path in tests if _is_abstract(codebase, path)}
    return Discovery(tests, elsewhere & tests, setups)


def _is_abstract(codebase: Codebase, path: str) -> bool:
    """Tells whether a file has only bases and traits, whose tests are run through other classes."""
    if path.endswith("Test.php") and "abstract" not in codebase.text(path):
        return False
    classes = [one for one in codebase.definitions(path) if one.kind == "class" and not one.parent]
    return bool(classes) and all(one.is_abstract for one in classes) and not is_pest_test(codebase, path)


def is_pest_test(codebase: Codebase, path: str) -> bool:
    return re.search(r"(?m)^(?:it|test|describe|arch)\(", codebase.text(path)) is not None


def _looks_like_a_test(codebase: Codebase, path: str) -> bool:
    words = ("TestCase", "function test", "#[Test]", "@test")
    return any(map(codebase.text(path).__contains__, words)) or is_pest_test(codebase, path)


def _settings(codebase: Codebase, folder: str) -> ElementTree.Element:
    texts = (codebase.text(paths.child(folder, name)) for name in SETTINGS)
    try:
        return ElementTree.fromstring(next(filter(None, texts), "").lstrip())
    except (ElementTree.ParseError, ValueError):
        return ElementTree.Element("phpunit")


def _collected(suite: ElementTree.Element, folder: str, sources: Set[str]) -> Iterator[str]:
    def holds(element: ElementTree.Element, path: str) -> bool:
        listed = paths.join(folder, (element.text or "").strip())
        if "*" in listed:
            return paths.fits(path, [f"{listed}/*"])
        return path == listed or is_below(path, listed)

    for element in [*suite.iter("directory"), *suite.iter("file")]:
        prefix, suffix = element.get("prefix", ""), element.get("suffix", "Test.php")
        for path in sources:
            is_named = element.tag == "file" or (
                paths.name(path).startswith(prefix) and path.endswith(suffix)
            )
            if (
                is_named
                and holds(element, path)
                and not any(holds(one, path) for one in suite.iter("exclude"))
            ):
                yield path


def _loaded(codebase: Codebase, folder: str, settings: ElementTree.Element) -> Iterator[str]:
    """Yields the bootstrap file, what Composer always loads, and what Pest does."""
    manifest = composer.parse(codebase.text(paths.child(folder, "composer.json")))
    for path in [settings.get("bootstrap", ""), *composer.autoloaded(manifest, "files")]:
        yield paths.join(folder, path)
    if paths.child(folder, "tests/Pest.php") in codebase.files:
        for name in ("Datasets", "Expectations", "Helpers", "Pest"):
            yield paths.child(folder, f"tests/{name}.php")
            yield from codebase.below(paths.child(folder, f"tests/{name}"))
