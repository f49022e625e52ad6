def test_an_import_that_is_allowed_to_fail_is_not_sure_to_be_broken(project):
    project.write("""
        #- lib.ts
        export const here = 1;
        #- app.ts
        // @ts-expect-error
        import { later } from "./lib";
        import { gone } from "./lib";
        try { require("./local.js"); () => require("./deferred.js"); } catch { require("./fallback.js"); }
        try { require("./needed.js"); } finally {}
    """)
    sites = project.sites("app.ts")
    assert sites.unsure == ["lib.ts::later", "local.js"]
    assert [fault.name for fault in sites.faults] == ["gone"]
