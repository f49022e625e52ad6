"""`check` calls no method unused that a computed member may reach."""

from tests.revisions.test_unused import marked

FILES = """
    #- own.ts
    export class Own {
      static run(item) { return this[item.type](item); }
      private static heading(item) {}
      static #sealed() {} // DEAD
    }
    function loose() {} // DEAD
    #- kept.ts
    export class Kept {
      run(item) {
        const handler = (this as any)[item.type];
        return handler?.(item);
      }
      private quote() {}
    }
    #- child.ts
    import { Kept } from "./kept";
    export class Child extends Kept {
      private table() {}
    }
    #- named.ts
    export class Named {
      static run() {}
      static divider() {}
    }
    export class Plain {
      run(key, all: Plain[]) { this[key] = all; }
      private idle() {} // DEAD
    }
    #- main.ts
    import { Own } from "./own";
    import { Child } from "./child";
    import { Named, Plain } from "./named";
    Own.run(1), new Child().run(1), Named.run(), new Plain().run(1, []);
    Named[location.hash]();
"""


def test_classes_that_dispatch_by_a_computed_member(project):
    project.put(FILES)
    unused = [each for each in project.json("check")["warnings"] if each["kind"] == "unused_callable"]
    assert {(each["file"], each["line"]) for each in unused} == marked(FILES)
