//! Each task starts red, its solution is green, and no short cut solves it.

use std::fs;

use irpad_protocol::lesson::InCourse;
use irpad_protocol::message::{Answer, Example, Query};
use irpad_protocol::report::Verdict;

use crate::{Lesson, ask, read};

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
        assert!(read(&text(&name)).task.unwrap().hint.is_some(), "{name}");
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
fn the_course_holds_each_file_under_its_title() {
    let Answer::Course(chapters) = ask("", Query::Course) else { panic!("no course") };
    let titles = chapters.into_iter().flat_map(|chapter| chapter.titles);
    let examples = Vec::from_iter(titles.map(Example::Lesson).chain([Example::Template]));
    assert_eq!(examples.len(), course().len());
    for (example, (name, _)) in examples.into_iter().zip(course()) {
        let Answer::Example(work) = ask("", Query::Example(example.clone())) else { panic!("no {name}") };
        assert_eq!(work.text, text(&name));
        assert!(example == Example::Template || example == Example::Lesson(read(&work.text).title), "{name}");
    }
    assert!(matches!(ask("", Query::Example(Example::Lesson("None".into()))), Answer::Failed(_)));
}

#[test]
fn a_title_alone_gives_no_place_in_the_course() {
    let original = text("01-ssa");
    let lesson = Lesson::new(&original);
    let first =
        InCourse { number: 1, count: 19, previous: None, next: Some("From stack slots to SSA".into()) };
    for text in [original.replace('\n', " \r\n"), lesson.attempt(&lesson.solved)] {
        assert_eq!(read(&text).in_course.as_ref(), Some(&first));
    }
    let other_start = format!("; Easier\n{original}");
    let other_solution = original.replace("[ 0, %entry ]", "[ 1, %entry ]");
    for text in [other_start, other_solution, text("template").replace("Your title", "SSA and phi")] {
        assert_eq!(read(&text).in_course, None);
    }
}

#[test]
fn the_loop_from_clang_is_unedited() {
    let clang = include_str!("../../../../tests/passes/predicate/Inputs/divide.ll");
    assert!(text("16-branch-to-scalar").contains(clang));
}
