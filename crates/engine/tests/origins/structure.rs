//! Changes and links for output that irpad's passes did not make. Each recording here is what `opt` 22 prints.

use irpad_protocol::graph::GraphKind;
use irpad_protocol::meaning::Finding;
use irpad_protocol::message::{Answer, Query};
use irpad_protocol::permalink::{Recording, Work};

use crate::{After, answer, examples, report};

/// The IR starts on line 3.
fn recorded(command: &str, ir: &str, output: &str) -> Work {
    let mut work = Work::new(format!("; RUN: {command} | FileCheck %s\n; CHECK: define\n{ir}"));
    let (command, input) = report(&work).view.foreign.clone().unwrap().key.unwrap();
    work.recordings.push(Recording { command, input, output: output.into(), ..Recording::default() });
    work
}

fn after(passes: &str, ir: &str, output: &str) -> After {
    After::of(&recorded(&format!("opt -S -passes={passes} < %s"), ir, output), false)
}

const FOLDABLE: &str = "\
define i32 @f(i32 %0, i32 %1) {
  %3 = add i32 %0, 0
  %4 = mul i32 %1, 8
  %5 = icmp slt i32 %3, %4
  %6 = select i1 %5, i32 %3, i32 %4
  %7 = udiv i32 %6, %1
  ret i32 %7
}
";

const FOLDED: &str = "\
define i32 @f(i32 %0, i32 %1) {
  %3 = shl i32 %1, 3
  %4 = call i32 @llvm.smin.i32(i32 %0, i32 %3)
  %5 = udiv i32 %4, %1
  ret i32 %5
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
";

#[test]
fn a_number_is_no_name() {
    let after = after("instcombine", FOLDABLE, FOLDED);
    assert_eq!(["define", "udiv", "ret"].map(|text| after.link(text)), [(3, ""), (8, "changed"), (9, "")]);
    assert_eq!(after.link("declare"), (0, "no match in Before"));
    assert!(after.removed().contains(&(4, "no match in After")));
}

#[test]
fn a_replacement_is_known_by_its_name_or_its_user() {
    for name in ["%x", "%1"] {
        let function =
            |operation| format!("define i8 @f(i8 %a) {{\n  {name} = {operation}\n  ret i8 {name}\n}}\n");
        let after = after("instcombine", &function("mul i8 %a, 4"), &function("shl i8 %a, 2"));
        assert_eq!((after.link("shl"), after.changed().len(), after.removed()), ((4, "changed"), 1, vec![]));
    }
}

#[test]
fn equal_lines_are_told_apart_by_their_users() {
    let ir = "define void @f() {\n  %1 = alloca i8\n  %2 = alloca i8\n  %3 = alloca i8\n  \
              call void @g(ptr %2)\n  ret void\n}\ndeclare void @g(ptr)\n";
    let output = "define void @f() {\n  %1 = alloca i8, align 1\n  call void @g(ptr %1)\n  ret void\n}\n\n\
                  declare void @g(ptr)\n";
    let after = after("sroa", ir, output);
    assert_eq!((after.link("alloca"), after.changed()), ((5, ""), vec![]));
    assert_eq!(after.removed(), [4, 6].map(|line| (line, "no match in After")));
}

#[test]
fn nothing_is_linked_across_functions() {
    let body = "(i8 %a) {\n  %x = add i8 %a, 1\n  ret i8 %x\n}\n";
    let ir = format!("define internal i8 @dead{body}define i8 @live{body}");
    let after = after("globaldce", &ir, &format!("define i8 @live{body}"));
    assert_eq!(after.links().from, [7, 8, 9, 0, 0]);
    assert_eq!(Vec::from_iter(after.removed().iter().map(|&(line, _)| line)), [3, 4, 5]);
}

#[test]
fn a_target_from_the_flags_is_no_change_and_every_view_works() {
    let ir = "define i64 @f(ptr %p) {\n  %v = load i64, ptr %p\n  %w = add i64 %v, 0\n  ret i64 %w\n}\n";
    let output = "target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128\"\n\
        target triple = \"x86_64\"\n\ndefine i64 @f(ptr %p) #0 {\n  %v = load i64, ptr %p, align 8\n  ret i64 %v\n}\n\n\
        attributes #0 = { \"target-cpu\"=\"znver1\" }\n";
    let work = recorded("opt -S -mtriple=x86_64 -mcpu=znver1 -passes=instcombine < %s", ir, output);
    assert_eq!(After::of(&work, false).changed(), ["ret i64 %v"]);
    assert_every_view_works(&work);
    assert_every_view_works(&recorded("opt -S -passes=instcombine < %s", FOLDABLE, FOLDED));
}

fn assert_every_view_works(work: &Work) {
    let graphs = answer(work, Query::Graphs { kind: GraphKind::Dominators, function: None });
    assert!(matches!(&graphs, Answer::Graphs(Ok(it)) if it.drawings.iter().all(Result::is_ok)), "{graphs:?}");
    let lanes = answer(work, Query::Lanes);
    assert!(matches!(&lanes, Answer::Lanes(Ok(_))), "{lanes:?}");
    let Answer::Refinement(badge) = answer(work, Query::Refinement) else { panic!("no badge") };
    assert!(matches!(badge.finding, Finding::Proved | Finding::NoCounterexample), "{badge:?}");
}

#[test]
fn a_recording_is_compared_with_the_part_that_its_command_read() {
    let parts = format!(";--- a.ll\n{FOLDED};--- b.ll\n{FOLDABLE}");
    let work = recorded("split-file %s %t && opt -S -passes=instcombine < %t/b.ll", &parts, FOLDED);
    assert_eq!(After::of(&work, false).link("udiv").0, 21);

    let elsewhere = recorded("opt -S -passes=instcombine %S/Inputs/other.ll", FOLDABLE, FOLDED);
    assert_eq!(After::of(&elsewhere, false).links, None);
}

/// A second `opt` hides the origins, and changes nothing. Left out are the passes that write a new version of a loop or
/// hand a name on to other code, where an origin is only one of several right answers.
#[test]
fn no_link_by_structure_contradicts_an_origin() {
    let has_one_answer =
        |name: &str| !["predicate<vf=4>", "pipeline", "expand-overflow", "src-to-tgt"].contains(&name);
    for (name, work) in examples().into_iter().filter(|(name, _)| has_one_answer(name)) {
        let command = report(&work).runs[0].command.clone();
        let opt = command.split(" | ").next().unwrap();
        let piped = format!("{}; RUN: {opt} | opt -S\n", work.text.replace("RUN:", ""));
        let [exact, guessed] = [&work, &Work::new(piped)].map(|work| After::of(work, false));
        assert_eq!(exact.lines.len(), guessed.lines.len(), "{name}");
        for (index, line) in exact.lines.iter().enumerate() {
            let ((origin, reason), (guess, _)) = (exact.link_at(index), guessed.link_at(index));
            assert!(guess == origin || (guess == 0 && !reason.is_empty()), "{name}: {line}");
        }
    }
}
