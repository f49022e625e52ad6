"""Finds the settings modules of each Django project in a repository, and reads their values.

A project is the folder that its settings are imported from. Any of its settings modules may be the one in
use, so a setting has all the values that they give it. Each function takes the `path` of the file that asks.
A file outside every project, and the empty path, see all projects.
"""

from collections.abc import Iterator

from msgspec import Struct

from graphify.model import paths
from graphify.model.code import HOLE, Code, Expression, Symbol
from graphify.model.lookup import Lookup, derived_table

_LAUNCHERS = ("manage.py", "wsgi.py", "asgi.py", "celery.py", "conftest.py", "runtests.py")
# This key holds what belongs to any project. No folder has such a name.
_ALL = "/"


class App(Struct, array_like=True, frozen=True):
    """An entry of `INSTALLED_APPS`."""

    label: str
    # The dotted name of its package.
    name: str
    # None for an app from outside the repository.
    folder: str | None
    # Its `AppConfig`, if the project has one.
    config: Symbol | None = None


def modules(lookup: Lookup, path: str) -> list[str]:
    """Returns the paths of the settings modules."""
    return modules_of(lookup, project_of(lookup, path))


def modules_of(lookup: Lookup, project: str) -> list[str]:
    return lookup.derived(_projects, (), project) or []


def is_module(lookup: Lookup, path: str) -> bool:
    """Tells whether a file is one of the settings modules of some project."""
    return lookup.derived(_projects, (), _ALL + path) is not None


def values(lookup: Lookup, path: str, name: str) -> list[Expression]:
    """Returns a setting as each settings module has it. Where it is not set, the expression is unknown."""
    code = lookup.code("python")
    return [code.member(Symbol("module", module), name) for module in modules(lookup, path)]


def strings(lookup: Lookup, path: str, name: str) -> list[str]:
    """Returns the strings that a setting may be, or that it lists."""
    return lookup.derived(_strings, (project_of(lookup, path), name), name) or []


def variables(lookup: Lookup, path: str, name: str) -> list[Symbol]:
    """Returns the variables that give a setting its value."""
    return lookup.derived(_variables, (project_of(lookup, path),), name) or []


def installed_apps(lookup: Lookup, path: str) -> list[App]:
    """Returns all installed apps, in order. Any new app changes this: prefer `app_of`."""
    return lookup.derived(_apps, (project_of(lookup, path),), "all") or []


def app_of(lookup: Lookup, path: str) -> App | None:
    """Returns the innermost installed app that holds a file."""
    project = project_of(lookup, path)
    found = (lookup.derived(_apps, (project,), f"folder:{folder}") for folder in paths.ancestors(path))
    return next((apps[0] for apps in found if apps), None)


def nearest(lookup: Lookup, path: str, files: list[str]) -> list[str]:
    """Returns those files that are in the same project as the one that asks, or else all."""
    if len(set(files)) < 2:
        return files
    return [file for file in files if project_of(lookup, file) == project_of(lookup, path)] or files


def project_of(lookup: Lookup, path: str) -> str:
    """Returns the folder of the nearest project around a file, or a key that stands for all projects."""
    return next((one for one in paths.ancestors(path) if lookup.derived(_folders, (), one)), _ALL)


@derived_table(bool)
def _folders(lookup: Lookup) -> dict[str, bool]:
    """Lists the folders of the projects. Every file asks, so the answer is kept apart from `_projects`."""
    return {key: True for key in lookup.derived_keys(_projects, ()) if not key.startswith(_ALL)}


@derived_table(list[str])
def _projects(lookup: Lookup) -> dict[str, list[str]]:
    """Lists the settings modules by the folder of their project. `/PATH` is a key for each of them."""
    code = lookup.code("python")
    table: dict[str, list[str]] = {}
    starts = list(_launched(code))
    for module in (*code.modules_with("INSTALLED_APPS"), *code.modules_with("ROOT_URLCONF")):
        starts.append((_import_root(lookup, module.path), module))
    for folder, start in starts:
        if _ALL + start.path not in table:
            for path in _family(code, start):
                for key in (folder, _ALL, _ALL + path):
                    table[key] = list(dict.fromkeys([*table.get(key, ()), path]))
    return table


