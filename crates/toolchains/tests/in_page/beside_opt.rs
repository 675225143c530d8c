//! Compares the page's `opt` with LLVM 22's on the `RUN:` lines of a folder. `docs/toolchains.md` says how to run it.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use irpad_protocol::jobs::{Content, Finished, Job};
use irpad_toolchains::in_page::Outcome;
use walkdir::WalkDir;

use crate::node::{self, text};

#[test]
#[ignore = "needs LLVM 22 and a folder of tests"]
fn exact_results_have_the_bytes_of_opt() {
    let folder = env::var("IRPAD_TESTS").expect("IRPAD_TESTS names the folder");
    let stride = env::var("IRPAD_STRIDE").map_or(1, |it| it.parse().unwrap());
    let entries =
        WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let mut counts = BTreeMap::new();
    for path in entries.filter(|path| path.extension().is_some_and(|it| it == "ll")).step_by(stride) {
        let path = path.canonicalize().unwrap();
        for command in commands(&path) {
            let (verdict, detail) = compare(&command, &path);
            println!("{verdict}\t{}\t{}\t{detail}", path.display(), command.argv.join(" "));
            *counts.entry(verdict).or_insert(0) += 1;
        }
    }
    println!("{counts:?}");
    assert!(counts.contains_key("exact") && !counts.contains_key("WRONG"));
}

/// Each `opt` that starts a line, reads the test, and needs no other substitution.
fn commands(path: &Path) -> Vec<Job> {
    let bytes = fs::read(path).unwrap();
    let test = String::from_utf8_lossy(&bytes);
    let lines: Vec<_> = test.lines().filter_map(|line| Some(line.split_once("RUN:")?.1.trim())).collect();
    let name = path.to_str().unwrap();
    let command = |line: &str| {
        let mut job = Job { folder: "/tests".into(), ..Job::default() };
        job.files.push((name.into(), Content::new(&bytes)));
        let line = line.split('|').next()?.replace("<%s", "< %s").replace("%s", name);
        let mut words = shlex::split(&line)?.into_iter();
        while let Some(word) = words.next() {
            match word.as_str() {
                "<" => job.stdin = words.next().filter(|it| it == name).map(|_| Content::new(&bytes))?,
                ">" | "2>" | "-o" => drop(words.next()),
                _ if word.starts_with("2>") || word.starts_with('>') => {}
                _ if word.contains('%') || word.contains("&&") => return None,
                _ => job.argv.push(word),
            }
        }
        (job.argv.first()? == "opt" && line.contains(name)).then_some(job)
    };
    lines.join("\n").replace("\\\n", " ").lines().filter_map(command).collect()
}

fn compare(command: &Job, path: &Path) -> (&'static str, String) {
    let scratch = tempfile::tempdir().unwrap();
    let program = env::var("IRPAD_OPT").unwrap_or("opt-22".into());
    let mut opt = Command::new(&program);
    let stdin = if command.stdin == Content::default() {
        Stdio::null()
    } else {
        fs::File::open(path).unwrap().into()
    };
    let real =
        opt.args(&command.argv[1..]).current_dir(&scratch).stdin(stdin).output().expect("cannot run opt");
    let as_opt = |real| String::from_utf8_lossy(real).replace(&format!("{program}: "), "opt: ");
    let difference = |ours: &Finished| {
        let is_bitcode = real.stdout.starts_with(b"BC");
        let streams = [(&ours.stderr, &real.stderr), (&ours.stdout, &real.stdout)];
        let compared = &streams[..if is_bitcode { 1 } else { 2 }];
        let status = (ours.status != real.status.code()).then(|| format!("opt has {}", real.status));
        status
            .or_else(|| compared.iter().find_map(|(ours, real)| first_difference(&text(ours), &as_opt(real))))
    };
    match node::run(command) {
        Outcome::Waiting => unreachable!("every job is run at once"),
        Outcome::Cannot(reason) if real.status.success() => ("cannot", reason),
        Outcome::Cannot(reason) => ("cannot, and opt fails", reason),
        Outcome::Done { finished, estimate } => match (estimate, difference(&finished)) {
            (None, None) => ("exact", String::new()),
            (None, Some(difference)) => ("WRONG", difference),
            (Some(reason), None) => ("estimate, same", reason),
            (Some(reason), Some(_)) => ("estimate, other", reason),
        },
    }
}

fn first_difference(ours: &str, real: &str) -> Option<String> {
    let pair = ours.split('\n').zip(real.split('\n')).find(|(ours, real)| ours != real);
    (ours != real).then(|| format!("{pair:?}"))
}
