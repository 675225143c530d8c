//! Compares irpad with LLVM 22 on a folder of `.ll` tests.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Output;
use std::thread;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::contest::{Contest, EXPANDER};

/// One comparison on one file: what was compared, and whether the two sides agreed.
type Outcome = (&'static str, bool);

pub fn run(folder: &Path) -> Result<()> {
    let files = tests_in(folder)?;
    let contest = Contest::prepare()?;
    let share = files.len().div_ceil(thread::available_parallelism()?.get());
    let outcomes: Vec<_> = thread::scope(|scope| {
        let compare_all =
            |files: &[PathBuf]| files.iter().map(|file| compare(&contest, file)).collect::<Vec<_>>();
        let workers: Vec<_> =
            files.chunks(share).map(|files| scope.spawn(move || compare_all(files))).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a worker only runs programs")).collect()
    });

    let mut scores: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for (file, outcomes) in files.iter().zip(outcomes) {
        for (comparison, agreed) in outcomes.with_context(|| file.display().to_string())? {
            let (same, all) = scores.entry(comparison).or_default();
            (*same, *all) = (*same + usize::from(agreed), *all + 1);
            if !agreed {
                println!("{}: differs in: {comparison}", file.display());
            }
        }
    }
    println!("\n| Compared | The same | Of |\n|---|---|---|");
    for (comparison, (same, all)) in &scores {
        println!("| {comparison} | {same} | {all} |");
    }
    ensure!(scores.values().all(|(same, all)| same == all), "irpad differs from LLVM");
    Ok(())
}

fn tests_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(std::path::absolute(folder)?).sort_by_file_name() {
        let entry = entry?;
        if entry.path().extension() == Some(OsStr::new("ll")) && entry.path().is_file() {
            files.push(entry.into_path());
        }
    }
    ensure!(!files.is_empty(), "there is no .ll file in {}", folder.display());
    Ok(files)
}

fn compare(contest: &Contest, test: &Path) -> Result<Vec<Outcome>> {
    let same_output = |[llvm, irpad]: &[Output; 2]| irpad.status.success() && irpad.stdout == llvm.stdout;
    let same_status = |[llvm, irpad]: &[Output; 2]| irpad.status == llvm.status;

    let printed = run_both(contest, "opt", &["-S"], test)?;
    match printed[0].status.code() {
        Some(0) => {}
        Some(1) => return Ok(vec![("Refusal of invalid IR", same_status(&printed))]),
        // A crash of LLVM is no answer to compare with.
        _ => return Ok(Vec::new()),
    }
    let mut outcomes = vec![("Output of `opt -S`", same_output(&printed))];

    if String::from_utf8_lossy(&printed[0].stdout).contains("@llvm.vp.") {
        let expanded = run_both(contest, "opt", &["-S", EXPANDER], test)?;
        if expanded[0].status.success() {
            outcomes.push(("Output of the VP expander", same_output(&expanded)));
        }
    }
    if String::from_utf8_lossy(&fs::read(test)?).contains("CHECK") {
        let input = tempfile::NamedTempFile::new()?;
        fs::write(&input, &printed[0].stdout)?;
        let checked = run_both(contest, "FileCheck", &[test], input.path())?;
        outcomes.push(("FileCheck's status on that output", same_status(&checked)));
    }
    Ok(outcomes)
}

fn run_both(contest: &Contest, tool: &str, args: &[impl AsRef<OsStr>], input: &Path) -> Result<[Output; 2]> {
    let [llvm, irpad] = contest.both(tool).map(|mut tool| tool.args(args).stdin(File::open(input)?).output());
    Ok([llvm?, irpad?])
}