def _launched(code: Code) -> Iterator[tuple[str, Symbol]]:
    """Yields each module that a script makes the default `DJANGO_SETTINGS_MODULE`, after its project."""
    for path in [path for name in _LAUNCHERS for path in code.lookup.named(name)]:
        for call in code.invocations("setdefault", path):
            if call.argument(0).text() == "DJANGO_SETTINGS_MODULE":
                for module in [one for name in call.argument(1).texts() for one in code.find(name, path)]:
                    if module.kind == "module":
                        yield _import_root(code.lookup, module.path), module


def _import_root(lookup: Lookup, path: str) -> str:
    """Returns the folder of the nearest `manage.py` above a file, or else that of its outermost package."""
    folders = list(paths.ancestors(path))
    plain = (one for one in folders if not lookup.is_file(paths.child(one, "__init__.py")))
    managed = (one for one in folders if lookup.is_file(paths.child(one, "manage.py")))
    return next(managed, next(plain, ""))


def _family(code: Code, start: Symbol) -> list[str]:
    """Returns a settings module, those that it builds on, and those beside it that build on any of them."""
    found = _with_bases(code, start)
    for path in code.lookup.with_suffix(paths.parent(start.path), ".py"):
        if "settings" in path and set(found) & set(beside := _with_bases(code, Symbol("module", path))):
            found += [one for one in beside if one not in found]
    return found


def _with_bases(code: Code, module: Symbol) -> list[str]:
    found = [module]
    for one in found:
        found += [base for base in code.star_imports(one) if base not in found]
    return [one.path for one in found]


def _read_strings(lookup: Lookup, project: str, name: str) -> dict[str, str]:
    """Returns the strings of a setting, each with the first settings module that has it."""
    code, found = lookup.code("python"), dict[str, str]()
    for module in modules_of(lookup, project):
        value = code.member(Symbol("module", module), name)
        for text in [text for one in (value, *value.items()) for text in one.texts() if HOLE not in text]:
            found.setdefault(text, module)
    return found


@derived_table(list[str])
def _strings(lookup: Lookup, project: str, name: str) -> dict[str, list[str]]:
    return {name: list(_read_strings(lookup, project, name))}


@derived_table(list[Symbol])
def _variables(lookup: Lookup, project: str) -> dict[str, list[Symbol]]:
    code, table = lookup.code("python"), dict[str, list[Symbol]]()
    for module in [Symbol("module", path) for path in modules_of(lookup, project)]:
        for name in filter(str.isupper, code.member_names(module)):
            for one in code.member(module, name).symbols()[:1]:
                if one.kind in ("variable", "field") and one not in table.setdefault(name, []):
                    table[name].append(one)
    return table


@derived_table(list[App])
def _apps(lookup: Lookup, project: str) -> dict[str, list[App]]:
    """Lists a project's apps under `all` and `folder:FOLDER`."""
    table: dict[str, list[App]] = {}
    for entry, module in _read_strings(lookup, project, "INSTALLED_APPS").items():
        app = read_app(lookup.code("python"), entry, module)
        for key in ("all",) if app.folder is None else ("all", f"folder:{app.folder}"):
            table.setdefault(key, []).append(app)
    return table


def read_app(code: Code, entry: str, path: str) -> App:
    """Returns the app that an entry of `INSTALLED_APPS` in the file at `path` names."""
    config = next((one for one in code.find(entry, path) if one.kind == "class"), None)
    is_class = config is not None or entry.rpartition(".")[2][:1].isupper()
    name = entry.rpartition(".")[0].removesuffix(".apps") if is_class else entry
    if config:
        name = code.member(config, "name").text() or name
    folder = code.folder_of(name, path)
    if folder is not None and not is_class:
        config = _default_config(code, paths.child(folder, "apps.py"))
    label = config and code.member(config, "label").text()
    return App(label or name.rpartition(".")[2], name, folder, config)


def _default_config(code: Code, path: str) -> Symbol | None:
    """Returns the only `AppConfig` of an `apps.py`, or else the one that says it is the default."""
    classes = [Symbol("class", path, name) for name in code.member_names(Symbol("module", path))]
    configs = [one for one in classes if code.extends(one, "django", "AppConfig")]
    configs = [one for one in configs if False not in code.member(one, "default").constants()]
    if len(configs) > 1:
        configs = [one for one in configs if True in code.member(one, "default").constants()]
    return configs[0] if configs else None
