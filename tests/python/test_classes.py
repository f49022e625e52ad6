def test_resolution_order_and_super(check):
    project = check("""
        #- base.py
        class Top:
            def __init__(self): ...
            def run(self): ...
            def __secret(self): ...
        class Left(Top): ...
        class Right(Top):
            def run(self): ...
        #- m.py
        import base
        class Bottom(base.Left, base.Right):
            def run(self):
                super().run()  #> base.py::Right.run
                super(Bottom, self).__init__()  #> base.py::Top.__init__
                base.Top.run(self)  #> base.py::Top.run
            def __secret(self):
                self.run()  #> Bottom.run
        Bottom()  #> Bottom base.py::Top.__init__
    """)
    assert project.targets("m.py::Bottom", "inherits") == {"base.py::Left", "base.py::Right"}
    assert project.edges("overrides") == {
        ("base.py::Right.run", "base.py::Top.run"),
        ("m.py::Bottom.run", "base.py::Right.run"),
        ("m.py::Bottom.run", "base.py::Top.run"),
    }


def test_kinds_of_method(check):
    check("""
        import enum
        class Meta(type):
            def registry(cls): ...
        class Base(metaclass=Meta):
            @classmethod
            def create(cls):
                cls.check(1)  #> Base.check
                return cls()  #> Base
            @staticmethod
            def check(self):
                self.create()  #>
            def chain(self): return self
            def clone(self): return type(self)()
            def __call__(self): ...
            alias = chain
        class Child(Base):
            def own(self): ...
        Child.create().chain().clone().alias().own()  #> Child.own
        Child.registry()  #> Meta.registry
        child = Child()
        child()  #> Base.__call__
        class Colour(enum.Enum):
            RED = 1
            def paint(self): ...
        Colour.RED.paint()  #> Colour.paint
    """)


def test_an_outside_base_may_have_the_constructor(check):
    check("""
        import abc, unittest
        class Mixin:
            def __init__(self): ...
            def help(self): ...
        class Case(unittest.TestCase, Mixin):
            def test(self):
                self.help()  #> Mixin.help
                self.assertTrue()  #>
        class Plain(abc.ABC, Mixin): ...
        Case()  #> Case
        Plain()  #> Plain Mixin.__init__
    """)


def test_bases_by_other_names(project):
    project.write("""
        #- m.py
        import six
        from typing import Generic, TypeVar
        T = TypeVar("T")
        class A(object): ...
        class G(Generic[T]): ...
        Alias = A
        Made = six.make()
        class B(Alias, G[int]): ...
        class C(Made): ...
        class D(six.with_metaclass(type, A)): ...
    """)
    assert project.edges("inherits") == {
        ("m.py::G", "ext:python:typing.Generic"),
        ("m.py::B", "m.py::A"),
        ("m.py::B", "m.py::G"),
        ("m.py::C", "m.py::Made"),
        ("m.py::D", "m.py::A"),
    }


def test_implements(project):
    project.write("""
        #- m.py
        from abc import ABC, ABCMeta
        from typing import Protocol
        class Reader(Protocol):
            def read(self): ...
        class Wider(Reader, Protocol): ...
        class Shape(ABC): ...
        class Old(metaclass=ABCMeta): ...
        class File(Reader, Shape, Old):
            def read(self): ...
        class Child(File): ...
        class Lookalike:
            def read(self): ...
    """)
    assert project.edges("implements") == {
        ("m.py::File", f"m.py::{base}") for base in ("Reader", "Shape", "Old")
    }
    assert project.edges("overrides") == {("m.py::File.read", "m.py::Reader.read")}


def test_cyclic_bases(check):
    check("""
        #- a.py
        from b import B
        class A(B):
            def f(self):
                self.g()  #> b.py::B.g
                self.h()  #>
        #- b.py
        from a import A
        class B(A):
            def g(self): ...
    """)


def test_decorators_and_descriptors(check):
    project = check("""
        #- tools.py
        class Command:
            def __init__(self, function): ...
            def invoke(self): ...
        class Lazy:
            def __get__(self, instance, owner) -> Command: ...
        def command(name):
            def decorate(function): return Command(function)
            return decorate
        def traced(function): ...
        #- m.py
        from tools import *
        @traced  #> tools.py::traced
        def plain() -> Command: ...
        @command("x")  #> tools.py::command
        def sync(): ...
        def old(): ...
        old = traced(old)
        class App:
            main = Lazy()
        plain()  #> plain
        plain().invoke()  #> tools.py::Command.invoke
        sync.invoke()  #> tools.py::Command.invoke
        old()  #> old
        App().main.invoke()  #> tools.py::Command.invoke
    """)
    assert project.targets("m.py::plain", "calls") == {"tools.py::traced"}


def test_a_mixin_calls_the_methods_of_the_classes_that_use_it(check):
    project = check("""
        #- lib.py
        import outside
        class Mixin:
            def render(self):
                self.items()  #> m.py::Base.items m.py::Late.items
                super().render()  #> m.py::Base.render
        class Open(outside.Base):
            def render(self):
                self.items()  #>
        #- m.py
        from lib import Mixin, Open
        class Base:
            def items(self): ...
            def render(self): ...
        class Page(Mixin, Base): ...
        class Late(Page, Open):
            def items(self): ...
        #- namesake.py
        class Mixin: ...
        class Other(Mixin):
            def items(self): ...
        #- tests/fakes.py
        import lib
        class Fake(lib.Mixin):
            def items(self): ...
    """)
    project.delete("m.py")
    assert project.targets("lib.py::Mixin.render", "calls") == set()


def test_a_class_knows_its_direct_subclasses(check):
    check("""
        #- lib.py
        class Plugin: ...
        def start():
            for kind in Plugin.__subclasses__():
                kind.load()  #> m.py::Mail.load
        #- m.py
        from lib import Plugin
        class Mail(Plugin):
            def load(): ...
        class Bulk(Mail):
            def load(): ...
    """)


def test_a_class_decorator_sets_methods(check):
    project = check("""
        #- lib.py
        def comparable(cls):
            def same(self, other): ...
            cls.__eq__ = cls.equals = same
            return cls
        #- m.py
        from lib import comparable
        @comparable
        class Post: ...
        class Reply(Post): ...
        Reply().equals(1)  #> lib.py::comparable.same
        def differs(reply: Reply): return reply != 1
    """)
    assert project.targets("m.py::differs", "calls") == {"lib.py::comparable.same"}
