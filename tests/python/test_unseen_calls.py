"""The calls that Python makes with none written. `#> labels` gives the methods that a line calls that way."""

import pytest

from tests.scenario import split_files


@pytest.fixture
def check(project):
    def run(text):
        files = split_files(text)
        project.write(files)
        expected, found = {}, {}
        for path, content in files.items():
            written = {(site.line, target) for site in project.calls(path) for target in site.targets}
            edges = [e for e in project.links if e["relation"] == "calls" and e["source_file"] == path]
            for number, line in enumerate(content.splitlines(), 1):
                code, mark, names = line.partition("#>")
                ends = [e["target"] for e in edges if number in e["lines"]]
                unseen = [end.partition("::")[2] for end in ends if (number, end) not in written]
                if mark or unseen:
                    expected[number, code.strip()] = sorted(names.split())
                    found[number, code.strip()] = sorted(unseen)
        assert expected
        assert found == expected
        return project

    return run


def _class(header, *methods):
    return f"class {header}:" + "".join(
        f"\n            def __{name}__(self, *given): ..." for name in methods
    )


def test_with_await_and_iteration(check):
    check(f"""
        #- lib.py
        {_class("Lock", "enter", "exit", "aenter", "aexit", "await")}
        {_class("Cursor", "next", "anext")}
        {_class("Old", "getitem")}
        class Rows:
            def __iter__(self): return Cursor()
            def __aiter__(self): return Cursor()
        #- m.py
        from lib import *
        async def main(lock: Lock, rows: Rows, old: Old):
            with lock, open("f"): ...  #> Lock.__enter__ Lock.__exit__
            async with Lock() as held: ...  #> Lock.__aenter__ Lock.__aexit__
            await lock  #> Lock.__await__
            for row in rows: ...  #> Rows.__iter__ Cursor.__next__
            async for row in rows: ...  #> Rows.__aiter__ Cursor.__anext__
            [row for row in old]  #> Old.__getitem__
            a, *b = rows  #> Rows.__iter__ Cursor.__next__
            main(*rows)  #> Rows.__iter__ Cursor.__next__
            ", ".join(rows)  #> Rows.__iter__ Cursor.__next__
            zip([], rows)  #> Rows.__iter__ Cursor.__next__
            cursor = iter(rows)  #> Rows.__iter__
            next(cursor)  #> Cursor.__next__
            for lock in [lock]: ...  #>
        def generate(rows: Rows):
            yield from rows  #> Rows.__iter__ Cursor.__next__
    """)


def test_operators(check):
    check(f"""
        #- lib.py
        {_class("N", "add", "rsub", "imul", "neg", "eq", "lt", "contains", "or")}
            __radd__ = __add__
            def __invert__(self): return self
        #- m.py
        from lib import N
        def main(a: N, b: N, other):
            a + 1, 1 + a  #> N.__add__
            1 - a  #> N.__rsub__
            a - 1  #>
            a *= 2  #> N.__imul__
            a += 2  #> N.__add__
            -a, +a  #> N.__neg__
            ~a | b  #> N.__invert__ N.__or__
            a != b  #> N.__eq__
            other == a  #> N.__eq__
            0 < 1 > a  #> N.__lt__
            a is b, a in other  #>
            1 not in a  #> N.__contains__
            sorted([a, b])  #> N.__lt__
            max(a, b)  #> N.__lt__
            sorted([a, b], key=id)  #>
    """)


def test_truth_text_and_items(check):
    check(f"""
        #- lib.py
        {_class("Bag", "len", "repr", "hash", "getitem", "setitem", "delitem")}
        {_class("Flag(Bag)", "bool", "str")}
        {_class("Failure(Exception)", "init", "repr")}
        #- m.py
        from lib import *
        def main(bag: Bag, flag: Flag, failure: Failure):
            if bag: ...  #> Bag.__len__
            while not flag: ...  #> Flag.__bool__
            assert bag and flag  #> Bag.__len__ Flag.__bool__
            chosen = bag or flag  #> Bag.__len__
            [1 if flag else 2 for _ in () if bag]  #> Bag.__len__ Flag.__bool__
            len(flag), hash(flag), bool(flag)  #> Bag.__len__ Bag.__hash__ Flag.__bool__
            str(bag)  #> Bag.__repr__
            str(failure)  #>
            print(1, flag)  #> Flag.__str__
            f"{{flag}} {{failure!r}}"  #> Flag.__str__ Failure.__repr__
            f"{{flag=}}"  #> Bag.__repr__
            "%d%% %s %r" % (1, flag, failure)  #> Flag.__str__ Failure.__repr__
            "{{{{}}}} {{}} {{x!r}} {{.size}}".format(flag, bag, x=failure)  #> Flag.__str__ Failure.__repr__
            bag[0]  #> Bag.__getitem__
            bag[0] = 1  #> Bag.__setitem__
            bag[0] += 1  #> Bag.__getitem__ Bag.__setitem__
            del bag[0], chosen  #> Bag.__delitem__
            raise Failure  #> Failure Failure.__init__
            raise failure  #>
        def shadowed(bag: Bag, len):
            len(bag)  #>
    """)


