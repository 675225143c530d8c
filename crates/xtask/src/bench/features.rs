//! The work of the commands that are not `opt` or `FileCheck`.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::inputs::{Work, create, line_count, rustc_output};
use crate::llvm::Llvm;
use crate::process::{Run, root};

/// Beside LLVM's JIT, which is no interpreter.
pub fn c_library(folder: &Path, scale: usize) -> Result<Work> {
    let (input, count) = (folder.join("growth.ll"), 20_000 * scale);
    let mut clang = Llvm::find()?.tool("clang");
    clang.args(["-S", "-emit-llvm", "-O1", "-fno-builtin", &format!("-DN={count}"), "-o"]);
    clang.arg(&input).arg(root().join("tests/programs/growth.c")).run()?;
    let title =
        format!("`run`: {count} rounds of `realloc`, `strtol` and 11 more string functions, beside `lli`");
    Ok(Work { peer: Some("lli"), ..Work::alone(title, &["run", "-"], input) })
}

pub fn lit(folder: &Path, scale: usize) -> Result<Work> {
    let (tests, count) = (folder.join(format!("tests-{scale}")), 200 * scale);
    fs::create_dir_all(&tests)?;
    for number in 0..count {
        let checks = format!("; CHECK-LABEL: @f{number}(\n; CHECK-NEXT: add i32 %a, {number}\n");
        fs::write(tests.join(format!("{number}.ll")), [RUN_LINE, &checks, &function(number)].concat())?;
    }
    let args = ["lit", "--succinct", &tests.to_string_lossy()];
    Ok(Work::alone(format!("`lit`: {count} small tests"), &args, tests.join("0.ll")))
}

pub fn update_checks(folder: &Path, scale: usize) -> Result<Work> {
    let (test, count) = (folder.join("update.ll"), 1000 * scale);
    fs::write(&test, RUN_LINE.to_owned() + &(0..count).map(function).collect::<String>())?;
    let args = ["update-checks", &test.to_string_lossy()];
    Ok(Work::alone(format!("`update-checks`: {count} functions"), &args, test.clone()))
}

pub fn validate(folder: &Path, scale: usize) -> Result<Work> {
    let (input, count) = (folder.join("validate.ll"), 50 * scale);
    fs::write(&input, (0..count).map(function).collect::<String>())?;
    let args = ["validate", "--solver=none", "-passes=mem2reg", "-"];
    Ok(Work::alone(format!("`validate`: the search, on {count} functions"), &args, input))
}

pub fn share(folder: &Path, scale: usize) -> Result<Work> {
    let (input, count) = (folder.join("share.ll"), 500 * scale);
    fs::write(&input, (0..count).map(function).collect::<String>())?;
    Ok(Work::alone(format!("`share`: {count} functions"), &["share", "-"], input))
}

pub fn explain_log(folder: &Path, scale: usize) -> Result<Work> {
    let (input, mut out) = create(folder, "build.log")?;
    for test in 0..120_000 * scale {
        let stamp = "2026-01-01T10:00:00.0000000Z";
        writeln!(out, "{stamp} \x1b[32mPASS\x1b[0m: LLVM :: Transforms/Example/{test}.ll ({test} of many)")?;
        if test % 1000 == 0 {
            let stars = "*".repeat(20);
            let report = format!(
                "{stars} TEST 'LLVM :: {test}.ll' FAILED {stars}\nExit Code: 1\n\n# RUN: at line 1\nopt {test}.ll\n\
                 # executed command: opt {test}.ll\n# error: command failed with exit status: 1\n{stars}"
            );
            report.lines().try_for_each(|line| writeln!(out, "{stamp} {line}"))?;
        }
    }
    out.flush()?;
    let title = format!("`explain`: a log of {} MB", fs::metadata(&input)?.len() / 1_000_000);
    Ok(Work::alone(title, &["explain", "-"], input))
}

pub fn explain_dump(folder: &Path, scale: usize) -> Result<Work> {
    let (module, input) = (rustc_output(folder, scale)?.input, folder.join("dump.txt"));
    let mut opt = Llvm::find()?.tool("opt");
    opt.args(["-passes=sroa,instcombine,simplifycfg,gvn,adce", "-print-after-all", "-disable-output"]);
    opt.arg(module).stderr(fs::File::create(&input)?).run()?;
    let title = format!("`explain`: {} lines of `-print-after-all`", line_count(&input)?);
    Ok(Work::alone(title, &["explain", "-"], input))
}

const RUN_LINE: &str = "; RUN: opt -S -passes=mem2reg < %s | FileCheck %s\n";

fn function(number: usize) -> String {
    format!(
        "define i32 @f{number}(i32 %a) {{\n  %slot = alloca i32\n  store i32 %a, ptr %slot\n  \
         %b = load i32, ptr %slot\n  %sum = add i32 %b, {number}\n  ret i32 %sum\n}}\n"
    )
}
