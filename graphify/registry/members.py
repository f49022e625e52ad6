"""Loads a language's rules for members, which only `review` needs."""

from importlib import import_module

from graphify.model.members import MemberRules
from graphify.registry.formats import all_formats
from graphify.registry.plugins.active import cached_by_plugins


@cached_by_plugins
def member_rules(language: str) -> MemberRules:
    """Returns the rules of a language, or the defaults if it gives none."""
    modules = (format.conventions.members for format in all_formats().values() if format.language == language)
    module = next(filter(None, modules), "")
    by_language: dict[str, MemberRules] = import_module(module).RULES if module else {}
    return by_language.get(language, MemberRules())
