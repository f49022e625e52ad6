"""Celery: whatever sends or schedules a task calls it."""

from graphify.model.frameworks import Framework

FRAMEWORK = Framework(
    "celery",
    languages=("python",),
    packages=("celery",),
    literals=("send_task", "signature", "task:"),
    shared=("@task", "@shared_task"),
    linkers=(f"{__name__}.tasks:link",),
)
