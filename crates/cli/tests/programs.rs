//! What compilers make of `tests/programs`, and what `llvm-stress` invents, must print as with `opt` 22.

use std::io::Seek;
use std::process::Command;

const CPU_TARGETS: [&str; 5] = [
    "--target=x86_64-linux-gnu -march=x86-64-v4",
    "--target=x86_64-windows-msvc",
    "--target=arm64-apple-macos14",
    "--target=riscv64-linux-gnu -march=rv64gcv",
    "--target=wasm32 -fwasm-exceptions",
];

fn compare(producer: &str) {
    if Command::new("opt-22").arg("--version").output().is_err() {
        return eprintln!("skipped: LLVM 22 is not installed");
    }
    let mut words = producer.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    let mut ir = tempfile::tempfile().unwrap();
    command.args(words).args(["-o", "-"]).current_dir("../../tests/programs").stdout(ir.try_clone().unwrap());
    assert!(command.status().unwrap().success(), "{producer}");

    let [llvm, irpad] =
        [("opt-22", &["-S"][..]), (env!("CARGO_BIN_EXE_irpad"), &["opt", "-S"])].map(|(program, args)| {
            ir.rewind().unwrap();
            let output = Command::new(program).args(args).stdin(ir.try_clone().unwrap()).output().unwrap();
            assert!(
                output.status.success(),
                "{program} on {producer}: {}",
                String::from_utf8_lossy(&output.stderr)
            );
            String::from_utf8(output.stdout).unwrap()
        });
    llvm.lines().zip(irpad.lines()).for_each(|(llvm, irpad)| assert_eq!(llvm, irpad, "{producer}"));
    assert_eq!(llvm.len(), irpad.len(), "{producer}");
}

fn compare_clang(source: &str, targets: &[&str]) {
    for target in targets {
        for level in ["-g -Xclang -disable-llvm-passes -fno-discard-value-names", "-g3 -O2"] {
            compare(&format!("clang-22 -S -emit-llvm -w {source} {target} {level}"));
        }
    }
}

#[test]
fn cpp_with_coroutines_and_exceptions() {
    compare_clang("-std=c++20 coroutines.cpp", &CPU_TARGETS);
}

#[test]
fn c_with_extensions() {
    compare_clang("-ffast-math extensions.c", &CPU_TARGETS);
}

#[test]
fn opencl() {
    compare_clang("-cl-std=CL2.0 kernels.cl", &["--target=amdgcn-amd-amdhsa -nogpulib", "--target=spirv64"]);
}

#[test]
fn rust_with_debug_info() {
    for level in 0..2 {
        compare(&format!(
            "rustc --edition=2024 --crate-type=lib --emit=llvm-ir -g -Ccodegen-units=1 -Copt-level={level} traits.rs"
        ));
    }
}

#[test]
fn llvm_stress() {
    for seed in 0..10 {
        compare(&format!("llvm-stress-22 -seed={seed} -size=400 -enable-scalable-vectors={}", seed % 2));
    }
}
