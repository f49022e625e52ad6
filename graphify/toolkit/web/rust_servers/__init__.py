"""What the frameworks for Rust servers share: chains of builder calls, paths, and walks over routers."""
