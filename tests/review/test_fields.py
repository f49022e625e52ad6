"""Fields and class variables that are removed or renamed while they are still used."""

import pytest

from tests.scenario import split_files

# The first line with `size` declares the field. The lines that end in `!` use it, and must fail.
SAMPLES = {
    "python class variable": """
        #- a.py
        class Box:
            size = 1
            def area(self): return self.size * 2 #!
        class Big(Box):
            def twice(self): return dict(size=self.size) #!
        #- b.py
        from a import Box
        print(Box.size) #!
        def f(box: Box):
            return box.size #!
    """,
    "python model": """
        #- a.py
        from orm import models
        class Box(models.Model):
            size = models.IntegerField()
            def grow(self):
                self.size = 2 #!
        #- b.py
        from a import Box
        def f():
            box = Box(size=1) #!
            return box.size #!
    """,
    "python annotated field under an outside base": """
        #- a.py
        from schemas import BaseModel
        class Box(BaseModel):
            size: int
            name: str
        #- b.py
        from a import Box
        def f(box: Box):
            return box.size #!
    """,
    "python dataclass": """
        #- a.py
        from dataclasses import dataclass
        @dataclass
        class Box:
            size: int
            name: str = ""
        @dataclass
        class Big(Box): ...
        #- b.py
        from a import Big, Box
        box = Box(size=1) #!
        print(box.size) #!
        Big(size=2) #!
    """,
    "python enum": """
        #- a.py
        import enum
        class Key(enum.Enum):
            size = 1
            name = 2
        #- b.py
        from a import Key
        print(Key.size.value) #!
    """,
    "python attribute of a constructor": """
        #- a.py
        class Box:
            def __init__(self):
                self.size = 1
                self.name = ""
            def area(self):
                '''Once it was
                self.size squared.
                '''
                return self.size * 2 #!
        #- b.py
        from a import Box
        class Big(Box):
            def twice(self):
                return self.size #!
        def f(box: Box, other: Other):
            print(box.size) #!
            print(other.name)
            made = Box()
            return made.size #!
        class Other:
            def __init__(self): self.size = 3
            def twice(self): return self.size
    """,
    "typescript class": """
        #- a.ts
        export class Box {
          size = 1
          grow() { this.size = 2 } //!
        }
        #- b.ts
        import { Box } from './a'
        export function f(box: Box) {
          const { size } = box //!
          return box.size //!
        }
    """,
    "typescript class under an outside base": """
        #- a.ts
        import { Component } from 'ui'
        export class Box extends Component {
          size = 1
          area() { return this.size } //!
        }
    """,
    "typescript interface": """
        #- a.ts
        export interface Box {
          size: number
          name: string
        }
        #- b.ts
        import { Box } from './a'
        export const f = (box: Box) => box.size //!
        export const made: Box = { name: '', size: 1 } //!
        export function g({
          name,
          size = 2, //!
        }: Box) {}
    """,
    "typescript type": """
        #- a.ts
        export type Box = {
          size: number
          name: string
        }
        #- b.ts
        import { Box } from './a'
        export const f = (box: Box) => box.size //!
    """,
    "typescript enum": """
        #- a.ts
        export enum Key {
          size,
          name,
        }
        #- b.ts
        import { Key } from './a'
        console.log(Key.size) //!
    """,
    "typescript constant object": """
        #- a.ts
        export const KEYS = {
          size: 1,
          name: 2,
        } as const
        #- b.ts
        import { KEYS } from './a'
        console.log(KEYS.size) //!
    """,
    "typescript parameter property": """
        #- a.ts
        export class Box {
          constructor(
            public size: number,
          ) {}
          area() { return this.size } //!
        }
    """,
    "javascript attribute of a constructor": """
        #- a.js
        export class Box {
          constructor() {
            this.size = 1
          }
          area() { return this.size } //!
        }
        #- b.js
        import { Box } from './a'
        const box = new Box()
        console.log(box.size) //!
    """,
    "java": """
        #- Box.java
        public class Box extends org.orm.Entity {
          public int size;
          Box(int a) {
            this.size = a; //!
          }
          int area() { return size * 2; } //!
        }
        #- Use.java
        class Use {
          int f(Box box) { return box.size; } //!
        }
    """,
    "java enum": """
        #- Key.java
        public enum Key {
          size,
          name
        }
        #- Use.java
        class Use {
          Key f() { return Key.size; } //!
        }
    """,
    "c#": """
        #- Box.cs
        using Orm;
        public class Box : Entity {
          public int size { get; set; }
          int Area() => size * 2; //!
        }
        #- Use.cs
        class Use {
          int F(Box box) => box.size; //!
          Box G() => new Box { size = 1 }; //!
        }
    """,
    "go": """
        #- box.go
        package shop
        import "sync"
        type Box struct {
            sync.Mutex
            size int
        }
        #- go.mod
        module example.com/shop
        #- use.go
        package shop
        func f(box *Box) int {
            _ = Box{size: 1} //!
            return box.size //!
        }
    """,
    "rust": """
        #- src/a.rs
        pub struct Bag {
            pub size: i32,
            pub name: String,
        }
        impl Bag {
            pub fn area(&self) -> i32 { self.size * 2 } //!
        }
        #- Cargo.toml
        [package]
        name = "shop"
        edition = "2021"
        #- src/lib.rs
        mod a;
        use a::Bag;
        fn f(bag: &Bag, list: Vec<i32>) -> i32 {
            list.size();
            bag.size //!
        }
    """,
    "rust enum": """
        #- src/lib.rs
        enum Key {
            size,
            name,
        }
        fn f() -> Key { Key::size } //!
        #- Cargo.toml
        [package]
        name = "shop"
    """,
    "c": """
        #- box.h
        struct box {
          int size;
          int name;
        };
        #- use.c
        #include "box.h"
        int f(struct box *b) {
          return b->size; //!
        }
    """,
    "c enum": """
        #- key.h
        enum key {
          size,
          name
        };
        #- use.c
        #include "key.h"
        int f(void) { return size; } //!
    """,
    "c++": """
        #- box.hpp
        #include <list>
        class Box : public std::exception {
         public:
          int size;
          int area() { return size * 2; } //!
        };
        #- use.cpp
        #include "box.hpp"
        int f(Box& box) {
          return box.size; //!
        }
    """,
}


