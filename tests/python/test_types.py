import pytest

JOB = """
    #- jobs.py
    class Job:
        def run(self): ...
    class Task:
        def run(self): ...
"""
PRELUDE = """
from typing import *
import typing as t, collections.abc as abc
from typing import TYPE_CHECKING, Optional, Annotated, Type, List, Sequence, TypeAlias, NewType, TypeVar
if TYPE_CHECKING:
    from jobs import Job, Task
T = TypeVar("T")
Bound = TypeVar("Bound", bound="Job")
Maybe = Optional["Job"]
Quoted: TypeAlias = "list[Job]"
type Modern[X] = dict[str, X]
Pair = tuple[int, T]
New = NewType("New", Job)
"""


@pytest.mark.parametrize(
    "cases",
    [
        {
            "Job": "x",
            "'Job'": "x",
            "Optional[Job]": "x",
            "t.Optional['Job']": "x",
            "'Job | None'": "x",
            "Annotated[Job, Task]": "x",
            "Maybe": "x",
            "Bound": "x",
            "New": "x",
            "type[Job]": "x()",
            "Type[Bound]": "x()",
            "t.Callable[[Task], Job]": "x()",
        },
        {
            "List[Job]": "x[0]",
            "Sequence[Job]": "x[1:][0]",
            "abc.Iterator[Job]": "next(x)",
            "set[Job]": "sorted(x).pop()",
            "dict[Task, Job]": "x.get(1)",
            "t.Mapping[Job, Task]": "list(x)[0]",
            "tuple[Task, Job]": "x[1]",
            "tuple[Job, ...]": "x[5]",
            "list[list[Job]]": "x[0][0]",
            "Quoted": "x[0]",
            "Modern[Job]": "x['a']",
            "Pair[Job]": "x[1]",
        },
    ],
    ids=["plain", "containers"],
)
def test_annotations(project, cases):
    project.put(JOB)
    functions = [f"def f{n}(x: {kind}): {use}.run()\n" for n, (kind, use) in enumerate(cases.items())]
    project.write({"m.py": PRELUDE + "".join(functions)})
    found = {kind: project.targets(f"m.py::f{n}", "calls") - {"jobs.py::Job"} for n, kind in enumerate(cases)}
    assert found == {kind: {"jobs.py::Job.run"} for kind in cases}


def test_unions_and_what_tells_nothing(check):
    project = check(f"""{JOB}
    #- m.py
    from typing import Any, Literal, Union
    from requests import Session
    from jobs import Job, Task
    def f(a: Job | Task, b: Union[Job, "Task"], c: Any, d: Literal["Job"], e: list[Job], s: Session):
        a.run()  #> jobs.py::Job.run jobs.py::Task.run
        b.run()  #> jobs.py::Job.run jobs.py::Task.run
        c.run()  #>
        d.run()  #>
        e.run()  #>
        s.get()  #> ext:python:requests.Session.get
    """)
    assert project.edge("m.py::f", "jobs.py::Job.run", "calls")["confidence"] == "INFERRED"
    assert project.targets("m.py::f", "references") == {"jobs.py::Job", "jobs.py::Task"}


def test_results(check):
    check(f"""{JOB}
    #- make.py
    from typing import overload
    from jobs import Job, Task
    def declared() -> Job: return Task()
    def evident(flag):
        if flag:
            return None
        job = Job()
        return job
    def pair(): return Job(), Task()
    def many(): yield Job()
    def same(x): return x
    def endless(): return endless().next
    @overload
    def pick() -> Job: ...
    @overload
    def pick(kind: str) -> Task: ...
    def pick(kind=None): ...
    shared = evident(True)
    #- m.py
    from make import *
    declared().run()  #> jobs.py::Job.run
    evident(1).run()  #> jobs.py::Job.run
    job, task = pair()
    task.run()  #> jobs.py::Task.run
    [one.run() for one in [*many()]]  #> make.py::many
    for one in many():
        one.run()  #> jobs.py::Job.run
    same(Task()).run()  #> jobs.py::Task.run
    same(1).run()  #>
    endless().run()  #>
    pick().run()  #> jobs.py::Job.run
    pick(kind="").run()  #> jobs.py::Task.run
    shared.run()  #> jobs.py::Job.run
    """)


def test_attributes(check):
    check(f"""{JOB}
    #- queue_.py
    from dataclasses import dataclass, field
    from functools import cached_property
    from jobs import Job, Task
    @dataclass
    class Queue:
        head: Job
        rest: list[Task] = field(default_factory=list)
        default = Task()
    class Worker:
        current = None
        def __init__(self, job: Job, anything):
            self.job, self.anything = job, anything
            self.declared: Task = anything
            self.done = []
        def start(self):
            self.current = Task()
            self.done.append(Job())
        @property
        def last(self): return self.job
        @last.setter
        def last(self, value): ...
        @cached_property
        def queue(self) -> Queue: ...
        old = property(lambda self: 1)
    #- m.py
    from queue_ import Queue, Worker
    def f(q: Queue, w: Worker):
        q.head.run()  #> jobs.py::Job.run
        q.rest[0].run()  #> jobs.py::Task.run
        Queue.default.run()  #> jobs.py::Task.run
        w.job.run()  #> jobs.py::Job.run
        w.anything.run()  #>
        w.declared.run()  #> jobs.py::Task.run
        w.current.run()  #> jobs.py::Task.run
        w.done[0].run()  #> jobs.py::Job.run
        w.last.run()  #> jobs.py::Job.run
        w.queue.head.run()  #> jobs.py::Job.run
        w.last()  #>
    """)


