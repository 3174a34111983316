"""The Celery worker, and the solvers that it runs."""
