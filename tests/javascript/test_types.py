"""Calls that take a type to resolve."""

MODEL = """
        #- model.ts
        export class Dog { bark() {}; self(): this { return this } }
        export class Cat { purr() {} }
"""


def test_annotations_and_constructors(check, project):
    check(f"""{MODEL}
        #- use.ts
        import {{ Dog, Cat }} from './model'
        import type * as model from './model'
        type Pet = Dog | null
        function annotated(a: Dog, b: Pet, c: model.Cat, d: import('./model').Cat, e = new Cat()) {{
          a.bark() //> model.ts::Dog.bark
          b?.bark() //> model.ts::Dog.bark
          c!.purr() //> model.ts::Cat.purr
          d.purr() //> model.ts::Cat.purr
          e.purr() //> model.ts::Cat.purr
          ;(a as unknown as Cat).purr() //> model.ts::Cat.purr
          ;(a as any).bark() //> -
          a.purr() //> -
        }}
    """)
    assert project.edge("use.ts::annotated", "model.ts::Dog.bark", "calls")["confidence"] == "INFERRED"
    assert project.targets("use.ts::Pet", "references") == {"model.ts::Dog"}


def test_fields_and_results(check):
    check(
        MODEL
        + """
        #- home.ts
        import { Dog, Cat } from './model'
        export class Home {
          made = new Dog()
          late
          constructor(private readonly cat: Cat, plain: Dog) { this.late = plain }
          get pet() { return this.cat }
          async fetch(): Promise<Dog> { return this.made }
          use() {
            this.cat.purr() //> model.ts::Cat.purr
            this.late.bark() //> model.ts::Dog.bark
            this.plain.bark() //> -
          }
        }
        export async function open() { const home = new Home(); return home }
        export const kit = () => ({ groom() {}, dog: new Dog() })
        #- use.ts
        import { open, kit } from './home'
        async function use() {
          const home = await open()
          home.made.self().bark() //> model.ts::Dog.bark
          home.pet.purr() //> model.ts::Cat.purr
          ;(await home.fetch<string>()).bark() //> model.ts::Dog.bark
          home.fetch().bark() //> -
          home.fetch().then((dog) => dog.bark()) //> model.ts::Dog.bark
          const { groom, dog } = kit()
          groom() //> home.ts::kit.groom
          dog.bark() //> model.ts::Dog.bark
        }
    """
    )


def test_this_is_the_subclass(check):
    check(
        MODEL
        + """
        #- use.ts
        import { Dog } from './model'
        class Puppy extends Dog { play() {} }
        new Puppy().self().play() //> Puppy.play
    """
    )


def test_containers(check):
    check(
        MODEL
        + """
        #- use.ts
        import { Dog, Cat } from './model'
        async function use(dogs: Dog[], named: Map<1, Dog>, table: Record<K, Cat>, pair: [Dog, Cat]) {
          dogs[0].bark() //> model.ts::Dog.bark
          for (const dog of new Set(dogs)) dog.bark() //> model.ts::Dog.bark
          for (const [, dog] of named) dog.bark() //> model.ts::Dog.bark
          dogs.filter(Boolean).map(() => new Cat()).forEach((cat) => cat.purr()) //> model.ts::Cat.purr
          named.get('a').bark() //> model.ts::Dog.bark
          table[key].purr() //> model.ts::Cat.purr
          Object.values(table)[0].purr() //> model.ts::Cat.purr
          const [, cat] = await Promise.all(pair)
          cat.purr() //> model.ts::Cat.purr
          cat.bark() //> -
        }
    """
    )


def test_generics(check):
    check(
        MODEL
        + """
        #- box.ts
        export class Box<T> { constructor(public item: T) {}; map<U>(f: (item: T) => U): Box<U> {} }
        export declare function first<T>(items: T[]): T
        export declare function build<T>(kind: new () => T): T
        export declare function use<T>(options: { make: () => T }): { made: T }
        export type Unboxed<B> = B extends Box<infer T> ? T : never
        #- use.ts
        import { Dog, Cat } from './model'
        import { Box, first, build, use, Unboxed } from './box'
        class Kennel extends Box<Dog> {}
        new Box(new Dog()).item.bark() //> model.ts::Dog.bark
        new Kennel().map((dog) => dog.bark()) //> model.ts::Dog.bark
        new Kennel().map(() => new Cat()).item.purr() //> model.ts::Cat.purr
        first([new Cat()]).purr() //> model.ts::Cat.purr
        first<Dog>([]).bark() //> model.ts::Dog.bark
        build(Cat).purr() //> model.ts::Cat.purr
        use({ make: () => new Cat() }).made.purr() //> model.ts::Cat.purr
        function bounded<T extends Dog, Cat>(dog: T, shadowed: Cat, inner: Unboxed<Kennel>) {
          dog.bark() //> model.ts::Dog.bark
          shadowed.purr() //> -
          inner.bark() //> model.ts::Dog.bark
        }
    """
    )


