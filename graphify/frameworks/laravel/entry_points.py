"""Marks the methods that Laravel calls by their names, which no code of the project spells."""

import re

from graphify.model import ids
from graphify.model.code import SourceFile, Symbol
from graphify.model.links import Links

_MODEL = r"scope[A-Z]\w*|[gs]et[A-Z]\w*Attribute|boot(ed|ing|[A-Z]\w*)?|initialize[A-Z]\w*|casts|prunable"
_JOB = r"handle\w*|__invoke|failed|middleware|backoff|retryUntil|tries|uniqueId|tags|subscribe|shouldQueue"
# The role of a class and the methods that go with it, by the name of a folder above its file.
_BY_FOLDER = {
    "Middleware": ("middleware", "handle|terminate"),
    "Policies": ("policy", r"\w+"),
    "Observers": ("observer", r"\w+(ed|ing)"),
    "Listeners": ("listener", _JOB),
    "Jobs": ("job", _JOB),
    "Composers": ("view composer", "compose"),
}
# The same, by the end of the name of a base or a trait.
_BY_BASE = {
    ("Eloquent.Model", "Auth.User", "Pivot"): ("model", _MODEL),
    ("ShouldQueue", "Bus.Dispatchable", "Queueable"): ("job", _JOB),
    ("Console.Command",): ("command", "handle|__invoke"),
    ("Console.Kernel",): ("console kernel", "schedule|commands"),
    ("ServiceProvider", "RouteServiceProvider", "EventServiceProvider", "AuthServiceProvider"): (
        "service provider",
        "register|boot|map|provides",
    ),
    ("FormRequest",): ("form request", r"rules|authorize|messages|attributes|after|\w+Validat(ion|or)"),
    ("Migration",): ("migration", "up|down"),
    ("Seeder",): ("seeder", "run"),
    ("Factories.Factory",): ("model factory", "definition|configure"),
    ("Mailable", "Notification"): ("message", r"build|envelope|content|attachments|headers|via|to[A-Z]\w*"),
    ("View.Component",): ("view component", r"\w+"),
    ("JsonResource", "ResourceCollection"): ("resource", "toArray|with"),
    ("Facades.Facade",): ("facade", "getFacadeAccessor"),
}


def link(file: SourceFile, links: Links) -> None:
    roles: dict[str, list[tuple[str, str]]] = {}
    for one in file.definitions:
        if one.kind == "class":
            roles[one.name] = _roles(file, Symbol("class", file.path, one.name))
        elif one.kind == "method" and not one.signature.startswith("private"):
            for role, methods in roles.get(one.parent, ()):
                if re.fullmatch(methods, one.label):
                    links.entry_point(ids.symbol_id(file.path, one.name), f"a method of a Laravel {role}")


def _roles(file: SourceFile, owner: Symbol) -> list[tuple[str, str]]:
    bases = [one for one in file.code.ancestors(owner) if one.kind == "outside"]
    roles = [
        role for names, role in _BY_BASE.items() if any(one.is_of("Illuminate", *names) for one in bases)
    ]
    roles += [_BY_FOLDER[folder] for folder in file.path.split("/") if folder in _BY_FOLDER]
    return roles + [("model", _MODEL)] * ("trait" in file.code.declarations.modifiers(owner))
