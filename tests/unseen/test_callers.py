"""What may call a definition with no edge to it."""

from graphify.store.database import Store
from graphify.store.reader import GraphReader
from graphify.unseen.callers import HiddenCallers


def hidden_callers(project, node_id):
    with Store.read(project.output) as store:
        graph = GraphReader(store)
        return [f"{each.kind} {each.name}" for each in HiddenCallers(graph).of(graph.node(node_id))]


def test_decorators_and_outside_bases_count_unless_they_are_known_to_call_nothing(project):
    project.write("""
        #- a.py
        import abc, threading
        @app.route("/")
        def home(): ...
        class Job(threading.Thread): ...
        class Nightly(Job):
            def run(self): ...
        class Plain(abc.ABC):
            @staticmethod
            def make(): ...
    """)
    assert hidden_callers(project, "a.py::home") == ["decorator app.route"]
    assert hidden_callers(project, "a.py::Nightly.run") == ["outside base ext:python:threading.Thread"]
    assert hidden_callers(project, "a.py::Plain.make") == []


def test_a_base_that_is_made_at_run_time_or_comes_through_a_subclass(project):
    project.write("""
        #- a.py
        import orm, web
        Base = orm.declarative_base()
        class User(Base):
            def save(self): ...
        class Mixin:
            def get(self): ...
        class Page(Mixin, web.View): ...
        #- b.js
        class Tile extends HTMLElement { connectedCallback() {} }
    """)
    assert hidden_callers(project, "a.py::User.save") == ["outside base a.py::Base"]
    assert hidden_callers(project, "a.py::Mixin.get") == ["outside base ext:python:web.View"]
    assert hidden_callers(project, "b.js::Tile.connectedCallback") == [
        "outside base class Tile extends HTMLElement"
    ]


def test_a_base_that_is_not_resolved(project):
    project.write("""
        #- a.py
        import orm
        db = orm.Database()
        class Page(db.Model): ...
        class Post(Page):
            def save(self): ...
        #- B.java
        import org.one.*;
        import org.two.*;
        class B extends Handler { public void handle() {} }
    """)
    assert hidden_callers(project, "a.py::Post.save") == ["outside base class Page(db.Model)"]
    assert hidden_callers(project, "B.java::B.handle()") == ["outside base class B extends Handler"]