def test_utility_types(check):
    check(
        MODEL
        + """
        #- use.ts
        import { Dog, Cat } from './model'
        const make = async () => new Dog()
        type Mute = Omit<Dog, 'bark'> & { bark(): void }
        function omitted(dog: Omit<Dog, keyof { bark: 1 }>) {
          dog.self() //> model.ts::Dog.self
          dog.bark() //> -
        }
        function use(a: Awaited<ReturnType<typeof make>>, b: Partial<Cat>, c: Mute, d: { cat: Cat }['cat']) {
          a.bark() //> model.ts::Dog.bark
          b.purr() //> model.ts::Cat.purr
          c.bark() //> Mute.bark
          c.self() //> model.ts::Dog.self
          d.purr() //> model.ts::Cat.purr
        }
    """
    )


def test_the_kind_of_a_primitive_chooses_the_overload(check):
    check(
        MODEL
        + """
        #- find.ts
        import { Dog, Cat } from './model'
        export declare function find(name: string): Dog
        export declare function find(id: number): Cat
        export declare function find(is_first: boolean): Dog[]
        export declare function make(kind: 'dog'): Dog
        export declare function make(kind: 'cat'): Cat
        export declare function make(kind: 'dog', count: number): Dog[]
        export declare function make(kind: 'cat', name: string): Cat
        export const FIRST = 1
        #- use.ts
        import { Dog } from './model'
        import { find, make, FIRST } from './find'
        export function use(id: number, kind: 'cat', dogs: Record<string | number, Dog>) {
          const a = find('rex'), b = find(7), c = find(true), d = find(id), e = find(FIRST)
          a.bark() //> model.ts::Dog.bark
          b.purr() //> model.ts::Cat.purr
          c[0].bark() //> model.ts::Dog.bark
          d.purr() //> model.ts::Cat.purr
          e.purr() //> model.ts::Cat.purr
          dogs.rex.bark() //> model.ts::Dog.bark
          const f = make(kind), g = make('dog', 2), unsure = make('cat')
          f.purr() //> model.ts::Cat.purr
          g[0].bark() //> model.ts::Dog.bark
          unsure.bark() //> -
        }
        """
    )


def test_callbacks_take_their_types_from_the_overload(check):
    check(
        MODEL
        + """
        #- app.ts
        import { Dog, Cat } from './model'
        interface Route {
          <T>(handler: (cat: Cat) => T): void
          <T>(path: string, handler: (dog: Dog) => T): void
          <T>(first: () => T, handler: (cat: Cat) => T): void
        }
        export class App { get!: Route }
        export declare function watch<F extends (dog: Dog) => void>(callback: F): F
        export const View = (props: { onPet: (dog: Dog) => void }) => null
        #- use.tsx
        import { App, View, watch } from './app'
        const app = new App()
        app.get() //> app.ts::App.get
        app.get((cat) => cat.purr()) //> model.ts::Cat.purr
        app.get('/', (dog) => dog.bark()) //> model.ts::Dog.bark
        app.get(() => 1, (cat) => cat.purr()) //> model.ts::Cat.purr
        watch((dog) => dog.bark()) //> model.ts::Dog.bark
        const view = <View onPet={(dog) => dog.bark()} /> //> model.ts::Dog.bark
    """
    )


def test_narrowing(check):
    check("""
        #- a.ts
        class A { run() {} }
        class B { run() {} }
        declare function isB(x: unknown): x is B
        function use(x: A | B, y: unknown) {
          x.run() //> A.run B.run
          if (x instanceof A) x.run() //> A.run
          else x.run() //> B.run
          isB(y) && y.run() //> B.run
          y.run() //> -
          const { run } = x
          run() //> A.run B.run
          if (!isB(x)) return
          x.run() //> B.run
        }
    """)


def test_a_variable_with_no_type_has_those_of_its_assignments(check):
    check(
        MODEL
        + """
        #- use.js
        import { Dog } from './model'
        let dog
        beforeEach(() => { dog = new Dog() })
        it('barks', () => dog.bark()) //> model.ts::Dog.bark
    """
    )


def test_overrides_and_implements(project):
    project.write("""
        #- base.ts
        export interface Named { name(): string }
        export interface Runs extends Named { run(): void }
        export abstract class Base { abstract start(): void; stop() {}; static make() {} }
        export class Middle extends Base {}
        #- sub.ts
        import { Middle, Runs } from './base'
        class Sub extends Middle implements Runs { start() {}; run() {}; name() {}; static make() {} }
        const literal: Runs = { run() {} }
    """)
    assert project.edges("inherits") == {
        ("base.ts::Runs", "base.ts::Named"),
        ("base.ts::Middle", "base.ts::Base"),
        ("sub.ts::Sub", "base.ts::Middle"),
    }
    assert project.edges("overrides") == {
        ("sub.ts::Sub.start", "base.ts::Base.start"),
        ("sub.ts::Sub.make", "base.ts::Base.make"),
    }
    assert project.edges("implements") == {
        ("sub.ts::Sub", "base.ts::Runs"),
        ("sub.ts::Sub.run", "base.ts::Runs.run"),
        ("sub.ts::Sub.name", "base.ts::Named.name"),
        ("sub.ts::literal.run", "base.ts::Runs.run"),
    }


