# This file makes the folder an entry. With no `build` and `command`, Cargo.toml says how to build it.
summary: A bot in Rust.
