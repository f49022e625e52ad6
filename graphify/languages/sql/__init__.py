"""SQL files: queries, views, schemas, migrations and dbt models."""
