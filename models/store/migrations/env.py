"""Run the migrations inside the transaction that `models.store.schema` holds."""

from alembic import context

context.configure(**context.config.attributes, transactional_ddl=True)
context.run_migrations()
