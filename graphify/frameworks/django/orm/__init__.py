"""Django's ORM, and the forms, serializers, views and admin classes that are built on models."""

# Packages whose models, managers and fields derive from Django's, and have the same interface.
MODEL_PACKAGES = (
    "django_extensions",
    "django_softdelete",
    "model_utils",
    "modelcluster",
    "mptt",
    "polymorphic",
    "taggit",
    "treebeard",
    "wagtail",
)
# The fields that point at another model, by kind.
RELATIONS = {
    "ForeignKey": "foreign_key",
    "ParentalKey": "foreign_key",
    "TreeForeignKey": "foreign_key",
    "OneToOneField": "one_to_one",
    "TreeOneToOneField": "one_to_one",
    "ManyToManyField": "many_to_many",
    "ParentalManyToManyField": "many_to_many",
    "TreeManyToManyField": "many_to_many",
    "GenericRelation": "generic_relation",
}

PACKAGES = ("django_filters", *MODEL_PACKAGES)
LITERALS = (
    *("values", "values_list", "order_by", "only", "defer", "select_related", "prefetch_related", "distinct"),
    *("latest", "earliest", "dates", "datetimes", "aggregate", "aaggregate", "in_bulk", "get_model"),
    *("save", "asave", "refresh_from_db", "arefresh_from_db", "bulk_update", "abulk_update", "bulk_create"),
    *("get_or_create", "aget_or_create", "update_or_create", "aupdate_or_create"),
    *("Q", "F", "Prefetch", "Avg", "Count", "Max", "Min", "Sum"),
)
SHARED = (*RELATIONS, "annotate", "alias")
TYPES = (f"{__name__}.types:TYPES",)
LINKERS = tuple(
    [
        f"{__name__}.{module}:link"
        for module in ("declarations", "queries", "accessors", "validation", "options", "migrations")
    ]
)
