"""Links the attributes that Django adds for a field: `item.tag_set`, `tag.item_id`, `get_size_display()`."""

from graphify.frameworks.django.orm import classes, models, operands
from graphify.frameworks.django.orm.field_names import FieldNames
from graphify.model.code import SourceFile
from graphify.model.links import Links


def link(file: SourceFile, links: Links) -> None:
    if models.is_migration(file.path):
        return
    lookup = file.lookup
    undeclared = {
        name
        for of, names in operands.attributes(file)
        if models.is_model(lookup, of)
        for name in names
        if name[:1] != "_" and not (of.path and classes.is_assigned(lookup, of, name))
    }
    if not undeclared:
        return
    places = [
        (name, *read) for name in file.read_names() if name in undeclared for read in file.reads_of(name)
    ]
    for name in file.invoked_names():
        if name in undeclared and name.startswith("get_") and name.endswith("_display"):
            places += [(name, call.source, call.line, call.receiver()) for call in file.invocations(name)]
    for name, source, line, owner in places:
        found = [one for one in operands.classes(owner) if models.is_model(lookup, one)]
        # A member that the class declares has its edge already.
        if found and not any(classes.is_assigned(lookup, one, name) for one in found if one.path):
            FieldNames(lookup, links, source, line, found, kind="model attribute").name(
                name, "attribute", "."
            )
