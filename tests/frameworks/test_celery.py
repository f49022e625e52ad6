"""Whatever sends or schedules a Celery task calls it."""

JOBS = """
    #- jobs.py
    from celery import Celery, Task, shared_task
    app = Celery()
    class Logged(Task):
        def on_failure(self, *details): ...
    @shared_task
    def resize(pk): ...
    @app.task(name="sweep", base=Logged)
    def clean(): ...
"""


def test_sending_a_task_calls_it(project):
    project.write(
        JOBS
        + """
    #- views.py
    import jobs
    def upload(): jobs.resize.delay(1)
    def later(): (jobs.resize.s(1) | jobs.clean.si()).apply_async()
    def other(frame): frame.apply(len)
    """
    )
    assert project.edge("views.py::upload", "jobs.py::resize", "calls")["confidence"] == "INFERRED"
    assert project.targets("views.py::later", "calls") == {"jobs.py::resize", "jobs.py::clean"}
    assert project.targets("views.py::other", "calls") == set()
    assert "jobs.py::Logged.on_failure" in project.targets("jobs.py::clean", "calls")
    assert {one.id for one in project.sites("jobs.py").entry_points} == {"jobs.py::resize", "jobs.py::clean"}


def test_a_task_is_sent_and_scheduled_by_its_name(project):
    project.write(
        JOBS
        + """
    #- beat.py
    from jobs import app
    def schedule():
        return {"nightly": {"task": "jobs.resize", "schedule": 60}, "note": {"task": "wash up"}}
    def send():
        app.send_task("sweep")
        app.send_task("jobs.clean")
    """
    )
    assert project.uses("beat.py") == {
        "jobs.resize": {"jobs.py::resize"},
        "sweep": {"jobs.py::clean"},
        "jobs.clean": set(),
    }
    assert project.targets("beat.py::schedule", "calls") == {"jobs.py::resize"}
    project.edit("jobs.py", 'name="sweep", ', "")
    assert (project.uses("beat.py")["sweep"], project.uses("beat.py")["jobs.clean"]) == (
        set(),
        {"jobs.py::clean"},
    )
