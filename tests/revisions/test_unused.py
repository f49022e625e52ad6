"""What `check` calls unused. In each case, exactly the callables on the lines marked DEAD are reported."""

import pytest

from graphify.revisions.graph import read_graph
from graphify.sources.listing import Folder
from graphify.store.database import Store
from tests.scenario import split_files

CASES = {
    "decorators": """
        #- a.py
        import web
        @web.route("/")
        def index(): ...
        class Box:
            @staticmethod
            def idle(): ...  # DEAD
        #- a.ts
        import { Get } from "web";
        export class Menu {
          @Get()
          today() {}
          private never() {} // DEAD
        }
        #- A.java
        class A {
          @Scheduled void tick() {}
          @Deprecated void old() {} // DEAD
          @SuppressWarnings("unused") void kept() {}
          A() {}
        }
        #- A.cs
        class B {
          [HttpGet] public void List() {}
          [Obsolete] void Old() {} // DEAD
        }
        #- a.rs
        #[no_mangle]
        fn hook() {}
        #[inline]
        fn small() {} // DEAD
        #[allow(dead_code)]
        fn spare() {}
    """,
    "strings and unread files count, comments and prose do not": """
        #- a.py
        HANDLER = "a.in_string"
        def in_string(): ...
        def in_template(): ...
        def in_ruby(): ...
        def in_comment(): ...  # DEAD
        def in_prose(): ...  # DEAD
        def in_itself():  # DEAD
            '''Unlike in_comment.'''
            print("in_itself")
        # See in_comment.
        #- page.html
        {{ in_template }}
        #- job.pl
        run "in_ruby"
        #- notes.rst
        in_prose
    """,
    "a name that resolved to something else is no use": """
        #- main.py
        from one import render, Page
        import two
        render()
        Page().show()
        #- one.py
        def render(): ...
        class Page:
            def show(self): ...
        #- two.py
        def render(): ...  # DEAD
        class Card:
            def show(self): ...  # DEAD
            def width(self): ...
        print(lambda unknown: unknown.width)
    """,
    "names that are put together": """
        #- a.py
        class Shell:
            def run(self, command):
                name = f"visit_{command}"
                getattr(self, "do_" + command)(getattr(self, name))
            def do_quit(self): ...
            def visit_if(self): ...
            def undo(self): ...  # DEAD
        Shell().run(input())
        #- rpc.py
        class Api:
            def call(self, name):
                return getattr(self, name)()
            def status(self): ...
        Api().call(input())
        #- a.c
        #define CALL(name) command_##name()
        static void command_go(void) {}
        static void other(void) {} // DEAD
        int main(void) { CALL(go); }
    """,
    "files that are loaded by their place or name": """
        #- db/migrations/first.py
        def upgrade(): ...
        def _helper(): ...  # DEAD
        #- server.conf.py
        def post_fork(): ...
        #- named.py
        def setup(): ...
        #- settings.ini
        load = named
        #- forgotten.py
        def leftover(): ...  # DEAD
        #- src/shop/page.tsx
        export default function Page() {}
        export function metadata() {}
        function helper() {} // DEAD
        #- src/old.ts
        export function stale() {} // DEAD
    """,
    "modules that are loaded lazily or handed on": """
        #- src/main.ts
        import * as actions from "./actions";
        import * as sums from "./sums";
        bind(actions, sums.add, () => import("./lazy"));
        #- src/actions.ts
        export function save() {}
        #- src/lazy.ts
        export function loader() {}
        #- src/sums.ts
        export function add() {}
        function subtract() {} // DEAD
        export { subtract };
        #- run.py
        import steps
        print(steps)
        #- steps.py
        def first(): ...
    """,
    "a class that is only handed on": """
        #- settings.py
        ROUTERS = ["routing.Router"]
        #- routing.py
        class Router:
            def db_for_read(self): ...
        class Forgotten:
            def idle(self): ...  # DEAD
    """,
    "outside bases and interfaces": """
        #- a.py
        import json
        class Mixin:
            def default(self, value): ...
        class Encoder(Mixin, json.JSONEncoder):
            def iterencode(self): ...
        #- A.java
        class A extends org.lib.Base {
          public void onStart() {}
          private void helper() {} // DEAD
        }
        #- B.java
        class B implements java.io.Serializable {
          private Object readResolve() { return this; }
          public String getName() { return ""; }
          public void idle() {} // DEAD
        }
        #- C.cs
        partial class C { partial void OnChanged(); void System.IDisposable.Free() {} }
        #- go.mod
        module shop
        #- main.go
        package main
        import "example.com/ui"
        type Rows []int
        func (r Rows) Less(i, j int) bool { return i < j }
        func (r Rows) Largest() int { return 0 } // DEAD
        type Model struct{}
        func (m Model) Update(event ui.Event) {}
        func (m Model) View() string { return "" }
        func main() {}
        #- a.rs
        struct S;
        impl lib::Visitor for S { fn visit(&self) {} }
        impl S {
            pub fn idle(&self) {} // DEAD
        }
    """,
    "bases that have no edge, and classes that a decorator takes": """
        #- a.py
        from app import db, register
        class User(db.Model):
            def before_save(self): ...
            class Config:
                def schema_extra(self): ...
        @register
        class Job:
            def perform(self): ...
        #- app.py
        db, register = globals()["make"]()
        #- a.ts
        import { Service, mixin } from "web";
        export class Badge extends HTMLElement { connectedCallback() {} }
        export class Guard extends mixin("jwt") { validate() {} }
        @Service()
        export class Mail {
          send() {}
          onModuleInit() {}
          resend() {} // DEAD
        }
        export const mail = new Mail().send();
    """,
    "a class that stands in for another": """
        #- a.py
        from typing import Protocol
        class Reader(Protocol):
            def first(self): ...
            def rest(self): ...
        class Lines:
            def first(self): ...
            def rest(self): ...
            def last(self): ...  # DEAD
        def show(reader: Reader):
            return reader.first(), reader.rest()
        print(show, Lines().first())
    """,
    "code inside strings": """
        #- a.py
        class A:
            def total(self): ...
            def width(self): ...
        def show(x):  # DEAD
            return f"{x.total()}" + f'''{x.width}'''
        #- A.cs
        class B {
          int Sum() => 1;
          string Show(dynamic x) => $"{x.Sum()}"; // DEAD
        }
    """,
    "C++ methods that are defined apart from their class": """
        #- a.h
        #include <lib/widget.h>
        class Window : public lib::Widget { public: Window(); void paint() override; void resized(); };
        class Cart {
         public:
          Cart();
          void add();
          void clear();
        };
        #- a.cpp
        #include "a.h"
        Window::Window() {}
        void Window::paint() {}
        void Window::resized() {}
        Cart::Cart() {}
        void Cart::add() {}
        void Cart::clear() {} // DEAD
        int main() { Cart cart; cart.add(); }
    """,
    "C: prototypes, dropped branches and other platforms": """
        #- a.h
        int declared(void);
        void start(void);
        #- a.c
        #include "a.h"
        int declared(void) { return 1; } // DEAD
        static int in_branch(void) { return 1; }
        int main(void) {
          start();
        #if 0
          return in_branch();
        #endif
        }
        #- linux/os.c
        void start(void) {}
        #- windows/os.c
        void start(void) {}
    """,
    "vendored, generated and built files": """
        #- vendor/lib.py
        def one(): ...
        #- dist/app.js
        function two() {}
        #- client.py
        # Code generated by a tool. DO NOT EDIT.
        def three(): ...
        #- .gitattributes
        copied/** linguist-vendored
        copied/ours.c -linguist-vendored
        #- copied/theirs.c
        static void four(void) {}
        #- copied/ours.c
        static void five(void) {} // DEAD
        #- tool.py
        def write():  # DEAD
            return "# Code generated by a tool. DO NOT EDIT."
    """,
    "a Python distribution": """
        #- pyproject.toml
        [build-system]
        [project.scripts]
        tea = "brew.cli:steep"
        #- brew/__init__.py
        from brew.pot import Pot
        def version(): ...
        #- brew/cli.py
        def steep(): ...
        def idle(): ...  # DEAD
        #- brew/pot.py
        __all__ = ["Pot", "pour"]
        def pour(): ...
        def spill(): ...  # DEAD
        class Pot:
            def fill(self): ...
            def empty(self): ...
        Pot().fill()
    """,
    "an npm package": """
        #- package.json
        {"name": "sums", "exports": {".": {"import": "./dist/esm/api.js"}}}
        #- src/api.ts
        export * from "./open";
        export { Counter } from "./inner";
        #- src/open.ts
        export function add() {}
        #- src/inner.ts
        export class Counter { reset() {} }
        export function hidden() {} // DEAD
    """,
    "libraries": """
        #- Cargo.toml
        [package]
        name = "r"
        #- src/lib.rs
        pub fn offered() {}
        pub(crate) fn inner() {} // DEAD
        #- go/go.mod
        module lib
        #- go/lib.go
        package lib
        func Open() {}
        func shut() {} // DEAD
        #- go/internal/x/x.go
        package x
        func Hidden() {} // DEAD
        #- java/pom.xml
        <project/>
        #- java/A.java
        public class A {
          public static void parse() {}
          static void skip() {} // DEAD
        }
        #- net/L.csproj
        <Project Sdk="Microsoft.NET.Sdk"/>
        #- net/L.cs
        public class L {
          public static void Log() {}
          internal static void Trace() {} // DEAD
        }
    """,
    "applications": """
        #- Cargo.toml
        [package]
        name = "r"
        #- src/main.rs
        fn main() {}
        #- src/lib.rs
        pub fn offered() {} // DEAD
        #- go/go.mod
        module app
        #- go/main.go
        package main
        import "app/store"
        func main() { store.Load() }
        #- go/store/store.go
        package store
        func Load() {}
        func Open() {} // DEAD
        #- go/sdk/go.mod
        module sdk
        #- go/sdk/sdk.go
        package sdk
        func Offered() {}
        #- java/pom.xml
        <project/>
        #- java/A.java
        public class A {
          public static void main(String[] all) {}
          public static void parse() {} // DEAD
        }
        #- net/L.csproj
        <Project Sdk="Microsoft.NET.Sdk.Web"/>
        #- net/L.cs
        public class L {
          public static void Log() {} // DEAD
        }
    """,
}


