"""Reads the `TEMPLATES` setting: where templates are looked for, and what every one of them can use."""

from msgspec import Struct

from graphify.frameworks.django import settings
from graphify.model import paths
from graphify.model.code import Expression, Symbol
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.web.templates import Finder, SearchPath, folders_meant, names_in

# The folders of the templates that come with Django.
_BUILT_IN = ("admin", "admin_doc", "auth", "django", "gis", "postgres", "registration")


class Engine(Struct, array_like=True):
    """What a project's settings say of templates, in all its engines together."""

    search: SearchPath = SearchPath()
    # The labels of the installed apps from outside the repository.
    outside_apps: list[str] = []
    # The modules of the libraries that need no `{% load %}`, and of those that the settings give a name.
    builtins: list[str] = []
    libraries: dict[str, str] = {}
    context_processors: list[Symbol] = []


def engine_of(lookup: Lookup, path: str) -> Engine:
    """Returns the engine of the project that a file is in. Outside any project, nothing is set."""
    project = settings.project_of(lookup, path)
    is_inside = project in paths.ancestors(path)
    return (lookup.derived(_engine, (project,), "") if is_inside else None) or Engine()


def finder_for(lookup: Lookup, path: str) -> Finder:
    engine = engine_of(lookup, path)
    return Finder(lookup, path, engine.search, f"({'|'.join([*_BUILT_IN, *engine.outside_apps])})/")


@derived_table(Engine)
def _engine(lookup: Lookup, project: str) -> dict[str, Engine]:
    inside = paths.child(project, "manage.py")
    engine, folders = Engine(), list[str]()
    modules = settings.modules(lookup, inside)
    for module, value in zip(modules, settings.values(lookup, inside, "TEMPLATES"), strict=True):
        for key, entry in [pair for backend in value.items() for pair in backend.entries()]:
            if key == "DIRS":
                folders += folders_meant(lookup, entry, module)
            elif key == "OPTIONS":
                _read_options(lookup, entry, module, engine)
    for app in settings.installed_apps(lookup, inside):
        if app.folder is not None:
            folders += filter(
                lookup.is_folder, [paths.child(app.folder, one) for one in ("templates", "jinja2")]
            )
        elif app.label.isidentifier():
            engine.outside_apps.append(app.label)
    engine.search = SearchPath(tuple(dict.fromkeys(folders)), project)
    engine.context_processors = list(dict.fromkeys(engine.context_processors))
    return {"": engine}


def _read_options(lookup: Lookup, options: Expression, module: str, engine: Engine) -> None:
    def named(expression: Expression, kind: str) -> list[Symbol]:
        found = [one for name in names_in(expression) for one in lookup.code("python").find(name, module)]
        return [one for one in found if one.kind == kind]

    for key, value in options.entries():
        if key == "builtins":
            engine.builtins += [one.path for one in named(value, "module")]
        elif key == "libraries":
            engine.libraries |= {
                name: one.path for name, entry in value.entries() for one in named(entry, "module")
            }
        elif key == "context_processors":
            engine.context_processors += named(value, "function")