def test_types_that_never_end(check):
    check("""
        #- a.ts
        type Loop = Loop
        type Grow<T> = Grow<[T, T]> & Grow<T[]>
        class Own extends Own {}
        interface Wide<T> extends Wide<T[]>, Wide<[T]> {}
        const a = b, b = a
        function again() { return again() }
        function use(x: Loop, y: Grow<1>, z: Wide<1>) {
          x.run() //> -
          y.run() //> -
          z.run() //> -
          a.run() //> -
          new Own().run() //> -
          again().run() //> -
          again() //> again
        }
    """)


def test_jsdoc(check):
    check(
        MODEL
        + """
        #- use.js
        /** @typedef {import('./model').Dog} Dog */
        /** @import { Cat } from './model' */
        /**
         * @param {?Dog} dog
         * @param {Array.<Cat>} [cats]
         * @param {function(Dog): Cat} odd
         * @returns {Promise<Cat[]>}
         */
        export function use(dog, cats, odd) {
          dog.bark() //> model.ts::Dog.bark
          cats[0].purr() //> model.ts::Cat.purr
          odd.bark() //> -
        }
        use().then(([cat]) => cat.purr()) //> model.ts::Cat.purr
        /** @param {Dog | null} dog */
        const held = (dog) => dog.bark() //> model.ts::Dog.bark
        /**
         * @typedef {Object} Pair
         * @property {Cat} cat
         */
        /**
         * @param {Object} options
         * @param {Pair} options.pair
         */
        const nested = ({ pair }) => pair.cat.purr() //> model.ts::Cat.purr
        /** @type {typeof import('./model').Cat} */
        let Kind
        new Kind().purr() //> model.ts::Cat.purr
        class Home {
          constructor(pet) {
            /** @type {Cat} */
            this.pet = pet
            this.pet.purr() //> model.ts::Cat.purr
          }
        }
        #- typed.ts
        import type { Pair } from './use'
        export const shared = (pair: Pair) => pair.cat.purr() //> model.ts::Cat.purr
        /** @param {import('./model').Dog} dog */
        export const ignored = (dog) => dog.bark() //> -
    """
    )


def test_functions_as_values(check):
    check("""
        #- a.ts
        function one() {}
        function two() {}
        function use(given: () => void, same: typeof one, fallback = one) {
          const either = flag ? one : two
          either() //> one two
          const maybe = given ?? one
          maybe() //> -
          same() //> one
          fallback() //> -
          const bound = two.bind(null)
          bound() //> -
        }
    """)


def test_generators(check):
    check(
        MODEL
        + """
        #- use.ts
        import { Dog } from './model'
        function* one() { yield new Dog() }
        async function* all() { yield* one() }
        for await (const dog of all()) dog.bark() //> model.ts::Dog.bark
    """
    )


def test_frameworks_carry_types(check):
    check(
        MODEL
        + """
        #- use.tsx
        import React, { FC, createContext, useContext, useRef, useState } from 'react'
        import { computed } from 'vue'
        import { inject } from '@angular/core'
        import { useMemo } from 'other'
        import { Dog, Cat } from './model'
        const Pets = createContext<Cat | null>(null)
        const View: FC<{ dog: Dog }> = ({ dog }) => {
          dog.bark() //> model.ts::Dog.bark
          useContext(Pets).purr() //> model.ts::Cat.purr
          useRef<Dog>().current.bark() //> model.ts::Dog.bark
          const [cat] = useState(() => new Cat())
          cat.purr() //> model.ts::Cat.purr
          React.useMemo(() => dog).bark() //> model.ts::Dog.bark
          useMemo(() => dog).bark() //> -
        }
        class Old extends React.Component<{ dog: Dog }> {
          render() { this.props.dog.bark() } //> model.ts::Dog.bark
        }
        computed(() => new Cat()).value.purr() //> model.ts::Cat.purr
        inject(Dog).bark() //> model.ts::Dog.bark
        #- Options.vue
        <script>
        export default {
          mounted() { this.load() }, //> default.methods.load
          watch: { id() { this.load() } }, //> default.methods.load
          methods: { load() { this.mounted() } }, //> -
        }
        </script>
    """
    )


def test_the_properties_of_a_readonly_object_type_are_definitions(project):
    project.write("""
        #- a.ts
        type Shape = Readonly<{ isDeleted: boolean }>;
        function shown(shape: Shape) { return !shape.isDeleted; }
    """)
    assert "a.ts::Shape.isDeleted" in project.targets("a.ts::shown", "references")
