"""Links the Python code that renders a Jinja template."""

from graphify.frameworks.jinja import RENDERERS
from graphify.frameworks.jinja.environment import is_environment
from graphify.frameworks.jinja.loaders import finder_for, is_jinjas
from graphify.model.code import Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit.web.templates import rendered_names


def link(file: SourceFile, links: Links) -> None:
    for call, names in rendered_names(file, RENDERERS, _renders):
        if names:
            finder_for(file.lookup, file.path).link(call.source, names, call.line, links)


def _renders(call: Invocation) -> bool:
    return is_jinjas(call) or is_environment(call.receiver())
