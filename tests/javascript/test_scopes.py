"""Calls that scopes and imports resolve."""


def test_hoisting_and_shadowing(check):
    check("""
        #- a.ts
        export function f() {}
        #- b.ts
        import { f } from './a'
        later() //> later
        function later() {
          f() //> a.ts::f
        }
        function parameter(f) {
          f() //> -
        }
        function block() {
          { const f = make(); f() } //> -
          f() //> a.ts::f
          try {} catch (f) { f() } //> -
          for (const f of list) f() //> -
        }
        function hoisted() {
          f() //> -
          if (x) { var f }
        }
        function nested() {
          f() //> nested.f
          function f() {}
        }
    """)


def test_nothing_is_guessed_by_name(check):
    check("""
        #- a.ts
        export class Store { get() {} }
        export function lonely() {}
        #- b.ts
        export function use(thing, other: any) {
          thing.get() //> -
          other.get() //> -
          lonely() //> -
          new Map().get() //> -
        }
    """)


def test_every_form_of_import(check):
    check("""
        #- a.ts
        export default function main() {}
        export function f() {}
        function hidden() {}
        export { hidden as shown, hidden as 'a string' }
        #- anonymous.ts
        export default () => {}
        #- b.ts
        import main, { f as g, shown, 'a string' as odd } from './a'
        import * as all from './a'
        import same = require('./a')
        import unnamed from './anonymous'
        main() //> a.ts::main
        g() //> a.ts::f
        shown() //> a.ts::hidden
        odd() //> a.ts::hidden
        all.f() //> a.ts::f
        all['f']() //> a.ts::f
        same.f() //> a.ts::f
        unnamed() //> anonymous.ts::default
        async function lazy() {
          const { f } = await import('./a')
          f() //> a.ts::f
          ;(await import('./a')).default() //> a.ts::main
          import('./a').then((loaded) => loaded.f()) //> a.ts::f
        }
    """)


def test_an_imported_type_and_a_function_share_a_name(check):
    check("""
        #- model.ts
        export interface Contact { call(): void }
        #- view.tsx
        import type { Contact } from './model'
        export default function Contact(contact: Contact) {
          contact.call() //> model.ts::Contact.call
          return <Contact /> //> Contact
        }
    """)


def test_modules_spread_into_one_object(check):
    check("""
        #- a.ts
        export function f() {}
        #- b.ts
        export function g() {}
        #- use.ts
        import * as a from './a'
        import * as b from './b'
        const all = { ...a, ...b }
        all.f() //> a.ts::f
        all.g() //> b.ts::g
        all.h() //> -
    """)


def test_re_exports_end_at_the_definition(check, project):
    check("""
        #- core.ts
        export function f() {}
        export default class Engine {}
        #- middle.ts
        export * from './core'
        export * as core from './core'
        export { default as Engine } from './core'
        #- index.ts
        export * from './middle'
        #- use.ts
        import { f, core, Engine } from './index'
        f() //> core.ts::f
        core.f() //> core.ts::f
        new Engine() //> core.ts::Engine
    """)
    assert project.targets("use.ts", "imports") == {"index.ts"}
    assert project.targets("use.ts", "imports_from") == {"core.ts::f", "core.ts::Engine"}
    assert project.targets("middle.ts", "re_exports") == {"core.ts", "core.ts::Engine"}
    assert project.edge("use.ts", "core.ts::f", "calls")["confidence"] == "EXTRACTED"


def test_classes(check):
    check("""
        #- base.ts
        export class Base {
          constructor() {}
          static make() {
            this.other() //> Base.other
          }
          static other() {}
          run() {}
        }
        #- sub.ts
        import { Base } from './base'
        class Sub extends Base {
          handle = () => {
            this.#secret() //> Sub.#secret
          }
          constructor() {
            super() //> base.ts::Base base.ts::Base.constructor
          }
          #secret() {}
          run() {
            super.run() //> base.ts::Base.run
            this.run() //> Sub.run
            this.handle() //> Sub.handle
            this.make() //> -
            function loose() { this.run() } //> -
          }
        }
        class Bare extends Base {}
        new Bare() //> Bare base.ts::Base.constructor
        Sub.make() //> base.ts::Base.make
        Sub.run() //> -
        const Held = class { go() {} }
        new Held() //> Held
        new Held().go() //> Held.go
    """)


