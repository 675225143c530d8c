//! Each task starts red, its solution is green, and no short cut solves it.

use std::fs;

use irpad_protocol::lesson::InCourse;
use irpad_protocol::message::{Answer, Example, Query};
use irpad_protocol::report::Verdict;
use irpad_protocol::toolchain::Toolchain;

use crate::{Lesson, ask, llvm, read};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../www/lessons");

const NEED_LLVM: [&str; 2] = ["20-instcombine", "21-loop-at-o2"];

fn text(name: &str) -> String {
    fs::read_to_string(format!("{FOLDER}/{name}.ll")).unwrap()
}

fn names() -> Vec<String> {
    let files = fs::read_dir(FOLDER).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(files.filter_map(|file| file.strip_suffix(".ll").map(String::from)));
    names.sort();
    names
}

/// As the page opens it. One that needs LLVM gets the installed tools, or else LLVM in the page.
fn opened(name: &str) -> Lesson {
    let (text, mut lesson) = (text(name), Lesson::new(&text(name)));
    if let Answer::Example(work) = ask("", Query::Example(Example::Lesson(read(&text).title))) {
        lesson.recordings = work.recordings;
    }
    if NEED_LLVM.contains(&name) {
        lesson.tooling.get_mut().toolchain = llvm::served().unwrap_or(Toolchain::BuiltInThenLlvm);
    }
    lesson
}

pub fn course() -> Vec<(String, Lesson)> {
    names().into_iter().map(|name| (name.clone(), opened(&name))).collect()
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

/// An estimate would solve nothing.
#[test]
fn llvm_in_the_page_is_exact_for_the_lessons_that_need_it() {
    for name in NEED_LLVM {
        let mut lesson = opened(name);
        lesson.tooling.get_mut().toolchain = Toolchain::BuiltInThenLlvm;
        assert_eq!(
            [&lesson.start, &lesson.solved].map(|test| lesson.verdict(test)),
            [Verdict::Fail, Verdict::Pass]
        );
        let Answer::Lesson(review) =
            lesson.ask(&lesson.start, Query::Lesson { is_review: true, start: None })
        else {
            panic!("no review")
        };
        assert_eq!(review.mistakes, [], "{name}");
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
    let lesson = opened(name);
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
        ("20-instcombine", "add nsw", "add nuw"),
        ("20-instcombine", "sdiv exact i32 %x, 4", "ashr i32 %x, 2"),
        ("21-loop-at-o2", "*restrict out", "*const out"),
        ("22-llc", "sh3add a0, a0, a0", "sh2add a0, a0, a0"),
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
        ("21-loop-at-o2", "*restrict out, const int *value", "*out, const int *restrict value"),
        ("22-llc", "sh3add a0, a0, a0", "sh3add a0, [[X:a[0-7]]], [[X]]"),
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
        InCourse { number: 1, count: 23, previous: None, next: Some("From stack slots to SSA".into()) };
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
