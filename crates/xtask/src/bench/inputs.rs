//! The work that is timed, and that of `opt` and `FileCheck` in particular. Each function writes its files into a folder.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::features;
use crate::contest::EXPANDER;
use crate::process::{Run, command};

pub struct Work {
    pub title: String,
    /// irpad's command, and the arguments that its peer gets too.
    pub args: Vec<String>,
    /// The program of LLVM's that must give the same output.
    pub peer: Option<&'static str>,
    /// The standard input.
    pub input: PathBuf,
}

impl Work {
    pub fn alone(title: String, args: &[&str], input: PathBuf) -> Self {
        Self { title, args: args.iter().map(|&arg| arg.into()).collect(), peer: None, input }
    }

    fn opt(title: String, flags: &[&str], input: PathBuf) -> Self {
        Self { peer: Some("opt"), ..Self::alone(title, &[&["opt", "-S"], flags].concat(), input) }
    }

    fn file_check(title: String, checks: &Path, input: PathBuf) -> Self {
        Self {
            peer: Some("FileCheck"),
            ..Self::alone(title, &["filecheck", &checks.to_string_lossy()], input)
        }
    }
}

pub type Make = fn(folder: &Path, scale: usize) -> Result<Work>;

pub const ALL: [(&str, Make); 13] = [
    ("opt-vp", vp_calls),
    ("opt-debug-info", rustc_output),
    ("opt-mem2reg", cleaned_rustc_output),
    ("opt-switch", wide_switch),
    ("filecheck-variables", variables),
    ("filecheck-dag", shuffled_dags),
    ("run", features::c_library),
    ("lit", features::lit),
    ("update-checks", features::update_checks),
    ("validate", features::validate),
    ("share", features::share),
    ("explain-log", features::explain_log),
    ("explain-dump", features::explain_dump),
];

pub fn vp_calls(folder: &Path, scale: usize) -> Result<Work> {
    let operations = ["add", "sdiv", "mul", "urem", "xor", "shl", "smax", "sub"];
    let vectors = [("<8 x ", "v8"), ("<vscale x 4 x ", "nxv4")];
    let (input, mut out) = create(folder, "vp.ll")?;
    for function in 0..1000 * scale {
        let (open, lanes) = vectors[function % 2];
        let (ty, predicate) = (format!("{open}i32>"), format!("{open}i1> %m, i32 %n"));
        writeln!(out, "define i32 @f{function}(ptr %p, {ty} %b, {predicate}) {{")?;
        writeln!(out, "  %v0 = call {ty} @llvm.vp.load.{lanes}i32.p0(ptr %p, {predicate})")?;
        for (step, operation) in (0..49).zip(operations.iter().cycle()) {
            let call = format!("@llvm.vp.{operation}.{lanes}i32({ty} %v{step}, {ty} %b, {predicate})");
            writeln!(out, "  %v{} = call {ty} {call}", step + 1)?;
        }
        writeln!(out, "  call void @llvm.vp.store.{lanes}i32.p0({ty} %v49, ptr %p, {predicate})")?;
        writeln!(out, "  %sum = call i32 @llvm.vp.reduce.add.{lanes}i32(i32 0, {ty} %v49, {predicate})")?;
        writeln!(out, "  ret i32 %sum\n}}")?;
    }
    out.flush()?;
    let title = format!("Parse, verify, expand and print {} lines of VP calls", line_count(&input)?);
    Ok(Work::opt(title, &[EXPANDER], input))
}

/// Each copy has a key type of its own, so the library's generic code is compiled anew for it.
const RUST_MODULE: &str = "{
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    pub struct Word(String);

    pub fn count(text: &str) -> usize {
        let mut counts = std::collections::HashMap::new();
        for word in text.split(' ') {
            *counts.entry(Word(word.to_owned())).or_insert(0_u32) += 1;
        }
        counts.len()
    }
}";

