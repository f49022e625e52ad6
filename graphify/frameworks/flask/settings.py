"""An application's settings: the objects that it loads them from, and their defaults."""

from graphify.frameworks.flask.handlers import is_flasks
from graphify.model.code import Code, Expression, SourceFile
from graphify.model.links import Links
from graphify.toolkit.dotted_names import link_dotted_name


def link(file: SourceFile, links: Links) -> None:
    for call in file.invocations("from_object"):
        if _is_config(call.receiver()) and is_flasks(call) and (name := call.argument(0, "obj").text()):
            link_dotted_name(file, call, name.replace(":", "."), links)


def configured(code: Code, expression: Expression) -> list[str]:
    """Returns the strings that `app.config["NAME"]` or `app.config.get("NAME")` has by default."""
    found = [text for owner, name in expression.selections() for text in _defaults(code, owner, name)]
    for call in [call for call in expression.invocations() if call.name == "get"]:
        if _is_config(call.receiver()) and (name := call.argument(0).text()):
            found += _defaults(code, call.receiver(), name) or call.argument(1).texts()
    return list(dict.fromkeys(found))


def _is_config(expression: Expression) -> bool:
    return any(name == "config" for _, name in expression.selections())


def _defaults(code: Code, config: Expression, name: str) -> list[str]:
    if not _is_config(config):
        return []
    values: list[Expression] = []
    for call in [call for call in code.invocations("from_object") if _is_config(call.receiver())]:
        source = call.argument(0, "obj")
        owners = [one for text in source.texts() for one in code.find(text.replace(":", "."), call.path)]
        values += [code.member(owner, name) for owner in (*owners, *source.symbols(), *source.types())]
    for call in [call for call in code.invocations("from_mapping") if _is_config(call.receiver())]:
        values += [
            call.argument(None, name),
            *[one for key, one in call.argument(0).entries() if key == name],
        ]
    return [text for value in values for text in value.texts()]
