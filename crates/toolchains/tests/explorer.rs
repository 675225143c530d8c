//! Commands as jobs for Compiler Explorer, and its answers as results. The answers are written here.

use irpad_filecheck::{Checks, Options};
use irpad_protocol::jobs::{Content, Finished, Job};
use irpad_protocol::served::ExplorerTool;
use irpad_toolchains::explorer::{doubt_of_reader, run};
use irpad_toolchains::in_page::Outcome;
use irpad_tools::{Checked, Record, stand_in};

const IR: &str = "; CHECK: a\ndeclare void @f() ; b\n";
const MODULE: &str = "; ModuleID = '/app/example.ll'\n";

fn text(text: &str) -> Content {
    Content::Text(text.into())
}

fn words(line: &str) -> Vec<String> {
    line.split(' ').map(String::from).collect()
}

/// The input is both the test and standard input.
fn command(line: &str, input: &str) -> Job {
    Job {
        argv: words(line.trim_end_matches(" 2>&1")),
        folder: "/tests/Output".into(),
        stdin: text(input),
        joins_streams: line.ends_with("2>&1"),
        files: vec![("/tests/test.ll".into(), text(input))],
        ..Job::default()
    }
}

fn answer(output: Option<&str>, stderr: &str) -> Finished {
    let files = Vec::from_iter(output.map(|output| ("output".into(), text(output))));
    Finished { status: Some(output.is_none().into()), stdout: text(""), stderr: text(stderr), files }
}

/// With the jobs that were asked for, each of which gets the same answer.
fn outcome(command: &Job, answer: Option<Result<Finished, String>>) -> (Outcome, Vec<Job>) {
    let program = command.argv[0].clone();
    let tool = ExplorerTool { id: format!("{program}2210"), version: "22.1.0".into(), program };
    let mut jobs = Vec::new();
    let outcome = run(command, &tool, &mut |job| {
        jobs.push(job);
        answer.clone()
    });
    (outcome, jobs)
}

fn job(line: &str, input: &str) -> Job {
    let (outcome, mut jobs) = outcome(&command(line, input), None);
    assert_eq!(outcome, Outcome::Waiting);
    jobs.remove(0)
}

fn done(line: &str, answer: Finished) -> (Finished, Option<String>) {
    match outcome(&command(line, IR), Some(Ok(answer))).0 {
        Outcome::Done { finished, estimate } => (finished, estimate),
        other => panic!("{line}: {other:?}"),
    }
}

#[test]
fn a_job_has_the_flags_and_the_ir_without_comments() {
    let first = job("opt -S -passes dce /tests/test.ll -o - -disable-output -x=1", IR);
    assert_eq!(first.argv, words("opt2210 -passes dce -x=1"));
    assert_eq!(first.stdin, text("source_filename = \"/tests/test.ll\"\ndeclare void @f()\n"));
    assert_eq!(job("llc", IR), job("llc -", "; CHECK: other\n\n; more\ndeclare void @f()"));
    assert_ne!(job("llc", IR), job("llc", "declare void @g()"));

    let mir = job("llc -run-pass=none", "# RUN: llc\n---\nbody: |\n  ; CHECK: a\n  bb.0:\n");
    assert_eq!(
        (mir.argv, mir.stdin),
        (words("llc2210 -run-pass=none -x=mir"), text("---\nbody: |\n  bb.0:\n"))
    );
}

#[test]
fn what_it_cannot_do_sends_nothing() {
    for (line, reason) in [
        ("llc -filetype=obj", "only text"),
        ("llc -filetype obj -o a.o", "only text"),
        ("opt -pass-remarks-output=/tests/Output/a", "the file of -pass-remarks-output"),
        ("opt /tests/test.ll -profile /tests/Inputs/a", "one input"),
        ("opt @flags", "one input"),
        ("opt /tests/absent.ll", "no such file"),
    ] {
        let (outcome, jobs) = outcome(&command(line, IR), None);
        assert!(matches!(&outcome, Outcome::Cannot(it) if it.contains(reason)), "{line}: {outcome:?}");
        assert_eq!(jobs, []);
    }
    let refused = outcome(&command("llc", IR), Some(Err("It is busy".into()))).0;
    assert_eq!(refused, Outcome::Cannot("It is busy.".into()));
}

