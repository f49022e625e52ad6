"""Links what Django's and Jinja's templates have in common: the tags that name another template."""

from graphify.languages.templates.records import Inclusion, Template
from graphify.model import ids
from graphify.model.links import Links
from graphify.toolkit.web.templates import Finder


def link_inclusion(template: Template, inclusion: Inclusion, finder: Finder, links: Links) -> list[str]:
    """Links one such tag, and returns the paths of the templates that it names."""
    doubt = "it is optional" if inclusion.is_optional else ""
    if len(inclusion.names) > 1:
        doubt = "another name may be used in its place"
    source, names, line = template.source(inclusion.holder), inclusion.names, inclusion.line
    found = finder.link(source, names, line, links, inferred=inclusion.is_indirect, doubt=doubt)
    return [ids.path_of(target.id) for target in found]
