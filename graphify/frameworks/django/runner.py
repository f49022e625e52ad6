"""Says what Django's runner collects, and writes the commands that run chosen tests with it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from graphify.model import paths
from graphify.model.runners import Codebase, Command, Discovery, WantedTest, nearest_folder, relative


def collects(codebase: Codebase, path: str) -> bool:
    """Tells whether unittest's search for `test*.py`, which also loads each package, may find a test here."""
    if not paths.fits(path, ("test*.py", "__init__.py")):
        return False
    definitions = codebase.definitions(path)
    has_test = any(each.kind == "method" and each.label.startswith("test") for each in definitions)
    may_inherit_one = any(each.kind == "class" and "(" in each.signature for each in definitions)
    return has_test or (may_inherit_one and paths.name(path) != "__init__.py")


def commands(codebase: Codebase, found: Discovery, wanted: Sequence[WantedTest]) -> Iterator[Command]:
    """Yields a command for each `manage.py`. With none at all, the environment has to name the settings."""
    has_manage = any(paths.name(path) == "manage.py" for path in codebase.files)
    markers = ("manage.py",) if has_manage else ("pyproject.toml", "setup.py")
    labels: dict[str, dict[WantedTest, str]] = defaultdict(dict)
    for test in wanted:
        folder = nearest_folder(codebase, test.path, *markers)
        if (folder is not None or not has_manage) and (label := _label(codebase, test, folder or "")):
            labels[folder or ""][test] = label
    start = ("python", "manage.py", "test") if has_manage else ("python", "-m", "django", "test")
    for folder, named in labels.items():
        words = list(dict.fromkeys(named.values()))
        separator = ["--"] if any(word.startswith("-") for word in words) else []
        yield Command(folder, (*start, *separator, *words), list(named))


def _label(codebase: Codebase, test: WantedTest, folder: str) -> str:
    """Returns Django's name for a test, or an empty string if its runner cannot run it."""
    module, names = relative(test.path, folder).removesuffix(".py").removesuffix("/__init__"), test.names
    outermost = [each for each in codebase.definitions(test.path) if not each.parent]
    functions = {
        each.label for each in outermost if each.kind == "function" and each.label.startswith("test")
    }
    # unittest passes over functions, and over classes with no base, in silence.
    plain = {each.label for each in outermost if each.kind == "class" and "(" not in each.signature}
    cases = {each.label for each in outermost if each.kind == "class"} - plain
    is_for_pytest = names[0] not in cases if names else not cases and bool(functions or plain)
    if is_for_pytest or "." in module:
        return ""
    return ".".join([*module.split("/"), *(name.partition("[")[0] for name in names)])
