"""Saves the routes that Django, Flask or FastAPI itself has for an application. See `routes.py`.

python routes_lister.py RESULT FOLDER django SETTINGS [URLCONF ...]
python routes_lister.py RESULT FOLDER app MODULE:EXPRESSION

It runs in the project's own environment and folder, and imports nothing of graphify's.
"""

import functools
import importlib
import inspect
import json
import os
import re
import sys
from contextlib import suppress

from observed_tracer import project_path

_OUTSIDE = "declared by an installed package"
_VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")


def definition_id(definition):
    """Returns `path::name` for a function or class of the project, and None for anything else."""
    if inspect.isfunction(definition):
        file, name = definition.__code__.co_filename, definition.__code__.co_qualname
    else:
        file, name = getattr(inspect.getmodule(definition), "__file__", None), definition.__qualname__
    path = file and project_path(file)
    return f"{path}::{name.replace('<locals>.', '')}" if path and "<lambda>" not in name else None


def behind(view, seen=()):
    """Returns the functions and classes that a view stands for, looking through decorators."""
    if not callable(view) or any(view is each for each in seen):
        return []
    seen = (*seen, view)
    if isinstance(view, functools.partial):
        return behind(view.func, seen)
    if inspect.isclass(view):
        return [view]
    if inner := getattr(view, "__wrapped__", None) or getattr(view, "__func__", None):
        return behind(inner, seen)
    if not inspect.isfunction(view):
        return [type(view), *filter(inspect.isfunction, [type(view).__call__])]
    # A wrapper made without `wraps` holds what it wraps in its closure. A view made by a factory is itself.
    held = []
    for cell in view.__closure__ or ():
        with suppress(ValueError):
            held += behind(cell.cell_contents, seen) if inspect.isfunction(cell.cell_contents) else []
    return [view, *held]


def handlers(view, method):
    """Returns the ids of the project's definitions, any of which may be named as a route's handler."""
    view_class = class_of(view)
    if view_class:
        name = getattr(view, "actions", {}).get(method.lower(), method.lower())
        member = getattr(view_class, name, None) or getattr(view_class, "dispatch_request", None)
        found = [view_class, *behind(member)]
    else:
        found = behind(view)
    return sorted({definition_id(each) for each in found} - {None})


def class_of(view):
    return getattr(view, "view_class", None) or getattr(view, "cls", None)


def rows(parts, methods, view, apart=None):
    """Yields one row for each method. `parts` are the path's patterns, each with its syntax."""
    for method in sorted(methods):
        automatic = method == "HEAD" and "GET" in methods
        if not automatic:
            yield {"method": method, "parts": parts, "handlers": handlers(view, method), "apart": apart}


def is_own(view):
    found = [class_of(view)] if class_of(view) else behind(view)
    return any(project_path(getattr(inspect.getmodule(each), "__file__", None) or "") for each in found)


def note_makers(*classes):
    """Makes each new URL pattern remember the file whose code asked for it."""

    def noting(initialise):
        def __init__(self, *arguments, **keywords):
            frame = sys._getframe(1)
            while re.match(r"django\.(conf\.)?urls\b", frame.f_globals["__name__"]):
                frame = frame.f_back
            self.made_in = frame.f_code.co_filename
            initialise(self, *arguments, **keywords)

        return __init__

    for each in classes:
        each.__init__ = noting(each.__init__)


def why_apart(chain):
    """Says why the last of a chain of included Django patterns is not the project's. None if it is."""
    *includes, last = (each.made_in.replace(os.sep, "/") for each in chain)
    suffixes = "rest_framework/urlpatterns.py"
    if any("django/contrib/admin/" in file and not project_path(file) for file in [*includes, last]):
        return "added to the admin site by the project" if project_path(last) else "the admin site"
    if not all(project_path(file) or file.endswith(suffixes) for file in includes):
        return _OUTSIDE
    if last.endswith(suffixes):
        return "format-suffix duplicates"
    if project_path(last) or (hasattr(chain[-1].callback, "actions") and is_own(chain[-1].callback)):
        return None
    return _OUTSIDE


def django_methods(view):
    view_class = class_of(view)
    if not view_class:
        return {"ANY"}
    names = getattr(view, "actions", None) or [name for name in _VERBS if hasattr(view_class, name)]
    own_options = any(map(definition_id, behind(view_class.options)))
    allowed = [name for name in names if name in view_class.http_method_names]
    # A class with no method for any verb does its work in `dispatch`.
    return {name.upper() for name in allowed if name != "options" or own_options} or {"ANY"}


def django_routes(settings_module, *urlconfs):
    os.environ["DJANGO_SETTINGS_MODULE"] = settings_module
    import django
    from django.conf import settings
    from django.urls import get_resolver, resolvers

    note_makers(resolvers.URLPattern, resolvers.URLResolver)
    django.setup()
    # As Django's test runner does.
    settings.DEBUG = False

    def part(pattern):
        if isinstance(pattern, resolvers.LocalePrefixPattern):
            return "angles", "<language>/" * pattern.prefix_default_language
        return "regex" if isinstance(pattern, resolvers.RegexPattern) else "angles", str(pattern)

    def walk(resolver, outer):
        for each in resolver.url_patterns:
            chain = [*outer, each]
            if isinstance(each, resolvers.URLResolver):
                yield from walk(each, chain)
            else:
                parts = [("angles", "/"), *(part(link.pattern) for link in chain)]
                yield from rows(parts, django_methods(each.callback), each.callback, why_apart(chain))

    for urlconf in settings.ROOT_URLCONF, *urlconfs:
        yield from walk(get_resolver(urlconf), [])


def flask_routes(application):
    for rule in application.url_map.iter_rules():
        view = application.view_functions.get(rule.endpoint)
        methods = set(rule.methods or ["ANY"])
        if getattr(rule, "provide_automatic_options", False):
            methods.discard("OPTIONS")
        if rule.endpoint.rpartition(".")[2] == "static":
            apart = "static files"
        else:
            apart = None if view is None or is_own(view) else _OUTSIDE
        yield from rows([("angles", rule.rule)], methods, view, apart)


def fastapi_routes(routes, prefix=""):
    from fastapi import routing

    # Newer releases keep an included router whole, and flatten it with this function.
    for route in getattr(routing, "iter_route_contexts", iter)(routes):
        path = prefix + route.path
        if view := getattr(route, "endpoint", None):
            methods = getattr(route, "methods", None) or {"ANY"}
            yield from rows([("braces", path)], methods, view, None if is_own(view) else _OUTSIDE)
        elif route.routes:
            yield from fastapi_routes(route.routes, path)
        else:
            yield from rows([("braces", path + "/{path}")], {"ANY"}, None, "mounted applications")


def main():
    result, folder, kind, name, *urlconfs = sys.argv[1:]
    sys.path[0] = os.path.abspath(folder)
    if kind == "django":
        routes = django_routes(name, *urlconfs)
    else:
        module, _, expression = name.partition(":")
        application = eval(expression, vars(importlib.import_module(module)))
        is_flask = hasattr(application, "url_map")
        kind = "flask" if is_flask else "fastapi"
        routes = flask_routes(application) if is_flask else fastapi_routes(application.routes)
    listed = {"framework": kind, "folder": folder, "routes": list(routes)}
    with open(result, "w") as file:
        json.dump(listed, file, indent=1)


if __name__ == "__main__":
    main()
