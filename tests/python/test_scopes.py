def test_whatever_shadows_an_import_is_not_that_import(check):
    check("""
        from os import run
        def parameter(run):
            run()  #>
        def assigned_later():
            for _ in ():
                run()  #>
                run = input()
        def bound_otherwise(x):
            [run() for run in x]  #>
            lambda run: run()  #>
            run()  #> ext:python:os.run
        def context(x):
            with x as run:
                run()  #>
        def caught():
            try: ...
            except OSError as run:
                run()  #>
        def matched(x):
            match x:
                case [_, run]:
                    run()  #>
        def walrus(x):
            if [(run := y) for y in x]:
                run()  #>
        def outer(run):
            def inner():
                run()  #>
            def declared():
                global run
                run()  #> ext:python:os.run
    """)


def test_a_class_body_is_no_scope_for_its_methods(check):
    check("""
        def helper(): ...
        class C:
            a = helper()  #> helper
            def helper(): ...
            b = helper()  #> C.helper
            def method(self, default=helper()):  #> C.helper
                helper()  #> helper
    """)


def test_only_the_assignments_that_reach_count(check):
    check("""
        class A:
            def run(self): ...
        class B:
            def run(self): ...
        def f(flag):
            x = A()
            x.run()  #> A.run
            x = B()
            x.run()  #> B.run
            if flag:
                x = A()
                return
            x.run()  #> B.run
            if flag:
                x = A()
            x.run()  #> A.run B.run
            x = flag.unknown
            x.run()  #>
        def loop(items):
            last = None
            for _ in items:
                last.run()  #> A.run
                last = A()
        def attempt():
            try:
                x = A()
            except OSError:
                x = B()
            finally:
                x.run()  #> A.run B.run
        top = A()
        top.run()  #> A.run
        top = B()
        def late():
            top.run()  #> B.run
    """)


def test_closures_and_globals(check):
    check("""
        class A:
            def run(self): ...
        shared = None
        def start():
            global shared
            shared = A()
        def outer():
            def inner():
                later.run()  #> A.run
                sibling()  #> outer.sibling
                shared.run()  #> A.run
            def sibling(): ...
            later = A()
    """)


def test_a_class_may_take_the_name_of_its_base(project):
    project.write("""
        #- base.py
        class Form: ...
        #- m.py
        from base import Form
        class Form(Form): ...
        class TimeoutError(TimeoutError): ...
    """)
    assert project.edges("inherits") == {
        ("m.py::Form", "base.py::Form"),
        ("m.py::TimeoutError", "ext:python:builtins.TimeoutError"),
    }


def test_calls_are_found_wherever_they_stand(check):
    check("""
        class A:
            @staticmethod
            def f(): ...
        def g(x):
            f"{x:{A.f()}}"  #> A.f
            y = *A.f(), 1  #> A.f
            del x[A.f()]  #> A.f
            x[A.f()] += 1  #> A.f
            assert x, A.f()  #> A.f
            type(x).y = A.f()  #> A.f
            raise x from A.f()  #> A.f
    """)


def test_no_guessing_by_name(check):
    check("""
        class Cache:
            def get(self): ...
        def f(d):
            d.get()  #>
            {}.get()  #>
            Cache().missing()  #>
    """)


def test_branches_in_a_scope_with_very_many_names(check):
    many = "; ".join(f"v{index} = 0" for index in range(300))
    check(f"""
    #- a.py
    def first(): ...
    def second(): ...
    #- b.py
    def starred(): ...
    #- m.py
    from a import first, second
    starred = first
    {many}
    if v0:
        from b import *
    starred()  #> a.py::first b.py::starred
    def f(flag):
        {many}
        kept = changed = left = first
        if flag:
            changed = second
        for _ in flag:
            left = second
            if flag:
                break
            left = first
        kept()  #> a.py::first
        changed()  #> a.py::first a.py::second
        left()  #> a.py::first a.py::second
    """)