#[test]
fn the_output_goes_where_the_command_sends_it() {
    let exact = |line| match done(line, answer(Some(MODULE), "said\n")) {
        (finished, None) => finished,
        (_, Some(doubt)) => panic!("{line}: {doubt}"),
    };
    let module = "; ModuleID = '<stdin>'\n";
    assert_eq!(exact("opt -S").stdout, text(module));
    assert_eq!(exact("opt -S 2>&1").stdout, text(&format!("said\n{module}")));
    assert_eq!(exact("opt -disable-output 2>&1").stdout, text("said\n"));
    assert_eq!(exact("llc -o /dev/null 2>&1").stdout, text("said\n"));
    assert_eq!(exact("opt").stdout, Content::new(&stand_in::of_text(module.as_bytes())));
    assert_eq!(exact("opt -S -o a").files, [("/tests/Output/a".into(), text(module))]);
    assert_eq!(exact("llc /tests/test.ll").files[0].0, "/tests/test.s");
}

#[test]
fn an_error_has_its_place_in_the_text_as_written() {
    let error = answer(None, "/opt/compiler-explorer/clang-22.1.0/bin/llc: <source>:2:1: error: no\n");
    let (outcome, jobs) = outcome(&command("llc", IR), Some(Ok(error)));
    assert_eq!(jobs[1].stdin, text(IR));
    let finished =
        Finished { status: Some(1), stderr: text("llc: <stdin>:2:1: error: no\n"), ..Finished::default() };
    assert_eq!(outcome, Outcome::Done { finished, estimate: None });
}

#[test]
fn lost_text_or_order_makes_an_estimate() {
    let (cut, doubt) = done("opt -S", answer(Some("a\n[truncated; too many lines]\n"), ""));
    assert!(cut.stdout == text("a\n") && doubt.unwrap().contains("cut"));
    assert!(done("llc 2>&1", answer(Some("a\n"), "said\n")).1.unwrap().contains("order"));
    assert!(done("llc 2>&1", answer(None, "error\n")).1.unwrap().contains("before it failed"));
    assert_eq!(done("llc 2>&1", answer(Some("a\n"), "")).1, None);
    assert_eq!(done("opt -disable-output", answer(Some("[truncated; too many lines]\n"), "")).1, None);
}

fn checked(checks: &str, input: &str, strict_whitespace: bool) -> Checked {
    let checks = Checks::parse("", checks.into(), Options { strict_whitespace, ..Options::default() });
    Checked { path: String::new(), checks, input: input.into(), gave_up: false, report: None }
}

fn doubt(line: &str, checked: Checked) -> Option<String> {
    doubt_of_reader(&command(line, IR), &words("FileCheck"), &Record::FileCheck(checked.into()))
}

#[test]
fn only_readers_that_can_notice_the_tidying_have_a_doubt() {
    let input = "a\nb\n\nc\n";
    assert_eq!(doubt("llc", checked("CHECK: a\nCHECK-NEXT: b\nCHECK-NEXT: c", input, false)), None);
    assert!(doubt("llc", checked("CHECK: b\nCHECK-EMPTY:\n", input, false)).unwrap().contains("CHECK-EMPTY"));
    assert_eq!(doubt("opt -disable-output", checked("CHECK: b\nCHECK-EMPTY:\n", input, false)), None);
    assert!(doubt("llc", checked("CHECK: a", input, true)).unwrap().contains("tabs"));
    assert_eq!(doubt("opt -S", checked("CHECK: a", input, true)), None);
    let of = |reader| doubt_of_reader(&command("opt -S", IR), &words(reader), &Record::None);
    assert!(of("count 3").is_some() && of("diff - a").is_some() && of("llc").is_none());
}

#[test]
fn without_a_doubt_more_blank_lines_change_no_verdict() {
    let patterns = ["a", "b", "{{^$}}", "{{.*}}", "a{{[[:space:]]{2} }}", "a{{[[:space:]]{3}b}}", "{{^}}b"];
    let kinds = ["CHECK", "CHECK-NEXT", "CHECK-SAME", "CHECK-NOT", "CHECK-DAG", "CHECK-COUNT-2"];
    let mut directives = vec!["CHECK-EMPTY:\n".to_owned(), String::new()];
    directives.extend(kinds.iter().flat_map(|kind| patterns.map(|pattern| format!("{kind}: {pattern}\n"))));
    let (mut trusted, mut changed) = (0, 0);
    for (first, second) in directives.iter().flat_map(|first| directives.iter().map(move |it| (first, it))) {
        for start in ["CHECK: a\n", "CHECK-COUNT-2: a\n"] {
            let checks = format!("{start}{first}{second}");
            let [tidied, real] =
                ["a\na\n\nb\nb\n", "a\na\n\n\nb\nb\n"].map(|input| checked(&checks, input, false));
            let is_same = tidied.report().status == real.report().status;
            let is_trusted = doubt("llc", tidied).is_none();
            assert!(is_same || !is_trusted, "{checks}");
            (trusted, changed) = (trusted + usize::from(is_trusted), changed + usize::from(!is_same));
        }
    }
    assert!(trusted > 1000 && changed > 10, "{trusted} trusted, {changed} changed");
}