def test_namespaces_objects_and_aliases(check):
    check("""
        #- a.ts
        export namespace Outer.Inner { export function f() {} }
        export namespace Outer {
          function hidden() {}
          export const g = () => Inner.f() //> Outer.Inner.f
        }
        function plain() {}
        export const api = { get() {}, put: () => {}, plain, deep: { dig() {} } }
        export const same = plain
        export function Menu() {}
        Menu.Item = () => {}
        #- b.ts
        import { Outer, api, same, Menu } from './a'
        import Short = Outer.Inner
        Outer.Inner.f() //> a.ts::Outer.Inner.f
        Short.f() //> a.ts::Outer.Inner.f
        Outer.hidden() //> -
        api.put() //> a.ts::api.put
        api.plain() //> a.ts::plain
        api.deep.dig() //> a.ts::api.deep.dig
        same() //> a.ts::plain
        Menu.Item() //> a.ts::Menu.Item
        function use() {
          const { get, deep: { dig } } = { ...api }
          get() //> a.ts::api.get
          dig() //> a.ts::api.deep.dig
          let varies = same
          varies = get
          varies() //> -
        }
    """)


def test_jsx_templates_and_decorators_are_calls(check):
    check("""
        #- ui.tsx
        export const Button = () => null
        export function tag() {}
        export function div() {}
        #- page.jsx
        import * as ui from './ui'
        import { Button, tag, div } from './ui'
        const a = <Button /> //> ui.tsx::Button
        const b = <ui.Button><div /></ui.Button> //> ui.tsx::Button
        const c = tag`x` //> ui.tsx::tag
        @tag //> ui.tsx::tag
        class Decorated {}
    """)


def test_commonjs(check, project):
    check("""
        #- object.js
        function a() {}
        module.exports = { a, b() {}, c: require('./single') }
        #- single.js
        module.exports = function single() {}
        module.exports.extra = () => {}
        #- named.cjs
        /** @typedef {Object} one */
        exports.one = function () {
          exports.two() //> two
        }
        module.exports.two = () => {}
        #- forward.js
        module.exports = require('./named.cjs')
        #- use.js
        const { a, b } = require('./object')
        const single = require('./single')
        const one = require('./forward').one
        a() //> object.js::a
        b() //> object.js::b
        single() //> single.js::single
        single.extra() //> single.js::extra
        one() //> named.cjs::one
        require('./object').c() //> single.js::single
        #- use.mjs
        import whole, { b } from './object.js'
        import named from './named.cjs'
        whole.a() //> object.js::a
        b() //> object.js::b
        named.two() //> named.cjs::two
    """)
    assert project.targets("use.js", "imports_from") == {"object.js::a", "object.js::b", "named.cjs::one"}


def test_constructor_functions_and_prototypes(check):
    check("""
        #- old.js
        function Engine() {
          this.part = new Part()
        }
        Engine.prototype.run = function () {
          this.stop() //> Engine.stop
          this.part.turn() //> Part.turn
        }
        Engine.prototype.stop = function () {}
        function Part() {}
        Part.prototype = { turn() {} }
        module.exports = Engine
        #- app.js
        var app = (module.exports = {})
        app.init = function () {
          this.listen() //> app.listen
        }
        app.listen = function () {}
        app[method] = function () { this.init() } //> app.init
        #- use.js
        const Engine = require('./old')
        new Engine() //> old.js::Engine
        new Engine().run() //> old.js::Engine.run
        require('./app').init() //> app.js::app.init
    """)


def test_packages_are_externals(check, project):
    check("""
        #- a.ts
        import React, { useState } from 'react'
        import { createRoot } from '@scope/dom/client'
        import * as fs from 'node:fs'
        useState() //> ext:js:react.useState
        React.useState() //> ext:js:react.useState
        fs.promises.readFile() //> ext:js:node:fs.promises.readFile
        createRoot().render() //> -
        class View extends React.Component {}
    """)
    assert project.targets("a.ts", "imports") == {"ext:js:react", "ext:js:@scope/dom", "ext:js:node:fs"}
    assert project.targets("a.ts::View", "inherits") == {"ext:js:react.Component"}


def test_globals_are_shared_within_one_program(check):
    check("""
        #- app/tsconfig.json
        {}
        #- app/env.d.ts
        declare function ambient(): void
        interface String { added(): void }
        #- app/more.ts
        export {}
        declare global { function added(): void }
        function unshared() {}
        #- app/use.ts
        ambient() //> app/env.d.ts::ambient
        added() //> app/more.ts::added
        unshared() //> -
        String(1) //> -
        #- elsewhere.ts
        ambient() //> -
    """)


def test_a_function_expression_is_used_where_it_is_handed_on(project):
    project.write("""
        #- a.ts
        export const serve = () => { return async function serve() {} }
        export function start(slot) {
            listen(function passed() {})
            slot = function assigned() {}
            ;(function called() {})()
            const held = function own() {}
        }
    """)
    assert project.edges("references") == {
        ("a.ts::serve", "a.ts::serve.serve"),
        ("a.ts::start", "a.ts::start.passed"),
        ("a.ts::start", "a.ts::start.assigned"),
    }
    assert project.targets("a.ts::start", "calls") == {"a.ts::start.called"}
