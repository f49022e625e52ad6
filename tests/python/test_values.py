def test_functions_are_followed_within_a_file(check):
    check("""
        from functools import partial
        from typing import Callable
        def a(): ...
        def b(): ...
        def c(): ...
        alias = a
        TABLE = {"a": a, "b": b}
        HOOKS = []
        def choose(): return b
        def apply(function, fallback=c):
            function()  #> a b
            fallback()  #> c
        def typed(*, function: Callable[[], None]):
            function()  #> a
        def register(hook): HOOKS.append(hook)
        register(c)
        class Button:
            def __init__(self, action): self.action = action
            def press(self):
                self.action()  #> b
        def main(key):
            alias()  #> a
            choose()()  #> b
            apply(a), apply(function=b), typed(function=a), Button(b)
            TABLE[key]()  #> a b
            TABLE["b"]()  #> b
            for one in (a, c):
                one()  #> a c
            for hook in HOOKS:
                hook()  #> c
            partial(a, 1)()  #> a
    """)


def test_a_wrapper_calls_what_it_decorates(check):
    check("""
        def retry(times):
            def decorate(function):
                def wrapper():
                    function()  #> fetch
                return wrapper
            return decorate
        @retry(3)
        def fetch(): ...
    """)


def test_a_function_that_is_passed_or_listed_is_referred_to(check):
    project = check("""
        #- lib.py
        LIMIT = 1
        def apply(function):
            function()  #>
        class Engine:
            def stop(self): ...
            @property
            def speed(self): ...
        #- m.py
        import lib
        def handler(): ...
        TABLE = [handler]
        def main(engine: lib.Engine):
            lib.apply(handler), lib.apply(engine.stop)
            return engine.speed + lib.LIMIT
    """)
    assert project.targets("m.py::TABLE", "references") == {"m.py::handler"}
    assert project.targets("m.py::main", "calls") == {"lib.py::apply", "lib.py::Engine.speed"}
    assert project.targets("m.py::main", "references") == {
        "m.py::handler",
        "lib.py::Engine",
        "lib.py::Engine.stop",
        "lib.py::Engine.speed",
        "lib.py::LIMIT",
    }


def test_a_call_ends_at_a_variable_whose_value_is_made_or_not_known(check):
    check("""
        #- lib.py
        import gettext, time
        translate = gettext.translation().gettext
        sleep = time.sleep
        text = str
        def lazy(function):
            def wrapper(): ...
            return wrapper
        later = lazy(text)
        #- m.py
        from lib import *
        translate()  #> lib.py::translate
        sleep()  #> ext:python:time.sleep
        text()  #>
        later()  #> lib.py::later lib.py::lazy.wrapper
    """)


def test_an_assignment_refers_to_a_setter_and_mints_no_placeholder(project):
    project.write("""
        #- lib.py
        class Engine:
            @property
            def speed(self): ...
            @speed.setter
            def speed(self, value): ...
        #- m.py
        import lib
        def main(engine: lib.Engine):
            engine.speed = lib.new = 1
    """)
    assert project.targets("m.py::main", "references") == {"lib.py::Engine", "lib.py::Engine.speed"}


def test_a_table_in_another_file_resolves_a_call_only_by_a_literal_key(check):
    check("""
        #- lib.py
        def a(): ...
        def b(): ...
        TABLE = {"a": a, "b": b}
        #- m.py
        from lib import TABLE, a, b
        def main(key):
            TABLE[key]()  #>
            TABLE["a"]()  #> lib.py::a
            [a, b][key]()  #> lib.py::a lib.py::b
    """)


def test_instances_that_other_files_pass(check):
    check("""
        #- lib.py
        def send(order):
            order.total()  #> m.py::Order.total
        class Mailer:
            def __init__(self, order): self.order = order
            def run(self):
                self.order.total()  #> m.py::Order.total
        #- other.py
        def send(order):
            order.total()  #>
        #- m.py
        import lib
        class Order:
            def total(self): ...
            def ship(self): lib.send(self)
        def main(orders: list[Order]):
            for order in orders:
                lib.Mailer(order=order)
    """)


def test_arguments_reach_a_function_that_is_called_as_a_value(check):
    check("""
        class Job:
            def run(self): ...
        def start(job):
            job.run()  #> Job.run
        def each(action): action(Job())
        each(start)
    """)


def test_a_field_has_the_type_of_what_its_factory_makes(check):
    check("""
        import attr, dataclasses
        class Form:
            def save(self): ...
        def make(): return Form()
        class View:
            form = attr.ib(factory=make)
            other: object = dataclasses.field(default_factory=Form)
            def post(self):
                self.form.save()  #> Form.save
                self.other.save()  #> Form.save
    """)


def test_a_variable_that_a_loop_refines_keeps_its_type_after_the_loop(check):
    check("""
        class Query:
            def filter(self): return Query()
            def count(self): ...
        def main(tags):
            query = Query()
            for tag in tags:
                query = query.filter()
            query.filter().count()  #> Query.count
    """)
