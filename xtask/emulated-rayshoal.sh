#!/bin/sh
# Stands in for the command in `cargo xtask portability`: QEMU emulates a test, but not the programs
# that the test starts.
# QEMU writes a file of its own before `main`, which a test's `ulimit -f` would kill it for.
trap '' XFSZ
exec qemu-aarch64 "$CARGO_TARGET_DIR/aarch64-unknown-linux-gnu/debug/rayshoal" "$@"
