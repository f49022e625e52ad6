"""Says how this language's code can be run unseen. It is imported at every start."""

from graphify.model.reach import Reach

REACH = Reach(
    manifests=("Cargo.toml",),
    locks=("Cargo.lock", "rust-toolchain*", "build.rs"),
    splits_types=True,
    inline_tests=True,
    starts_programs=("Command::new", "CARGO_BIN_EXE", "cargo_bin", r"current_exe\(", "trycmd", "trybuild"),
)
