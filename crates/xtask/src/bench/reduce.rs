//! Times `irpad reduce` beside `llvm-reduce`, on failures in real compilers' output.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};

use super::inputs;
use crate::contest::Contest;
use crate::process::{Run, command, root};

/// The source, the passes, and what a `CHECK-NOT` finds in their output. Without that, the failure is a counterexample.
const FAILURES: [(&str, &str, Option<&str>); 5] = [
    ("tests/programs/extensions.c", "mem2reg", Some("phi i32")),
    ("tests/programs/coroutines.cpp", "mem2reg,lower-switch", Some("icmp slt")),
    ("tests/programs/kernels.cl", "mem2reg,dce", Some("phi <4 x float>")),
    ("words.rs", "mem2reg,adce", Some("select i1")),
    ("tests/vp/llvm-faults.ll", "pre-isel-intrinsic-lowering", None),
];

pub fn run(contest: &Contest, folder: &Path) -> Result<()> {
    println!(
        "\n| Reduce, in wall time | llvm-reduce | irpad | Times as fast | Size |\n|---|---|---|---|---|"
    );
    for (source, passes, excluded) in FAILURES {
        let ir = compiled(contest, folder, source)?;
        let [input, test, script] = ["input.ll", "test.ll", "interesting"].map(|name| folder.join(name));
        let [opt, _] = contest.both("opt");
        let opt = format!("{} -S -passes={passes}", opt.get_program().display());
        let (head, condition) = match excluded {
            Some(text) => (
                format!("; RUN: opt -S -passes={passes} < %s | FileCheck %s\n; CHECK-NOT: {text}\n"),
                format!("{opt} \"$1\" | grep -q '{}'", first_line_as_regex(&opt, &input, &ir, text)?),
            ),
            None => (
                format!("; RUN: irpad validate -passes={passes} %s\n"),
                format!(
                    "{} validate --solver=none -passes={passes} \"$1\" | grep -q '^@reverse: counter'",
                    contest.irpad().display()
                ),
            ),
        };
        fs::write(&input, &ir)?;
        fs::write(&test, head + &ir)?;
        fs::write(&script, condition)?;

        let [theirs, ours] = ["llvm.ll", "irpad.ll"].map(|name| folder.join(name));
        let mut llvm_reduce = contest.llvm().tool("llvm-reduce");
        llvm_reduce
            .args(["--test=/bin/sh", "--test-arg"])
            .args([&script, &input])
            .arg("-o")
            .arg(&theirs)
            .stdout(Stdio::null());
        let mut irpad = command(contest.irpad());
        // Without a path, no line can go to a real tool.
        irpad.env("PATH", "").arg("reduce").arg(&test).stdout(fs::File::create(&ours)?);
        let (slow, fast) = (seconds(llvm_reduce)?, seconds(irpad)?);
        let (large, small) = (words(contest, &theirs)?, words(contest, &ours)?);
        println!(
            "| `{passes}` on {} lines of {source} | {slow:.2} s, {large} words | {fast:.3} s, {small} words | {:.0} | {:.2} |",
            ir.lines().count(),
            slow / fast,
            small as f64 / large as f64
        );
    }
    Ok(())
}

/// Without comments, which may hold `RUN:` lines.
fn compiled(contest: &Contest, folder: &Path, source: &str) -> Result<String> {
    let mut clang = contest.llvm().tool("clang");
    clang
        .args(["-S", "-emit-llvm", "-w", "-O1", "-Xclang", "-disable-llvm-passes", "-o", "-"])
        .arg(root().join(source));
    let text = match source.rsplit('.').next() {
        Some("rs") => fs::read_to_string(inputs::rustc_output(folder, 1)?.input)?,
        Some("ll") => fs::read_to_string(root().join(source))?,
        Some("cpp") => clang.arg("-std=c++20").read()?,
        Some("cl") => clang.args(["-target", "amdgcn-amd-amdhsa", "-nogpulib", "-cl-std=CL2.0"]).read()?,
        _ => clang.read()?,
    };
    Ok(text.split_inclusive('\n').filter(|line| !line.starts_with(';')).collect())
}

/// irpad keeps the line that the directive found, but for its numbers, so `llvm-reduce` is held to the same.
fn first_line_as_regex(opt: &str, input: &Path, ir: &str, text: &str) -> Result<String> {
    fs::write(input, ir)?;
    let output = command("sh").arg("-c").arg(format!("{opt} {}", input.display())).read()?;
    let line =
        output.lines().find(|line| line.contains(text)).with_context(|| format!("no line has '{text}'"))?;
    let line = line.split(", !").next().unwrap_or(line).trim().replace('[', "\\[");
    let pieces = line.split_inclusive('%').enumerate().map(|(index, piece)| {
        match piece.trim_start_matches(char::is_numeric) {
            rest if index > 0 && rest.len() < piece.len() => format!("[0-9][0-9]*{rest}"),
            _ => piece.into(),
        }
    });
    Ok(pieces.collect())
}

fn seconds(mut program: Command) -> Result<f64> {
    let start = Instant::now();
    program.stderr(Stdio::null()).run()?;
    Ok(start.elapsed().as_secs_f64())
}

/// As LLVM prints the file, without comments and the file's name.
fn words(contest: &Contest, file: &Path) -> Result<usize> {
    let printed = contest.llvm().tool("opt").arg("-S").arg(file).read()?;
    let code = printed
        .lines()
        .filter(|line| !line.starts_with("source_filename"))
        .filter_map(|line| line.split(';').next());
    Ok(code.flat_map(str::split_whitespace).count())
}