def as_text(files):
    return "".join(f"#- {path}\n{content}" for path, content in files.items())


def marked(files):
    numbered = ((path, *each) for path in sorted(files) for each in enumerate(files[path].splitlines(), 1))
    return [f"{path}:{number}" for path, number, line in numbered if line.endswith("!")]


@pytest.mark.parametrize("how", ["renamed", "removed"])
@pytest.mark.parametrize("sample", SAMPLES)
def test_a_field_that_is_still_used(stale, sample, how):
    files = split_files(SAMPLES[sample])
    path = next(iter(files))
    declaration = next(line for line in files[path].splitlines(keepends=True) if "size" in line)
    replacement = declaration.replace("size", "extent") if how == "renamed" else ""
    after = files | {path: files[path].replace(declaration, replacement, 1)}
    assert stale(as_text(files), as_text(after)) == marked(after)


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_rename_that_is_followed(stale, sample):
    text = as_text(split_files(SAMPLES[sample]))
    assert stale(text, text.replace("size", "extent")) == []


SETS = "    def load(self): self.size = 2\n"


@pytest.mark.parametrize(
    ("base", "declaration", "rest", "mark"),
    [
        pytest.param("orm.Model", "size = 1", "    def __init__(self): self.a, self.size = 1, 2\n", None),
        pytest.param("orm.Model", "size = 1", f"    def __init__(self): self.load()\n{SETS}", None),
        pytest.param("orm.Model", "size = 1", "    def __init__(self): print(end=self.size)\n", ""),
        pytest.param("orm.Model", "size = orm.Field()", SETS, ""),
        pytest.param("orm.connect().Model", "size = orm.Field()", SETS, ""),
        pytest.param("orm.Model", "size = None", SETS, "?"),
        pytest.param("object", "size: int", SETS, None),
        pytest.param("object", "size: int", "", "?"),
        pytest.param("object", "size = 1", "Box.size = 1\n", "?"),
        pytest.param("object", "size = 1", "setattr(Box, 'size', 1)\n", "?"),
        pytest.param("object", "size = 1", "Box.sizes = Box.size == 1\n", ""),
        pytest.param("object", "size = 1", "    __slots__ = (\n        'size',\n    )\n", "?"),
        pytest.param("object", "size = 1", "    __slots__ = ('other',)\n    label = 'size'\n", ""),
        pytest.param("orm.namedtuple('B', 'a size')", "size = 1", "", "?"),
        pytest.param("orm.namedtuple('B', 'a b')", "size = 1", "    label = 'size'\n", ""),
        pytest.param("object", "size = 1", "    def __getattr__(self, name): ...\n", "?"),
        pytest.param("object", "size = 1", "class Big(Box):\n    size = 2\n", "?"),
        pytest.param("orm.Model", "size = 1", "class Bag(orm.Model):\n    def f(self): self.size\n", "?"),
        pytest.param("orm.Model", "size = 1", "class Bag(orm.Model):\n    size = 2\n", ""),
    ],
)
def test_what_may_still_supply_it(stale, base, declaration, rest, mark):
    start = f"#- a.py\nimport orm\nclass Box({base}):\n    name = ''\n"
    before = f"{start}    {declaration}\n{rest}#- b.py\nfrom a import Box\nBox().size\n"
    found = [place for place in stale(before, start + rest) if place.startswith("b.py")]
    assert found == ([] if mark is None else [f"b.py:2{mark}"])


