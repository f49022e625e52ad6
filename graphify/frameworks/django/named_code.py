"""Links the strings that name code: in settings, in `include`, in error handlers and for `import_string`."""

import re
from collections.abc import Iterator

from graphify.frameworks.django import hooks, settings
from graphify.frameworks.django.orm import models
from graphify.languages.python.configs import is_dependency
from graphify.model import ids, paths
from graphify.model.code import Expression, SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table

_ERROR_HANDLER = re.compile(r"handler(40[034]|500)")
_FILE_NAME = re.compile(r"[\w-]+\.(db|env|ini|json|lock|log|md|pid|py|sqlite3?|toml|txt|ya?ml)")
_MAX_DEPTH = 6
# For a setting that lists code: what that code is, and the methods that Django calls on a class.
_ROLES = {
    "MIDDLEWARE": ("Django middleware", hooks.MIDDLEWARE),
    "AUTHENTICATION_BACKENDS": (
        "part of a Django authentication backend",
        ("authenticate", "aauthenticate", "get_user", "aget_user", "has_perm", "has_module_perms"),
    ),
    "DATABASE_ROUTERS": (
        "part of a Django database router",
        ("db_for_read", "db_for_write", "allow_relation", "allow_migrate"),
    ),
}


def link(file: SourceFile, links: Links) -> None:
    if file.names_in_strings():
        _link_variables(file, links)
    _link_calls(file, links)
    for name, role in file.lookup.derived(_entry_points, (), file.path) or ():
        links.entry_point(ids.symbol_id(file.path, name), role)


def _link_variables(file: SourceFile, links: Links) -> None:
    is_settings = settings.is_module(file.lookup, file.path)
    apps, confs = (
        settings.strings(file.lookup, file.path, name) if is_settings else []
        for name in ("INSTALLED_APPS", "ROOT_URLCONF")
    )
    loggers = [call.line for call in file.invocations("getLogger")]
    # Such a file may well keep a table of what it loads.
    loaders = file.invocations("import_module", "import_string")
    loads_by_name = any(call.argument(0).text() is None for call in loaders)
    for one in file.names_in_strings():
        if one.line in loggers or _FILE_NAME.fullmatch(one.text):
            continue
        source = ids.symbol_id(file.path, one.holder)
        if is_settings and one.holder.endswith("_MODEL"):
            found = [
                node for model in models.named(file.lookup, file.path, one.text) for node in model.targets
            ]
            links.use(source, "model", one.text, one.line, found)
        elif one.text in apps:
            _use(file, source, one.text, one.line, links)
            config = settings.read_app(file.code, one.text, file.path).config
            for target in config.targets if config else ():
                links.add(source, target, "references", one.line)
        elif (
            (is_settings and "." in one.text)
            or (loads_by_name and one.text.count(".") > 1)
            or one.text in confs
            or _ERROR_HANDLER.fullmatch(one.holder)
        ):
            _use(file, source, one.text, one.line, links)


def _link_calls(file: SourceFile, links: Links) -> None:
    for call in file.invocations("include"):
        given = call.argument(0, "arg")
        for name in _names(given.items()[0] if given.items() else given) if call.is_of("django") else ():
            _use(file, ids.file_id(file.path), name, call.line, links, "imports")
    for call in file.invocations("import_string", "host"):
        if call.is_of("django", "import_string") or call.is_of("django_hosts", "host"):
            given = call.argument(1, "urlconf") if call.name == "host" else call.argument(0, "dotted_path")
            for name in _names(given):
                _use(file, call.source, name, call.line, links)
    for call in file.invocations("setdefault"):
        if call.key and call.argument(0).text() == "DJANGO_SETTINGS_MODULE":
            for name in _names(call.argument(1)):
                _use(file, call.source, name, call.line, links)
    for call in file.invocations("override_settings", "modify_settings", "settings"):
        for keyword in call.keywords if call.is_of("django") or call.is_of("rest_framework") else ():
            for target in [
                node for one in settings.variables(file.lookup, file.path, keyword) for node in one.targets
            ]:
                links.add(call.source, target, "references", call.line)
            for name in _names_within(call.argument(None, keyword), 0):
                if "." in name or keyword == "ROOT_URLCONF":
                    _use(file, call.source, name, call.line, links)


def _names(expression: Expression) -> list[str]:
    return [text for text in expression.texts() if all(map(str.isidentifier, text.split(".")))]


def _names_within(expression: Expression, depth: int) -> Iterator[str]:
    """Yields the names in a value, at any depth of its lists and maps."""
    yield from _names(expression)
    for inner in (*expression.items(), *expression.values()) if depth < _MAX_DEPTH else ():
        yield from _names_within(inner, depth + 1)


def _use(
    file: SourceFile, source: str, name: str, line: int, links: Links, relation: str = "references"
) -> None:
    """Notes the use of a dotted name. An outside one counts, since it may have been the project's."""
    package = name.partition(".")[0]
    if package not in ("django", "rest_framework"):
        targets = [target for one in file.code.find(name, file.path) for target in one.targets]
        is_installed = not targets and is_dependency(file.lookup, paths.parent(file.path), package)
        doubt = "an installed package may supply it" * is_installed
        links.use(source, "module", name, line, targets, relation, doubt=doubt)


@derived_table(list[tuple[str, str]])
def _entry_points(lookup: Lookup) -> dict[str, list[tuple[str, str]]]:
    """Lists, by file, the names and roles of the functions that Django calls because settings say so."""
    code, table = lookup.code("python"), dict[str, dict[tuple[str, str], None]]()

    def add(found: list[Symbol], role: str) -> None:
        for one in found:
            table.setdefault(one.path, {})[one.name, role] = None

    for module in settings.modules(lookup, ""):
        for setting, (role, methods) in _ROLES.items():
            named = [
                one for name in settings.strings(lookup, module, setting) for one in code.find(name, module)
            ]
            add(
                [*[one for one in named if one.kind == "function"], *hooks.methods(code, named, methods)],
                role,
            )
        configs = [app.config for app in settings.installed_apps(lookup, module) if app.config]
        add(hooks.methods(code, configs, ("ready",)), "run when Django starts")
    return {path: list(found) for path, found in table.items()}
