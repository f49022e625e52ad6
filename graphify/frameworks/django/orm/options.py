"""Links the fields that forms, serializers, filter sets, generic views and admin classes name."""

from collections.abc import Iterator

from graphify.frameworks.django.orm import classes, fields, querysets, roles
from graphify.frameworks.django.orm.field_names import FieldNames, Naming
from graphify.model.code import UNKNOWN, Expression, SourceFile, Symbol
from graphify.model.links import Links

# A map's keys are names, and so are the strings of a list at any depth.
_META_OPTIONS = {
    "form": ("fields", "exclude", "widgets", "labels", "help_texts", "field_classes", "localized_fields"),
    "serializer": ("fields", "exclude", "read_only_fields", "extra_kwargs"),
    "filter_set": ("fields", "exclude"),
}
_VIEW_OPTIONS = (
    *("fields", "ordering", "slug_field", "date_field", "lookup_field"),
    *("filterset_fields", "search_fields", "ordering_fields"),
)
# These may also name a method or a property of the model, a member of the admin class or a field of its form.
_ADMIN_MEMBERS = (
    "list_display",
    "list_display_links",
    "readonly_fields",
    "fields",
    "fieldsets",
    "sortable_by",
)
_ADMIN_FIELDS = (
    *("list_filter", "list_editable", "list_select_related", "search_fields", "ordering", "date_hierarchy"),
    *("exclude", "raw_id_fields", "autocomplete_fields", "filter_horizontal", "filter_vertical"),
    *("prepopulated_fields", "radio_fields", "fk_name"),
)
_IGNORED = "Django ignores a name here that it does not know"
_MAX_DEPTH = 6


def link(file: SourceFile, links: Links) -> None:
    for owner in file.subclasses():
        role = roles.role_of(file.lookup, owner)
        if role in _META_OPTIONS:
            _link_meta(file, links, owner, role)
        elif role == "view":
            _link_view(file, links, owner)
        elif role in ("admin", "inline"):
            _link_admin(file, links, owner)


def _strings(value: Expression, depth: int = 0) -> Iterator[str]:
    yield from value.texts()
    yield from [key for key, _ in value.entries()]
    for item in value.items() if depth < _MAX_DEPTH else ():
        yield from _strings(item, depth + 1)


def _link_meta(file: SourceFile, links: Links, owner: Symbol, role: str) -> None:
    lookup = file.lookup
    found = roles.meta_models(lookup, owner)
    naming: Naming = "attribute" if role == "serializer" else "query"
    meta = classes.own_member(lookup, owner, "Meta") if found else None
    for option, source, line, value in classes.options(file, meta, _META_OPTIONS[role]):
        is_lenient = option != "fields" and (role, option) != ("serializer", "exclude")
        names = FieldNames(lookup, links, source, line, found, doubt=_IGNORED * is_lenient)
        for text in _strings(value):
            declared = classes.member(lookup, owner, text)
            # A form's own field is saved to the model's field of the same name, if there is one.
            is_saved = role == "form" and fields.field(lookup, found[0], text)
            if declared and declared.kind == "variable" and not is_saved:
                names.use(found[0], text, declared)
            elif text != "__all__":
                names.name(text, naming)
    if role != "form":
        _link_declared(file, links, owner, found)


def _link_declared(file: SourceFile, links: Links, owner: Symbol, found: list[Symbol]) -> None:
    """Links each field that a serializer or a filter set declares to what it reads."""
    lookup = file.lookup
    for name, source, line, value in classes.options(file, owner, file.code.member_names(owner)):
        if methods := roles.method_of_field(lookup, owner, name):
            classes.link_calls(links, source, line, classes.methods(lookup, [owner], methods))
            continue
        names = FieldNames(lookup, links, source, line, found)
        for call in value.invocations():
            if call.is_of("django_filters"):
                if "method" not in call.keywords and not call.is_of("django_filters", "OrderingFilter"):
                    names.name(call.argument(0, "field_name").text() or name)
            elif call.is_of("rest_framework") and True not in call.argument(None, "write_only").constants():
                given = call.argument(None, "source")
                names.name(name if given is UNKNOWN else given.text() or "", "attribute", ".")


def _link_view(file: SourceFile, links: Links, view: Symbol) -> None:
    options = list(classes.options(file, view, _VIEW_OPTIONS))
    found = querysets.models_of(file.lookup, roles.used_queryset(file.lookup, view)) if options else []
    for _, source, line, value in options:
        names = FieldNames(file.lookup, links, source, line, found)
        for text in _strings(value):
            if text != "__all__":
                names.name(text)


def _link_admin(file: SourceFile, links: Links, admin: Symbol) -> None:
    lookup, found = file.lookup, roles.admin_models(file, admin)
    if not found:
        return
    owners = [admin, *roles.named_classes(lookup, admin, "form")]
    for option, source, line, value in classes.options(
        file, admin, (*_ADMIN_MEMBERS, *_ADMIN_FIELDS, "actions")
    ):
        names = FieldNames(lookup, links, source, line, found, doubt=_IGNORED * (option == "exclude"))
        for text in _fieldset_names(value) if option == "fieldsets" else _strings(value):
            members = [] if option in _ADMIN_FIELDS else [classes.member(lookup, one, text) for one in owners]
            member = next(filter(None, members), None)
            if member and (option == "actions" or not fields.field(lookup, found[0], text)):
                names.use(found[0], text, member)
            elif option != "actions" and not text.startswith("__"):
                names.name(text, "query" if option in _ADMIN_FIELDS else "attribute")
    for call in file.invocations("display"):
        if call.is_decorator and classes.enclosing(file.path, call.holder) == admin:
            FieldNames(lookup, links, call.source, call.line, found).names(call.argument(None, "ordering"))


def _fieldset_names(fieldsets: Expression) -> Iterator[str]:
    for part in [part for fieldset in fieldsets.items() for part in fieldset.items()]:
        for key, value in part.entries():
            yield from _strings(value) if key == "fields" else ()
