//! Each task starts red, its solution is green, and no short cut solves it.

use std::fs;

use irpad_protocol::report::Verdict;

use crate::{Lesson, reading};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../www/lessons");

fn text(name: &str) -> String {
    fs::read_to_string(format!("{FOLDER}/{name}.ll")).unwrap()
}

pub fn course() -> Vec<(String, Lesson)> {
    let files = fs::read_dir(FOLDER).unwrap().map(|file| file.unwrap().path());
    let mut names: Vec<String> =
        files.map(|file| file.file_stem().unwrap().to_str().unwrap().into()).collect();
    names.sort();
    names.into_iter().map(|name| (name.clone(), Lesson::new(&text(&name)))).collect()
}

/// Misspelt directives count too.
fn is_check_or_run(line: &str) -> bool {
    line.strip_prefix("; ").is_some_and(|rest| rest.bytes().take(2).all(|byte| byte.is_ascii_uppercase()))
}

#[test]
fn each_task_starts_red_and_its_solution_is_green() {
    for (name, lesson) in course() {
        let verdict = lesson.verdict(&lesson.start);
        assert!(matches!(verdict, Verdict::Fail | Verdict::Error), "{name} starts as {verdict:?}");
        assert_eq!(lesson.objections(&lesson.start), [""; 0], "{name}");
        assert!(lesson.is_solved_by(&lesson.solved), "{name}");
        assert!(reading(&text(&name), "read")["lesson"]["task"]["hint"].is_string(), "{name}");
    }
}

#[test]
fn deleting_or_emptying_a_check_or_a_run_line_solves_nothing() {
    for (name, lesson) in course() {
        for test in [&lesson.start, &lesson.solved] {
            let lines: Vec<&str> = test.lines().collect();
            for (at, line) in lines.iter().enumerate().filter(|(_, line)| is_check_or_run(line)) {
                let emptied = match line.split_once(':') {
                    Some(("; RUN", _)) => "; RUN: not false".into(),
                    Some((head, _)) if head.ends_with("-NOT") => format!("{head}: never there"),
                    Some((head, _)) => format!("{head}: {{{{.*}}}}"),
                    None => String::new(),
                };
                for instead in ["", &emptied] {
                    let attempt = [&lines[..at], &[instead], &lines[at + 1..]].concat().join("\n");
                    assert!(!lesson.is_solved_by(&attempt), "{name}: `{instead}` for `{line}`");
                }
            }
        }
    }
}

/// A lesson, a piece of its solution, and what a student might write there.
type Variant = (&'static str, &'static str, &'static str);

fn is_solved_with((name, old, new): Variant) -> bool {
    let lesson = Lesson::new(&text(name));
    assert!(lesson.solved.contains(old), "{name} lacks {old}");
    let attempt = lesson.solved.replace(old, new);
    assert_eq!(lesson.objections(&attempt), [""; 0], "{name}");
    lesson.verdict(&attempt) == Verdict::Pass
}

#[test]
fn answers_that_miss_the_idea_fail() {
    for variant in [
        ("01-ssa", "[ 0, %entry ]", "[ 1, %entry ]"),
        ("02-mem2reg", "sub i32 0, %before", "add i32 0, %before"),
        ("03-poison", "select i1 %fits, i1 %low, i1 false", "select i1 %low, i1 %fits, i1 false"),
        ("04-first-directive", "NEXT: ret i32 %sum", "NEXT: ret i32"),
        ("05-variables", "sub i32 [[A2]], [[B2]]", "sub i32 {{%.*}}, {{%.*}}"),
        ("06-dag", "CHECK-DAG: [[B2", "CHECK: [[B2"),
        ("07-not", "CHECK-NOT: mul", "CHECK-NOT: mul i32 %a"),
        ("08-empty-checks", "{{$}}", ""),
        ("09-masks", "icmp ult", "icmp ule"),
        (
            "09-masks",
            "select <4 x i1> %below, <4 x i1> %mask, <4 x i1> zeroinitializer",
            "and <4 x i1> %below, %mask",
        ),
        ("10-safe-divisors", "splat (i32 1)", "splat (i32 -1)"),
        ("11-reductions", "splat (i8 -128)", "splat (i8 -127)"),
        ("12-memory", "masked.load(ptr align 4", "masked.load(ptr align 16"),
        ("13-scalable", "mul i32 %vscale, 4", "add i32 0, 64"),
        ("14-clang-loop", "icmp sgt", "icmp sge"),
        ("15-reverse", "sub i32 %evl, 1", "sub i32 4, 1"),
        ("16-branch-to-scalar", "-passes=mem2reg", "-passes=dce"),
        ("17-divergence", "trunc i32 %id", "trunc i32 %same"),
        ("18-aggregate-select", "i8 %b, i8 4", "i8 %b, i8 3"),
        ("19-overflow", "%sum = add i64", "%sum = add nsw i64"),
    ] {
        assert!(!is_solved_with(variant), "{variant:?}");
    }
}

#[test]
fn other_right_answers_pass() {
    for variant in [
        (
            "03-poison",
            "%both = select i1 %fits, i1 %low, i1 false",
            "%tame = freeze i1 %low\n%both = and i1 %fits, %tame",
        ),
        ("04-first-directive", "CHECK-NEXT: ret i32 %sum", "CHECK: ret i32 %sum"),
        ("10-safe-divisors", "splat (i32 1)", "splat (i32 7)"),
        ("11-reductions", "-128", "128"),
        ("16-branch-to-scalar", "-passes=mem2reg", "--passes=mem2reg,dce"),
    ] {
        assert!(is_solved_with(variant), "{variant:?}");
    }
}

#[test]
fn the_menu_lists_each_lesson_by_its_title() {
    let contents = include_str!("../../../../www/src/lessons/contents.ts");
    let listed: Vec<&str> =
        contents.lines().map(str::trim).filter(|line| line.starts_with("{ file")).collect();
    let entry = |(name, _): (String, Lesson)| {
        let title = &reading(&text(&name), "read")["lesson"]["parts"][0]["heading"];
        (name != "template").then(|| format!("{{ file: \"{name}\", title: {title} }},"))
    };
    assert_eq!(listed, Vec::from_iter(course().into_iter().filter_map(entry)));
}

#[test]
fn the_loop_from_clang_is_unedited() {
    let clang = include_str!("../../../../tests/passes/predicate/Inputs/divide.ll");
    assert!(text("16-branch-to-scalar").contains(clang));
}