def test_a_rename_that_keeps_the_old_name_in_a_string(stale):
    start = "#- a.py\nimport orm\nclass Box(orm.Model):\n"
    before = f"{start}    size = orm.Field()\n#- b.py\nfrom a import Box\nBox().size\n"
    assert stale(before, f"{start}    extent = orm.Field(column='size')\n") == ["b.py:2"]


def test_rust_literals_and_patterns(stale):
    code = """
        #- src/lib.rs
        struct Bag { size: i32, name: i32 }
        struct Other { size: i32 }
        impl Bag {
            fn new(size: i32) -> Self {
                Self { size, name: f(Other { size: 1 }, size) }
            }
        }
        fn f(other: Other, size: i32) -> i32 {
            let Bag { name, .. } = Bag {
                name: other.size,
                size: 2,
            };
            name
        }
        #- Cargo.toml
        [package]
        name = "shop"
    """
    found = stale(code, code.replace("Bag { size: i32, ", "Bag { "))
    assert [place for place in found if "?" not in place] == ["src/lib.rs:5", "src/lib.rs:11"]


CARGO = '#- Cargo.toml\n[package]\nname = "shop"\n'


@pytest.mark.parametrize(
    ("body", "fails"),
    [
        pytest.param("let bag = Bag { name: 1 };\nbag.size;", True, id="made as the struct"),
        pytest.param("Outer { bag: Bag {\nname: bag.size,\n} };", False, id="a key of a literal"),
        pytest.param("let bag = Bag {\nname: bag.size,\n};", False, id="shadowed after the use"),
        pytest.param("let bag = Bag { name: 1 };\nall.map(|bag| bag.size);", False, id="a closure"),
        pytest.param(
            "let bag = Bag { name: 1 };\nif let Some(bag) = all { bag.size; }", False, id="a pattern"
        ),
    ],
)
def test_which_rust_variable_is_of_the_struct(stale, body, fails):
    rest = f"name: i32 }}\nfn f(bag: wire::Message, all: wire::All) {{\n{body}\n}}\n{CARGO}"
    found = stale(f"#- src/lib.rs\nstruct Bag {{ size: i32, {rest}", f"#- src/lib.rs\nstruct Bag {{ {rest}")
    assert [place for place in found if "?" not in place] == ["src/lib.rs:4"] * fails


@pytest.mark.parametrize("label", ["case A:", "case A ->", "case B, A ->"])
def test_a_java_case_label(stale, label):
    use = f"#- U.java\nclass U {{ void f(E e) {{ switch (e) {{\n{label} {{}}\n}} }} }}\n"
    other = "#- V.java\nclass V { enum F { A }\nvoid f(F f) { switch (f) { case A: {} } } }\n"
    assert stale(f"#- E.java\nenum E {{ A, B }}\n{use}{other}", "#- E.java\nenum E { B }\n") == ["U.java:2?"]
