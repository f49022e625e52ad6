"""Calls in the tokens of macros and in the strings of attributes, and items in unusual places."""

MANIFEST = {"Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n[dependencies]\ntokio = "1"\n'}


def own_targets(project, source):
    ends = project.targets(f"src/lib.rs::{source}")
    return {end.removeprefix("src/lib.rs::") for end in ends if not end.startswith("ext:")}


def test_calls_in_macro_arguments_that_are_no_expressions(project):
    source = """
        const MAX: u8 = 1;
        struct Job; impl Job { fn run(&self) {} fn id(&self) -> u8 { 0 } }
        async fn next() -> Option<Job> { None }
        fn ready() -> bool { true } fn idle() {} fn job() {} fn size<T>() {} fn key() {}
        async fn selects() {
            tokio::select! {
                biased;
                Some(job) = next(), if ready() => { job.run(); }
                _ = size::<u8>() => idle(),
                else => key(),
            }
        }
        fn builds(job: Job) { json!({ "a": [{ "b": job.id() }], key(): size::<Vec<u8>>(), "max": MAX }); }
        #[tracing::instrument(skip(job), fields(id = %job.id()))]
        fn logs(job: Job) { info!(target: "a", ready = %ready(), size = ?size(), "{}", idle()); }
        fn matches(n: u8) { matches!(n, 1 | 2 if ready()); }
        fn own() { rules!(when ready() then Absent::new(); div(class: idle()) fn job(n: u8) #[key(a)]); }
        mod laws { use super::*; proptest! { fn law(job in size()) { let key = ready(); f(job, key); } } }
        errors! { pub Error: Job(u8) => gone(1) }
    """
    project.write(MANIFEST | {"src/lib.rs": source.replace("errors!", "mod inner { errors!") + "}"})
    assert own_targets(project, "selects") == {"next", "ready", "Job.run", "size", "idle", "key"}
    assert own_targets(project, "builds") == {"Job", "Job.id", "key", "size", "MAX"}
    assert own_targets(project, "logs") == {"Job", "Job.id", "ready", "size", "idle"}
    assert own_targets(project, "matches") == {"ready"}
    assert own_targets(project, "own") == {"ready", "idle"}
    in_laws = project.targets("src/lib.rs", "calls") | project.targets("src/lib.rs", "references")
    assert in_laws == {"src/lib.rs::size", "src/lib.rs::ready"}
    unresolved = {call.name for call in project.calls("src/lib.rs") if not call.targets}
    assert {"div", "new", "gone"} <= unresolved
    assert project.placeholders() == set()


def test_functions_that_serde_attributes_name(project):
    source = """
        mod stamp { pub fn serialize() {} pub fn deserialize() {} }
        mod only_out { pub fn serialize() {} }
        fn usual() {} fn read() {} struct Raw;
        #[derive(Serialize, Deserialize)]
        #[serde(try_from = "Raw", rename = "read")]
        struct Hive {
            #[serde(default = "usual", skip_serializing_if = "Hive::is_empty")] a: u8,
            #[cfg_attr(feature = "x", serde(with = "crate::stamp"))] b: u8,
            #[serde(skip_deserializing)] #[serde(with = "only_out")] c: u8,
        }
        impl Hive { fn is_empty(&self) {} }
        #[derive(Deserialize)]
        enum Kind { A(#[serde(deserialize_with = "read::<_, T>")] T), B { #[serde(default = "gone")] b: T } }
    """
    project.write(MANIFEST | {"src/lib.rs": source})
    with_modules = {"stamp.serialize", "stamp.deserialize", "only_out.serialize"}
    assert own_targets(project, "Hive") >= {"Raw", "usual", "Hive.is_empty", *with_modules}
    assert "read" not in own_targets(project, "Hive")
    assert project.targets("src/lib.rs::Kind", "calls") == {"src/lib.rs::read", "src/lib.rs::gone"}


def test_an_impl_in_a_block_and_an_unsafe_extern_block(project):
    source = """
        struct Bag; trait Show { fn show(&self); }
        const _: () = { impl Show for Bag { fn show(&self) {} } };
        fn setup() { impl Bag { fn size(&self) {} } }
        unsafe extern "C" { pub safe fn abs(n: i32) -> i32; safe static A: u8; unsafe static B: u8; }
        fn user() { Bag.show(); Bag.size(); abs(1); }
    """
    project.write(MANIFEST | {"src/lib.rs": source})
    assert project.problems == {}
    assert project.targets("src/lib.rs::Bag", "implements") == {"src/lib.rs::Show"}
    assert own_targets(project, "user") == {"Bag", "_.<Bag as Show>.show", "setup.Bag.size", "abs"}
    assert project.placeholders() == set()


def test_a_library_with_its_own_name_in_a_manifest_of_toml_1_1(project):
    project.write("""
        #- core/Cargo.toml
        [package]
        name = "acme-core"
        [lib]
        name = "acme"
        #- core/src/lib.rs
        pub fn one() {}
        #- app/Cargo.toml
        [package]
        name = "app"
        edition = "2021"
        [dependencies]
        acme-core = {
            path = "../core", # over several lines
        }
        #- app/src/main.rs
        fn main() { acme::one(); }
        #- pyproject.toml
        [tool]
        graphify = {
        }
    """)
    assert project.targets("app/src/main.rs::main", "calls") == {"core/src/lib.rs::one"}
    project.edit("core/Cargo.toml", '"acme"', '"other"')
    assert "core/src/lib.rs::one" not in project.targets("app/src/main.rs::main", "calls")
