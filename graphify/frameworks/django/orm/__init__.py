"""Django's ORM, and the forms, serializers, views and admin classes that are built on models."""

# Packages whose models, managers and fields derive from Django's, and have the same interface.
MODEL_PACKAGES = (
    "django_extensions",
    "django_softdelete",
    "model_utils",
    "modelcluster",
    "mptt",
    "polymorphic",
    "treebeard",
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
LITERALS = ("get_model",)
SHARED = (*RELATIONS,)
TYPES = (f"{__name__}.types:TYPES",)
LINKERS: tuple[str, ...] = ()