def test_properties_and_descriptors(check):
    check(f"""
        #- lib.py
        import functools
        {_class("Field", "get", "set", "delete")}
        {_class("lazy_property", "get")}
        class Engine:
            size = Field()
            @property
            def speed(self): ...
            @speed.setter
            def speed(self, value): ...
            @functools.cached_property
            def cached(self): ...
            @lazy_property
            def lazy(self): ...
            def _get(self): ...
            def _set(self, value): ...
            old = property(_get, fset=_set)
        #- m.py
        from lib import Engine
        class Turbo(Engine):
            def boost(self):
                self.speed = 2  #> Engine.speed
                return self.speed  #> Engine.speed
        def main(engine: Engine):
            engine.speed.real  #> Engine.speed
            engine.speed = 1  #> Engine.speed
            Engine.speed, Engine.old  #>
            engine.cached.bit_length()  #> Engine.cached
            engine.cached = 1  #>
            engine.lazy  #> Engine.lazy lazy_property.__get__
            Engine.size  #> Field.__get__
            engine.size += 1  #> Field.__get__ Field.__set__
            del engine.size  #> Field.__delete__
            engine.old  #> Engine._get
            engine.old = 1  #> Engine._set
    """)


def test_attribute_hooks(check):
    check(f"""
        #- lib.py
        import outside
        {_class("Proxy", "getattr", "setattr", "delattr")}
            known = 1
        {_class("Open(outside.Base)", "getattr")}
        def __getattr__(name): ...
        #- m.py
        import lib
        def main(proxy: lib.Proxy, opened: lib.Open):
            proxy.other()  #> Proxy.__getattr__
            proxy.known, proxy.__dict__, opened.other  #>
            proxy.known = 2  #> Proxy.__setattr__
            del proxy.known  #> Proxy.__delattr__
            lib.other  #> __getattr__
    """)


def test_classes_as_values(check):
    check(f"""
        #- lib.py
        from dataclasses import dataclass
        {_class("Meta(type)", "new", "call", "len")}
        class Model(metaclass=Meta): ...  #> Meta.__new__
        {_class("Plugin", "init_subclass", "class_getitem", "len")}
        @dataclass
        {_class("Point", "post_init")}
        #- m.py
        from lib import *
        class Page(Model): ...  #> Meta.__new__
        class Mine(Plugin): ...  #> Plugin.__init_subclass__
        Page()  #> Meta.__call__
        len(Page), len(Plugin)  #> Meta.__len__
        Plugin[int]  #> Plugin.__class_getitem__
        Point()  #> Point.__post_init__
    """)


def test_functions_that_the_library_calls(check):
    project = check("""
        #- lib.py
        def weigh(job): ...
        class Job:
            def run(self): ...
            def stop(self): ...
            def __repr__(self): ...
        #- m.py
        import functools, re
        from lib import Job, weigh
        def start(job): job.run()
        def end(code, job): job.stop()
        def main(jobs: list[Job]):
            map(start, jobs)  #> start
            filter(None, jobs), map(str, []), map(lambda job: 1, jobs)  #>
            sorted(jobs, key=weigh)  #> weigh
            jobs.sort(key=weigh)  #> weigh
            re.sub("a", weigh, "")  #> weigh
            map(Job, [])  #> Job
            map(repr, jobs)  #> Job.__repr__
            functools.partial(end, 1, jobs[0])  #>
    """)
    assert project.targets("m.py::start", "calls") == {"lib.py::Job.run"}
    assert project.targets("m.py::end", "calls") == {"lib.py::Job.stop"}