pub fn rustc_output(folder: &Path, scale: usize) -> Result<Work> {
    let (source, input) = (folder.join("words.rs"), folder.join("words.ll"));
    // The first copy brings in much that all share, and is as long as four of the others.
    fs::write(
        &source,
        (0..4 * scale - 3).map(|copy| format!("pub mod m{copy} {RUST_MODULE}\n")).collect::<String>(),
    )?;
    let flags = ["--edition=2021", "--crate-type=lib", "--emit=llvm-ir", "-g", "-o"];
    command("rustc").args(flags).arg(&input).arg(source).read()?;
    let title =
        format!("Parse, verify and print {} lines of rustc output with debug info", line_count(&input)?);
    Ok(Work::opt(title, &[], input))
}

fn cleaned_rustc_output(folder: &Path, scale: usize) -> Result<Work> {
    let input = rustc_output(folder, scale)?.input;
    let title = format!("`mem2reg,adce` on {} lines of the same", line_count(&input)?);
    Ok(Work::opt(title, &["-passes=mem2reg,adce"], input))
}

fn wide_switch(folder: &Path, scale: usize) -> Result<Work> {
    let ((input, mut out), cases) = (create(folder, "switch.ll")?, 0..1000 * scale);
    writeln!(out, "target triple = \"amdgcn-amd-amdhsa\"\ndefine i32 @f(i32 %x) {{\nentry:")?;
    writeln!(out, "switch i32 %x, label %out [")?;
    cases.clone().try_for_each(|case| writeln!(out, "i32 {case}, label %c{case}"))?;
    writeln!(out, "]")?;
    cases
        .clone()
        .try_for_each(|case| writeln!(out, "c{case}:\n%v{case} = add i32 %x, {case}\nbr label %out"))?;
    write!(out, "out:\n%r = phi i32 [0, %entry]")?;
    cases.clone().try_for_each(|case| write!(out, ", [%v{case}, %c{case}]"))?;
    writeln!(out, "\nret i32 %r\n}}")?;
    out.flush()?;
    let title = format!("`lower-switch,structurizecfg` on a switch of {} cases", cases.len());
    Ok(Work::opt(title, &["-passes=lower-switch,structurizecfg"], input))
}

fn variables(folder: &Path, scale: usize) -> Result<Work> {
    let (input, mut text) = create(folder, "variables.txt")?;
    let (checks, mut out) = create(folder, "variables.check")?;
    let (functions, length) = (1000 * scale, 50);
    for function in 0..functions {
        writeln!(text, "define i32 @f{function}(i32 %v0) {{")?;
        writeln!(out, "CHECK-LABEL: @f{function}(\nCHECK-SAME: i32 [[V0:%.*]]) {{")?;
        for (used, defined) in (0..length - 2).zip(1..) {
            writeln!(text, "  %v{defined} = add i32 %v{used}, {function}")?;
            writeln!(out, "CHECK-NEXT: [[V{defined}:%.*]] = add i32 [[V{used}]], {function}")?;
        }
        writeln!(text, "}}")?;
    }
    text.flush().and(out.flush())?;
    let title = format!("FileCheck, {} directives with variables", functions * length);
    Ok(Work::file_check(title, &checks, input))
}

fn shuffled_dags(folder: &Path, scale: usize) -> Result<Work> {
    /// A prime, so that stepping by it visits every line once.
    const STRIDE: usize = 104_729;
    let (input, mut text) = create(folder, "dags.txt")?;
    let (checks, mut out) = create(folder, "dags.check")?;
    let count = 600 * scale;
    for line in 0..count {
        writeln!(text, "  %v{line} = load i32, ptr @global{line}, align 4")?;
        let shuffled = line * STRIDE % count;
        writeln!(out, "CHECK-DAG: [[V{shuffled}:%.*]] = load i32, ptr @global{shuffled}, align 4")?;
    }
    text.flush().and(out.flush())?;
    let title = format!("FileCheck, {count} shuffled `CHECK-DAG`s that start with a regex");
    Ok(Work::file_check(title, &checks, input))
}

pub fn create(folder: &Path, name: &str) -> Result<(PathBuf, impl Write + use<>)> {
    let path = folder.join(name);
    let file = File::create(&path)?;
    Ok((path, BufWriter::new(file)))
}

pub fn line_count(path: &Path) -> Result<usize> {
    Ok(BufReader::new(File::open(path)?).split(b'\n').count())
}
