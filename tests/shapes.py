"""Projects of any size, each in a shape that invites work which grows faster than the code.

A shape is a function from a count to files. The growth benchmark builds them all, and so do some tests.
"""

import json


def _lines(count, template):
    return "".join(_filled(template, number) + "\n" for number in range(count))


def _files(count, path, template):
    return {_filled(path, number): _filled(template, number) + "\n" for number in range(count)}


def _filled(template, number):
    """Puts the number for each `#`, and the one before it for each `~`."""
    return template.replace("#", str(number)).replace("~", str(max(number - 1, 0)))


def _package(*dependencies):
    return {"package.json": json.dumps({"dependencies": dict.fromkeys(dependencies, "*")})}


def csharp_partial_class(count):
    return _files(count, "Client#.cs", "namespace App; partial class Client { void Get#() { Get~(); } }")


def csharp_overloads(count):
    return _files(count, "Node#.cs", "class Node# { void Accept(IVisitor v) { v.Visit(this); } }") | {
        "IVisitor.cs": f"interface IVisitor {{\n{_lines(count, 'void Visit(Node# node);')}}}",
        "Printer.cs": f"class Printer : IVisitor {{\n{_lines(count, 'public void Visit(Node# node) {}')}}}",
    }


def csharp_extensions(count):
    """Each model has a mapper of its own, and all the mappers' methods have one name."""
    return _files(
        count,
        "Model#.cs",
        """namespace App;
        class Model# { string Show() => this.ToDto(); }
        static class Mapper# { public static string ToDto(this Model# model) => ""; }""",
    )


def java_visitor(count):
    return _files(count, "Node#.java", "class Node# { void accept(Visitor v) { v.visit(this); } }") | {
        "Visitor.java": f"interface Visitor {{\n{_lines(count, 'void visit(Node# node);')}}}",
        "Printer.java": "class Printer implements Visitor {\n"
        + _lines(count, "public void visit(Node# node) {}")
        + "}",
    }


def java_constructors(count):
    return _files(count, "Node#.java", "class Node# { Object wrap() { return new Box(this); } }") | {
        "Box.java": f"class Box {{\n{_lines(count, 'Box(Node# node) {}')}}}"
    }


def cpp_visitor(count):
    visitor = f"struct Visitor {{\n{_lines(count, 'virtual void visit(Node#& node) = 0;')}}};"
    return {"nodes.hpp": _lines(count, "struct Node# { void accept(struct Visitor& v); };") + visitor} | {
        path: '#include "nodes.hpp"\n' + text
        for path, text in _files(
            count, "node#.cpp", "void Node#::accept(Visitor& v) { v.visit(*this); }"
        ).items()
    }


def cpp_overloads(count):
    """Overriding methods that are defined apart, free functions and constructors, which all take pointers."""
    header = f"""{_lines(count, "struct Node# {};")}
        struct Visitor {{ {_lines(count, "virtual void visit(Node#* node) = 0;")} }};
        struct Printer : Visitor {{ {_lines(count, "void visit(Node#* node) override;")} }};
        struct Box {{ {_lines(count, "explicit Box(Node#* node) {}")} }};
        {_lines(count, "inline void show(Node#* node) {}")}"""
    sources = {"printer.cpp": _lines(count, "void Printer::visit(Node#* node) {}")} | _files(
        count, "use#.cpp", "void use#(Printer& p, Node#* n) { p.visit(n); show(n); new Box(n); }"
    )
    return {"nodes.hpp": header} | {path: '#include "nodes.hpp"\n' + text for path, text in sources.items()}


def go_namesake_packages(count):
    """All the packages are called `v1`, and declare the same names."""
    return {"go.mod": "module app\n"} | _files(
        count,
        "group#/v1/client.go",
        """package v1
        type Client struct{}
        func New() *Client { return nil }
        func (c *Client) Get() { New().Get() }""",
    )


def go_interfaces(count):
    """All the types and interfaces have `Close`, and each type satisfies one interface."""
    return {"go.mod": "module app\n"} | _files(
        count,
        "store/store#.go",
        """package store
        type Store# interface { Close() error; Load#() }
        type Disk# struct{}
        func (d Disk#) Close() error { return nil }
        func (d Disk#) Load#() {}""",
    )


def rust_globs(count):
    return {
        "Cargo.toml": '[package]\nname = "app"\n',
        "src/lib.rs": _lines(count, "mod part#; pub use part#::*;"),
    } | _files(count, "src/part#.rs", "use crate::*;\npub fn run#() { run~(); }")