def unused(printed):
    return {
        (each["file"], each["line"]) for each in printed.json["warnings"] if each["kind"] == "unused_callable"
    }


def marked(files):
    return {
        (path, number)
        for path, text in split_files(files).items()
        for number, line in enumerate(text.split("\n"), 1)
        if line.endswith("DEAD")
    }


@pytest.mark.parametrize("case", CASES)
def test_only_what_can_be_deleted_is_unused(project, cli, case):
    project.put(CASES[case])
    assert unused(cli(project, "check", "--json")) == marked(CASES[case])


def test_every_kind_of_side_gives_the_same_findings(repo, cli, tmp_path):
    files = CASES["strings and unread files count, comments and prose do not"]
    repo.commit(files)
    cli(repo, "snapshot", "-o", tmp_path / "s.json")
    repo.git("clone", "-q", ".", str(tmp_path / "other"))
    repo.put({"job.pl": ""})
    assert unused(cli(repo, "check", "--json")) == marked(files) | {("a.py", 4)}
    for side in ("HEAD", tmp_path / "s.json", tmp_path / "other"):
        assert unused(cli(repo, "check", side, "--json")) == marked(files)
    assert unused(cli(repo, "check", "--baseline", "HEAD", "--new-only", "--json")) == {("a.py", 4)}


def test_saved_output_is_no_sign_of_use(project, cli):
    project.put({"a.py": "def idle(): ...\n"})
    project.put({"verdict.json": cli(project, "check", "--json")})
    cli(project, "snapshot", "-o", "saved.json")
    assert unused(cli(project, "check", "--json")) == {("a.py", 1)}


def test_the_search_can_be_limited_to_some_names(project):
    project.write({"a.py": "def one(): ...\ndef two(): ...\n"})
    with Store.read(project.output) as store:
        graph = read_graph(store, Folder(str(project.root)).read, names={"two"})
    assert graph.diagnostics.unused == ["a.py::two"]
