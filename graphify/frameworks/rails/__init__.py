"""Ruby on Rails: routes, controllers, views, Active Record, jobs, mailers and their tests."""

from graphify.model.frameworks import Framework

VERBS = ("get", "post", "put", "patch", "delete", "options", "head")
ASSOCIATIONS = ("belongs_to", "has_one", "has_many", "has_and_belongs_to_many")
FILTERS = tuple(
    f"{how}{when}_action" for how in ("", "prepend_", "append_") for when in ("before", "around", "after")
)
SKIPS = ("skip_before_action", "skip_around_action", "skip_after_action")
ATTRIBUTES = ("attribute", "alias_attribute", "store_accessor", "has_one_attached", "has_many_attached")
# A file that `draw(:name)` loads starts with one of these.
_ROUTES = (
    *VERBS,
    *("match", "root", "resources", "resource", "namespace", "controller", "constraints", "defaults"),
    *("member", "collection", "shallow", "concern", "concerns", "mount", "direct", "append", "prepend"),
)

FRAMEWORK = Framework(
    "rails",
    languages=("ruby", "erb"),
    packages=("rails", "railties", "actionpack", "action_controller", "activerecord", "active_record"),
    shared=(
        *(f"top:{name}" for name in _ROUTES),
        *("draw", "isolate_namespace", "irregular", "uncountable", "acronym", "factory", "with_options"),
        *(*FILTERS, *SKIPS, "rescue_from", "layout", "tests", "helper", "helper_method"),
        *(*ASSOCIATIONS, *ATTRIBUTES, "scope", "enum", "table_name=", "abstract_class="),
        *("primary_abstract_class", "create_table", "change_table", "add_column", "add_reference"),
        *("rename_column", "rename_table", "add_belongs_to", "add_timestamps"),
    ),
    results=("table_name", "table_name_prefix"),
    types=(f"{__name__}.types:LIBRARY",),
    routes=f"{__name__}.routes:routes",
    linkers=tuple(
        f"{__name__}.{part}:link"
        for part in ("actions", "callbacks", "queries", "migrations", "rendering", "requests", "entry_points")
    ),
)
