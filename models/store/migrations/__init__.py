"""Alembic's migrations, which `models.store.schema` applies."""