def test_attributes_named_by_a_literal(check):
    project = check("""
        #- lib.py
        class Gate:
            def creak(self): ...
            def shut(self): ...
            @property
            def width(self): ...
        def fallback(): ...
        #- m.py
        import lib
        def main(gates: list[lib.Gate]):
            getattr(gates[0], "creak", None)()
            getattr(lib, "absent", lib.fallback)()
            hasattr(gates[0], "shut"), hasattr(lib, "absent"), setattr(lib, "absent", 1)
            getattr(gates[0], "width")  #> Gate.width
    """)
    called = {"lib.py::Gate.creak", "lib.py::fallback", "lib.py::Gate.width"}
    assert project.targets("m.py::main", "calls") == called
    assert "lib.py::Gate.shut" in project.targets("m.py::main", "references")
    assert "lib.py::absent" not in project.nodes


def test_a_name_with_a_known_part_picks_among_the_members(check):
    project = check("""
        #- lib.py
        class Visitor:
            def visit(self, node):
                name = "visit_" + node.kind
                getattr(self, name, None)(node)  #> Visitor.visit_leaf Printer.visit_tree
                getattr(self, f"{node.kind}_done")()  #> Visitor.all_done
                getattr(self, f"_{node.kind}")(), getattr(self, node.kind)()  #>
            def visit_leaf(self, node): ...
            def all_done(self): ...
            def _other(self): ...
        def run_fast(): ...
        #- m.py
        import lib
        class Printer(lib.Visitor):
            def visit_tree(self, node): ...
        def main(mode):
            getattr(lib, "run_%s" % mode)()  #> run_fast
    """)
    project.edit("m.py", "visit_tree", "tree")
    assert "m.py::Printer.tree" not in project.targets("lib.py::Visitor.visit")


def test_functions_that_other_files_list_or_pass(check):
    project = check("""
        #- lib.py
        HANDLERS = {}
        def a(): ...
        TABLE = {"a": a}
        def apply(function):
            function()  #> passed relayed
        def register(name):
            def add(function):
                HANDLERS[name] = function
                return function
            return add
        def logged(function):
            def wrapper():
                function()  #>
            return wrapper
        def dispatch(name):
            HANDLERS.get(name)()  #> registered
        class Bus:
            def on(self, listener): self.listener = listener
            def emit(self):
                self.listener()  #> Panel.redraw
        #- relay.py
        import lib
        def relay(job): lib.apply(function=job)
        #- m.py
        from lib import TABLE, Bus, apply, logged, register
        from relay import relay
        def passed(): ...
        def relayed(): ...
        @register("x")
        @logged
        def registered(): ...
        class Panel:
            def __init__(self, bus: Bus): bus.on(self.redraw)
            def redraw(self): ...
        def main(key):
            apply(passed), relay(relayed)
            TABLE[key]()  #> a
        #- tests/support.py
        from lib import apply
        def fake(): ...
        apply(fake)
    """)
    # Yet other functions may come, so the call still counts as unresolved.
    assert [site.targets for site in project.calls("lib.py") if site.source == "lib.py::apply"] == [()]
    project.edit("m.py", "apply(passed), ", "")
    assert project.targets("lib.py::apply", "calls") == {"m.py::relayed"}


_BAG = """
    #- lib.py
    class Bag:
        def __bool__(self): ...
        def __eq__(self, other): ...
        def __str__(self): ...
        def __len__(self): ...
        def tidy(self): ...
        @property
        def size(self): ...
    #- m.py
    from lib import Bag
    def main(bag: Bag):
        if bag and bag == 1:
            return f"{bag} {bag.size}"
"""


def test_they_show_in_callers_and_leave_no_call_site(project):
    project.write(_BAG)
    assert project.calls("m.py") == []
    for name in ("__bool__", "size"):
        answer = project.json("callers", f"Bag.{name}")
        assert [call["source"] for call in answer["calls"]] == ["m.py::main"]
        assert (answer["unresolved"], answer["references"]) == (0, 0)


def test_review_lets_a_passed_function_go(repo):
    main = "from lib import apply\ndef job(): ...\napply(job)\n"
    base = repo.commit({"lib.py": "def apply(function): function()\n", "m.py": main})
    repo.commit({"m.py": "from lib import apply\napply(print)\n"})
    repo.run("review", "--base", base)


def test_review_lets_special_methods_and_optional_attributes_go(repo):
    optional = "def clean(bag: Bag):\n    if tidy := getattr(bag, 'tidy', None):\n        tidy()\n"
    files = split_files(_BAG)
    base = repo.commit(files | {"m.py": files["m.py"] + optional})
    repo.commit({"lib.py": "class Bag:\n    def __len__(self, extra=1): ...\n    size = 1\n"})
    repo.run("review", "--base", base)
