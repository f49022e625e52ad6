"""SQLAlchemy, with Flask-SQLAlchemy, SQLModel and Alembic: models, queries and migrations."""

from graphify.model.frameworks import Framework, MethodCalls

PACKAGES = ("sqlalchemy", "flask_sqlalchemy", "sqlmodel")
# The calls and class decorators that tell a file with models.
RELATIONSHIPS = ("relationship", "relation", "dynamic_loader", "Relationship")
MAPPING_DECORATORS = ("@mapped", "@mapped_as_dataclass")
BASE_DECORATORS = ("@as_declarative", "@as_declarative_base")
# Alembic's operations that change tables or columns.
OPERATIONS = ("create_table", "drop_table", "rename_table", "add_column", "drop_column", "alter_column")

FRAMEWORK = Framework(
    "sqlalchemy",
    languages=("python",),
    packages=(*PACKAGES, "alembic"),
    literals=(
        *OPERATIONS,
        "batch_alter_table",
        "mapped_column",
        "ForeignKey",
        "Table",
        "synonym",
        "values",
        "update",
    ),
    shared=("Column", *RELATIONSHIPS, *MAPPING_DECORATORS, *BASE_DECORATORS),
    types=(f"{__name__}.types:TYPES",),
    linkers=tuple(f"{__name__}.{part}:link" for part in ("declarations", "queries", "events", "migrations")),
    results=("__tablename__", "__table_args__", "upgrade"),
    method_calls=MethodCalls(
        names=(
            *("select", "query", "get", "get_or_404", "filter", "filter_by", "all", "first", "count"),
            *("insert", "update", "delete", "add", "add_all", "merge"),
        ),
        words=(b"sqlalchemy", b"sqlmodel", b"db.session"),
    ),
)
