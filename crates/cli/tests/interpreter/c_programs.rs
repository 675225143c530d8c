//! The programs in `tests/run/Inputs` print what `lli` prints, however they are built.

use crate::{IRPAD, are_installed, assert_same_lines, run, stdout_of};

const VECTOR_UNIT: &str = "-O2 --target=riscv64 -march=rv64gcv -ffreestanding";

fn compare(source: &str) {
    if !are_installed(&["clang-22", "lli-22"]) {
        return;
    }
    let build = |flags: &str| {
        let args = format!("-w -S -emit-llvm -ffp-contract=off -o - ../../tests/run/Inputs/{source} {flags}");
        stdout_of("clang-22", &args, b"")
    };
    let expected = run("lli-22", "", &build("-O0"));
    let expanded = stdout_of(IRPAD, "opt -S -passes=expand-vp", &build(VECTOR_UNIT));
    let builds = [
        "-O0 --target=x86_64-linux-gnu",
        "-O3 --target=x86_64-linux-gnu -march=x86-64-v4",
        "-O2 --target=aarch64-linux-gnu -march=armv9-a",
        VECTOR_UNIT,
    ];
    for (name, ir) in builds.map(|flags| (flags, build(flags))).into_iter().chain([("expanded", expanded)]) {
        let actual = run(IRPAD, "run --vscale 4", &ir);
        assert_eq!(String::from_utf8_lossy(&actual.stderr), "", "{source} {name}");
        assert_same_lines(&expected.stdout, &actual.stdout, |_| format!("{source} {name}"));
        assert_eq!(expected.status, actual.status);
    }
}

#[test]
fn the_c_library() {
    compare("library.c");
}

#[test]
fn the_c_language() {
    compare("language.c");
}

#[test]
fn vectorized_loops() {
    compare("loops.c");
}