def rust_conversions(count):
    return {
        "Cargo.toml": '[package]\nname = "app"\n',
        "src/lib.rs": "pub struct Error;\n" + _lines(count, "mod part#;"),
    } | _files(
        count,
        "src/part#.rs",
        """use crate::Error;
        pub struct Fault#;
        impl From<Fault#> for Error { fn from(_: Fault#) -> Self { Error } }
        pub fn fail(fault: Fault#) -> Error { Error::from(fault) }""",
    )


def typescript_barrel(count):
    return (
        {"lib/index.ts": _lines(count, 'export * from "./part#";')}
        | _files(count, "lib/part#.ts", "export function run#() {}")
        | _files(count, "app/user#.ts", 'import { run# } from "../lib";\nrun#();')
    )


def express_routes(count):
    """One application mounts a router from each file."""
    mounts = _lines(count, 'import router# from "./routes/thing#";\napp.use("/things#", router#);')
    return (
        _package("express")
        | {"app.ts": f'import express from "express";\nconst app = express();\n{mounts}'}
        | _files(
            count,
            "routes/thing#.ts",
            """import { Router } from "express";
            const router = Router();
            router.get("/:id", function show(request, response) {});
            export default router;""",
        )
    )


def wrapped_requests(count):
    """Each page asks for a route of its own, and all go through one function."""
    routes = _lines(count, 'app.get("/api/things#/:id", function show#(request, response) {});')
    return (
        _package("express")
        | {
            "server.ts": f'import express from "express";\nconst app = express();\n{routes}',
            "api.ts": 'export function get(path: string) { return fetch("/api" + path); }',
        }
        | _files(
            count,
            "pages/page#.ts",
            'import { get } from "../api";\n'
            "export function load(id: string) { return get(`/things#/${id}`); }",
        )
    )


def spring_routes(count):
    """Each controller has a route, and is given a service of its own."""
    return _files(
        count,
        "app/Controller#.java",
        """package app;
        import org.springframework.stereotype.Service;
        import org.springframework.web.bind.annotation.*;
        @Service class Service# { void load() {} }
        @RestController class Controller# {
            Controller#(Service# service) {}
            @GetMapping("/things#/{id}") void show() {}
        }""",
    )


def aspnet_routes(count):
    return {"App.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web"></Project>'} | _files(
        count,
        "Things#Controller.cs",
        """using Microsoft.AspNetCore.Mvc;
        [ApiController, Route("[controller]")]
        public class Things#Controller : ControllerBase { [HttpGet("{id}")] public void Show(int id) {} }""",
    )


def vue_components(count):
    """All the components are registered globally, and each uses the one before it."""
    uses = _lines(count, 'import Card# from "./Card#.vue";\napp.component("Card#", Card#);')
    return (
        _package("vue")
        | {"main.ts": f'import {{ createApp }} from "vue";\nconst app = createApp({{}});\n{uses}'}
        | _files(
            count,
            "Card#.vue",
            """<script setup>\nfunction open() {}\n</script>\n<template><Card~ @click="open" /></template>""",
        )
    )


def angular_components(count):
    """One module declares all the components, and each uses the one before it."""
    module = f"""import {{ NgModule }} from "@angular/core";
        {_lines(count, 'import { Card# } from "./card#";')}
        @NgModule({{ declarations: [{_lines(count, "Card#,")}] }})
        export class AppModule {{}}"""
    return (
        _package("@angular/core")
        | {"app.module.ts": module}
        | _files(
            count,
            "card#.ts",
            """import { Component } from "@angular/core";
            @Component({ selector: "app-card#", standalone: false,
                template: '<app-card~ (click)="open()" />' })
            export class Card# { open() {} }""",
        )
    )


def call_chain(count):
    """Each method calls the one before it, so that all depend on `step0`."""
    return {"chain.py": "class Chain:\n" + _lines(count, "    def step#(self):\n        self.step~()")}


def functions_and_caller(count, verb="get", factor=2):
    """Another verb renames every function, and another factor edits each one too."""
    function = f'def {verb}_#(x):\n    y = x + #\n    z = y * {factor}\n    return str(z) + "key#"'
    return {
        "library.py": _lines(count, function),
        "user.py": "import library\n" + _lines(count, f"library.{verb}_#(1)"),
    }


# The shapes whose cost lies in the build.
TO_BUILD = (
    csharp_partial_class,
    csharp_overloads,
    csharp_extensions,
    java_visitor,
    java_constructors,
    cpp_visitor,
    cpp_overloads,
    go_interfaces,
    go_namesake_packages,
    rust_globs,
    rust_conversions,
    typescript_barrel,
    express_routes,
    wrapped_requests,
    spring_routes,
    aspnet_routes,
    vue_components,
    angular_components,
)
