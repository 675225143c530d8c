//! Random checks on random inputs, against LLVM 22's FileCheck. The status and all of standard error must
//! agree, and most cases run with `-v` or `-vv`, so that this covers the place of each match and capture.
//!
//! `IRPAD_SEEDS=0..100000` runs more cases than the usual few hundred.

mod generate;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use generate::Case;
use irpad_filecheck::{Status, Verdict};
use irpad_tools::{Host, IrSettings, Output, Record, filecheck};

impl Host for Case {
    fn stdin(&mut self) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        Ok(if path == "checks" { &self.checks } else { &self.input }.clone().into_bytes())
    }

    fn write(&mut self, _: &str, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn env(&self, _: &str) -> Option<String> {
        None
    }
}

impl Case {
    fn args(&self) -> Vec<String> {
        self.flags.iter().cloned().chain(["checks".into(), "--input-file=input".into()]).collect()
    }

    fn ours(&mut self) -> Output<Record> {
        filecheck(&self.args(), self)
    }
}

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("IRPAD_SEEDS") else { return 0..150 };
    let (start, end) = range.split_once("..").expect("IRPAD_SEEDS is START..END");
    start.parse().unwrap()..end.parse().unwrap()
}

fn reference() -> Option<PathBuf> {
    let is_22 = |program: &&str| {
        let version = Command::new(program).arg("--version").output();
        version.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains("LLVM version 22."))
    };
    ["FileCheck-22", "FileCheck"].into_iter().find(is_22).map(PathBuf::from)
}

const PATIENCE: Duration = Duration::from_secs(3);

/// `None` if LLVM crashes, or with back-references takes exponential time or captures from outside the input.
fn theirs(program: &Path, folder: &Path, case: &Case) -> Option<(i32, String)> {
    fs::write(folder.join("checks"), &case.checks).unwrap();
    fs::write(folder.join("input"), &case.input).unwrap();
    let log = folder.join("log");
    let mut command = Command::new(program);
    command.args(case.args()).current_dir(folder).env_remove("FILECHECK_OPTS");
    let mut child = command.stderr(fs::File::create(&log).unwrap()).spawn().unwrap();
    let deadline = Instant::now() + PATIENCE;
    while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(2));
    }
    _ = child.kill();
    let status = child.wait().unwrap().code()?;
    let messages = String::from_utf8_lossy(&fs::read(log).unwrap()).into_owned();
    (!messages.contains("<unknown>:0: note: captured")).then_some((status, messages))
}

fn agrees(generate: fn(u64) -> Case) {
    let Some(program) = reference() else { return eprintln!("skipped: LLVM 22's FileCheck is not on PATH") };
    let (folder, mut compared, mut failures) = (tempfile::tempdir().unwrap(), 0, 0);
    for seed in seeds() {
        let mut case = generate(seed);
        let Some((status, messages)) = theirs(&program, folder.path(), &case) else { continue };
        compared += 1;
        let ours = case.ours();
        let our_messages = String::from_utf8_lossy(&ours.stderr);
        if (status, &*messages) != (i32::from(ours.status), &our_messages) {
            failures += 1;
            let same = messages.lines().zip(our_messages.lines()).take_while(|(a, b)| a == b).count();
            let [want, got] =
                [&*messages, &our_messages].map(|text| text.lines().skip(same).take(3).collect::<Vec<_>>());
            eprintln!("seed {seed}: {case:?}\nwant {status} {want:?}\ngot  {} {got:?}\n", ours.status);
        }
    }
    eprintln!("{compared} cases compared");
    assert_eq!(failures, 0);
    assert!(compared * 2 > seeds().count(), "LLVM answered too few cases");
}

#[test]
fn regexes_agree() {
    agrees(generate::regexes);
}

#[test]
fn anchors_agree() {
    agrees(generate::anchors);
}

#[test]
fn directive_sequences_agree() {
    agrees(generate::sequences);
}

#[test]
fn numeric_blocks_agree() {
    agrees(generate::numbers);
}

#[test]
fn malformed_checks_agree() {
    agrees(generate::malformed);
}

/// A host like the page's, for which FileCheck makes its report in the run that gives its messages.
struct WithFullRecords<'a>(&'a mut Case);

impl Host for WithFullRecords<'_> {
    fn stdin(&mut self) -> io::Result<Vec<u8>> {
        self.0.stdin()
    }

    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        self.0.read(path)
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.0.write(path, bytes)
    }

    fn env(&self, name: &str) -> Option<String> {
        self.0.env(name)
    }

    fn ir_settings(&self) -> IrSettings {
        IrSettings { has_full_records: true, ..IrSettings::minimal() }
    }
}

#[test]
fn a_run_that_also_reports_says_the_same() {
    let generators = [generate::regexes, generate::sequences, generate::numbers, generate::malformed];
    for mut case in seeds().flat_map(|seed| generators.map(|generate| generate(seed))) {
        let outputs = [case.ours(), filecheck(&case.args(), &mut WithFullRecords(&mut case))];
        let [plain, full] = outputs.map(|output| (output.status, output.stderr.escape_ascii().to_string()));
        assert_eq!(plain, full, "{case:?}");
    }
}

/// Going on past a failure must change nothing, and the explanation must point into the texts.
#[test]
fn reports_agree_with_the_plain_run() {
    let generators = [generate::regexes, generate::sequences, generate::numbers, generate::malformed];
    for mut case in seeds().flat_map(|seed| generators.map(|generate| generate(seed))) {
        case.flags.push("--explain".into());
        let output = case.ours();
        let Record::FileCheck(checked) = output.record else { continue };
        let report = checked.report();
        if report.status == Status::Malformed {
            assert!(output.status != 0 && !report.problems.is_empty(), "{case:?}");
            continue;
        }
        assert_eq!(report.status.exit_code(), output.status, "{case:?}");
        let has = |verdict| report.directives.iter().any(|directive| directive.verdict == verdict);
        assert_eq!(has(Verdict::Failed), report.status == Status::Failed, "{case:?}");
        assert!(!has(Verdict::NotReached) || report.status != Status::Passed, "{case:?}");
        for directive in &report.directives {
            let fails = matches!(
                directive.provisional.unwrap_or(directive.verdict),
                Verdict::Failed | Verdict::GaveUp
            );
            assert_eq!(directive.explanation.is_some(), fails, "{case:?}");
            assert!(
                directive.span.is_none_or(|span| case.checks.as_bytes().get(span.range()).is_some()),
                "{case:?}"
            );
            assert!(
                directive.matches.iter().all(|span| case.input.as_bytes().get(span.range()).is_some()),
                "{case:?}"
            );
        }
    }
}
