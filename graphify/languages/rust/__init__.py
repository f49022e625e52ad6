"""Rust, and the Cargo manifests that join its crates."""