def test_with_for_and_await(check):
    check(f"""{JOB}
    #- m.py
    from collections.abc import AsyncIterator, Iterator
    from contextlib import asynccontextmanager, closing, contextmanager
    from jobs import Job, Task
    class Pool:
        def __enter__(self): return Job()
        async def __aenter__(self) -> Task: ...
        def __iter__(self) -> Iterator[Job]: ...
        def __aiter__(self): return self
        async def __anext__(self): return Task()
        def __getitem__(self, key) -> Task: ...
        def run(self): ...
    @contextmanager
    def opened(): yield Job()
    @asynccontextmanager
    async def started() -> AsyncIterator[Task]: yield
    async def fetch() -> Job: ...
    async def f(table: dict[Task, Job]):
        with Pool() as a, opened() as b, closing(Task()) as c:
            a.run()  #> jobs.py::Job.run
            b.run()  #> jobs.py::Job.run
            c.run()  #> jobs.py::Task.run
        async with Pool() as a, started() as b:
            a.run()  #> jobs.py::Task.run
            b.run()  #> jobs.py::Task.run
        for index, a in enumerate(Pool()):
            a.run()  #> jobs.py::Job.run
            index.run()  #>
        async for a in Pool():
            a.run()  #> jobs.py::Task.run
        for key, value in table.items():
            key.run()  #> jobs.py::Task.run
            value.run()  #> jobs.py::Job.run
        Pool()[0].run()  #> jobs.py::Task.run
        (await fetch()).run()  #> jobs.py::Job.run
        fetch().run()  #>
        try: ...
        except (Job, OSError) as error:
            error.run()  #> jobs.py::Job.run
    """)


def test_narrowing(check):
    check(f"""{JOB}
    #- m.py
    from typing import cast
    from jobs import Job, Task
    def f(x, either: Job | Task):
        if isinstance(x, Job):
            x.run()  #> jobs.py::Job.run
        x.run()  #>
        isinstance(x, (Job, Task)) and x.run()  #> jobs.py::Job.run jobs.py::Task.run
        isinstance(x, Job) or x.run()  #>
        if isinstance(x.part, Task):
            x.part.run()  #> jobs.py::Task.run
        x.part.run()  #>
        cast("Job", x).run()  #> jobs.py::Job.run
        cast(list[Task], x)[0].run()  #> jobs.py::Task.run
        match x:
            case Task():
                x.run()  #> jobs.py::Task.run
        if isinstance(either, Job):
            return
        either.run()  #> jobs.py::Task.run
        assert isinstance(x, Job)
        x.run()  #> jobs.py::Job.run
    """)


def test_generics(check):
    check(f"""{JOB}
    #- box.py
    from typing import Generic, Self, TypeVar
    T = TypeVar("T")
    class Box(Generic[T]):
        def __init__(self, item: T): self.item = item
        def get(self) -> T: ...
        def copy(self) -> Self: ...
        def again(self: T) -> T: ...
    class Modern[K, V]:
        def all(self) -> list[V]: ...
    def first(items: list[T]) -> T: ...
    def build[X](kind: type[X]) -> X: ...
    #- m.py
    from box import Box, Modern, build, first
    from jobs import Job, Task
    class JobBox(Box[Job]):
        def own(self):
            self.item.run()  #> jobs.py::Job.run
    class Jobs(list[Job]): ...
    def f(box: Box[Task], bare: Box, modern: Modern[Job, Task]):
        box.get().run()  #> jobs.py::Task.run
        bare.get().run()  #>
        Box(Job()).item.run()  #> jobs.py::Job.run
        Box[Task](None).get().run()  #> jobs.py::Task.run
        JobBox().copy().own()  #> JobBox.own
        modern.all()[0].run()  #> jobs.py::Task.run
        first([Job()]).run()  #> jobs.py::Job.run
        build(Task).run()  #> jobs.py::Task.run
        Jobs()[0].run()  #> jobs.py::Job.run
    """)


def test_an_assignment_narrows_a_declared_name(check):
    check(f"""{JOB}
    #- m.py
    from jobs import Job, Task
    def f(x: Job | Task, unknown):
        x = Task()
        x.run()  #> jobs.py::Task.run
        y: Job = unknown
        y = unknown.next()
        y.run()  #> jobs.py::Job.run
    """)


def test_type_comments(check):
    project = check(f"""{JOB}
    #- m.py
    from typing import Dict
    from jobs import Job, Task
    class C:
        def f(self, table, job):
            # type: (Dict[str, Task], Job) -> Task
            table[0].run()  #> jobs.py::Task.run
            job.run()  #> jobs.py::Job.run
            self.part = job.next()  # type: Task
            local = job.next()  # type: Job
            other = job.next()  # type: ignore
            self.part.run()  #> jobs.py::Task.run
            local.run()  #> jobs.py::Job.run
            other.run()  #>
            self.f().run()  #> jobs.py::Task.run
    """)
    assert "m.py::ignore" not in project.nodes


def test_types_in_docstrings(check):
    project = check(f'''{JOB}
    #- m.py
    import requests
    from jobs import Job
    def f(a, b, c, d):
        """
        :param .Job a: the job
        :type b: :class:`~jobs.Task`
        :type c: Job objects, in a list
        :param requests.Session d: from outside
        :rtype: jobs.Task
        """
        a.run()  #> jobs.py::Job.run
        b.run()  #> jobs.py::Task.run
        c.run()  #>
        d.run()  #>
    def outdated():
        """:rtype: jobs.Task"""
        return Job()
    f().run()  #> jobs.py::Task.run
    outdated().run()  #> jobs.py::Job.run
    ''')
    assert not project.targets("m.py::f", "references")
