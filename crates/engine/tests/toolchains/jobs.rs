use irpad_engine::{Engine, Missing};
use irpad_protocol::message::{Answer, PassRunner, Query, Request};
use irpad_protocol::permalink::{Recording, Work};
use irpad_protocol::report::Severity;
use irpad_protocol::report::Verdict::*;
use irpad_protocol::toolchain::{Task, Toolchain, Tooling};

use crate::page::{Page, explorer, served, test, verdicts};

/// Its passes would ask x86's cost model.
pub const INEXACT: &str = "clang --target=x86_64-linux-gnu -O2 -S -emit-llvm -x c %s";

#[test]
fn all_that_can_be_done_now_is_wanted_once_and_all_that_was_read_is_used() {
    let work = test(
        "RUN: llc %s -o %t
         RUN: shout %t | FileCheck %s --check-prefix=LOUD
         RUN: llc < %s | FileCheck %s
         RUN: llc < %s | cat | FileCheck %s
         LOUD: RET
         CHECK: ret",
    );
    let mut page = Page::new(served("1"));
    let first = page.first_report(&work);
    assert_eq!((first.wanted.len(), verdicts(&first)), (2, vec![Unavailable; 4]));
    assert!(first.runs.iter().all(|run| !run.needs_llvm));
    let last = page.report(&work);
    assert_eq!((last.used.len(), page.done.len(), verdicts(&last)), (3, 3, vec![Pass; 4]));
    assert_eq!(last.runs[2].maker.as_deref(), Some("your llc"));
}

#[test]
fn only_a_change_to_what_a_job_reads_wants_it_again() {
    let work = test("RUN: opt -S %s | FileCheck %s\nCHECK: ret i8 0");
    let mut page = Page::new(served("1"));
    assert_eq!(page.report(&work).runs[0].maker.as_deref(), Some("your opt 22.1.8"));
    let edited = |old, new| Work::new(work.text.replace(old, new));
    let moved = page.first_report(&edited("i8 0\n", "i8 1\n; and a remark\n\n"));
    assert_eq!((moved.wanted.len(), verdicts(&moved)), (0, vec![Fail]));
    assert_eq!(page.first_report(&edited("@f", "@g")).wanted.len(), 1);
    assert_eq!(page.first_report(&edited("-S", "-S -O1")).wanted.len(), 1);
    page.tooling.toolchain = served("2");
    assert_eq!(page.first_report(&work).wanted.len(), 1);
}

#[test]
fn what_depends_on_comments_is_never_reused() {
    let mut page = Page::new(served("1"));
    for padding in ["", "a remark\n"] {
        let work = test(&format!(
            "RUN: not llc -complain < %s 2> %t
             RUN: FileCheck %s < %t
             {padding}CHECK: <stdin>:[[@LINE+2]]:3"
        ));
        assert_eq!(verdicts(&page.report(&work)), [Pass, Pass]);
    }
    for (remark, verdict) in [("word", Pass), ("other", Fail)] {
        let work = test(&format!("RUN: shout %s | FileCheck %s\n{remark}\nCHECK: {{{{^; W}}}}"));
        assert_eq!(verdicts(&page.report(&work)), [verdict]);
    }
}

#[test]
fn a_job_without_a_result_gives_up_and_a_crash_is_a_result() {
    let work = test("RUN: not llc -hang < %s\nRUN: not --crash llc -crash < %s\nRUN: not llc -crash < %s");
    let report = Page::new(served("1")).report(&work);
    assert_eq!(verdicts(&report), [GaveUp, Pass, Fail]);
    assert!(report.view.notices.iter().any(|notice| notice.message.contains("it ran out of time")));
}

#[test]
fn a_program_that_misses_its_file_is_the_maker_of_its_complaint() {
    let report = Page::new(served("1")).report(&test("RUN: llc -complain %s -o %t\nRUN: judge %t"));
    assert_eq!((verdicts(&report), report.runs[1].maker.as_deref()), (vec![Fail, Fail], Some("your judge")));
}

#[test]
fn irpads_own_passes_and_utilities_stay_built_in() {
    let work = test("RUN: opt -passes=expand-vp -S < %s | cat | FileCheck %s\nCHECK: ret i8 %a");
    let report = Page::new(served("1")).first_report(&work);
    assert_eq!((report.wanted.len(), verdicts(&report)), (0, vec![Pass]));
    assert_eq!(report.runs[0].maker, None);
}

#[test]
fn bitcode_is_converted_on_its_way_to_and_from_the_users_tools() {
    let work = test(
        "RUN: opt -passes=expand-vp < %s | llc | FileCheck %s
         RUN: opt -passes=expand-vp %s -o %t && llc %t -o - | FileCheck %s
         RUN: llvm-as < %s | opt -passes=expand-vp -S | FileCheck %s
         CHECK: ret",
    );
    assert_eq!(verdicts(&Page::new(served("1")).report(&work)), [Pass; 3]);
}

#[test]
fn files_beside_the_test_are_asked_for() {
    let work = test(
        "RUN: FileCheck %s < %S/Inputs/word
         RUN: shout %S/Inputs/word | FileCheck %s --ignore-case
         RUN: cat %S/Inputs/none
         CHECK: beside",
    );
    let mut page = Page::new(served("1"));
    assert!(page.first_report(&work).wanted.iter().all(|wanted| matches!(wanted.task, Task::ReadFile(_))));
    assert_eq!(verdicts(&page.report(&work)), [Pass, Pass, Error]);

    let report = Page::new(Toolchain::Llvm).first_report(&test("RUN: opt -O2 -profile=%S/Inputs/word < %s"));
    assert_eq!((report.wanted.len(), verdicts(&report)), (0, vec![Unavailable]));
}

#[test]
fn llvm_in_the_page_comes_after_irpad_and_recordings_unless_it_is_chosen() {
    let mut work = test(
        "RUN: opt -S < %s | FileCheck %s
         RUN: opt -passes=instcombine -S %s | FileCheck %s
         CHECK: ret",
    );
    let wanted = |toolchain, work: &Work| Page::new(toolchain).first_report(work).wanted.len();
    assert_eq!(wanted(Toolchain::BuiltInThenLlvm, &work), 1);
    work.run = Some(1);
    let foreign = Page::new(Toolchain::BuiltIn).report(&work).view.foreign.clone();
    let (command, input) = foreign.unwrap().key.unwrap();
    work.recordings.push(Recording { command, input, output: "ret\n".into(), ..Recording::default() });
    assert_eq!(wanted(Toolchain::BuiltInThenLlvm, &work), 0);
    let chosen = Page::new(Toolchain::Llvm).first_report(&work);
    assert_eq!((chosen.wanted.len(), verdicts(&chosen)), (2, vec![Unavailable; 2]));
}

#[test]
fn broken_ir_is_not_sent_to_llvm_in_the_page() {
    let work =
        Work::new(test("RUN: opt -O2 -S %s | FileCheck %s\nCHECK: ret").text.replace("ret i8", "ret i9"));
    for toolchain in [Toolchain::BuiltInThenLlvm, Toolchain::Llvm] {
        let report = Page::new(toolchain).first_report(&work);
        assert_eq!((report.wanted.len(), verdicts(&report)), (0, vec![Error]));
        let errors = report.problems.iter().filter(|problem| problem.severity == Severity::Error);
        assert_eq!(Vec::from_iter(errors.map(|problem| problem.place.is_some())), [true]);
    }
}

#[test]
fn whatever_rests_on_an_inexact_result_is_an_estimate() {
    let work = test(&format!(
        "RUN: {INEXACT} -o %t
         RUN: FileCheck %s < %t
         RUN: opt -S %t | FileCheck %s --check-prefix=WRONG
         RUN: cat %t.other
         RUN: opt -S < %s | FileCheck %s
         CHECK: ret
         WRONG: br"
    ));
    let report = Page::new(Toolchain::BuiltInThenLlvm).report(&work);
    assert_eq!(verdicts(&report), [Estimate, Estimate, Estimate, Estimate, Pass]);
    let plain = report.runs.iter().map(|run| run.estimate.as_ref().map(|(verdict, _)| *verdict));
    assert_eq!(Vec::from_iter(plain), [Some(Pass), Some(Pass), Some(Fail), Some(Error), None]);
}

#[test]
fn compiler_explorers_tidying_matters_only_to_a_reader_who_can_see_it() {
    let work =
        test("RUN: llc < %s | FileCheck %s\nRUN: llc < %s | FileCheck %s --strict-whitespace\nCHECK: ret");
    assert_eq!(verdicts(&Page::new(explorer()).report(&work)), [Pass, Estimate]);
}

#[test]
fn the_small_engine_tells_which_lines_llvm_would_run() {
    let ask = |lines, toolchain| {
        let tooling = Tooling { toolchain, ..Tooling::default() };
        Engine::small().answer(&Request { work: test(lines), query: Query::Report, tooling })
    };
    let lines = "RUN: clang -S -emit-llvm %s -o %t
                 RUN: FileCheck %s < %t
                 RUN: llc < %t | FileCheck %s
                 RUN: clang -c %s
                 RUN: opt -S < %s | FileCheck %s
                 CHECK: ret";
    let Ok(Answer::Report(report)) = ask(lines, Toolchain::BuiltIn) else { panic!("no report") };
    assert_eq!(
        Vec::from_iter(report.runs.iter().map(|run| run.needs_llvm)),
        [true, true, false, false, false]
    );
    assert_eq!(ask(lines, Toolchain::BuiltInThenLlvm).err(), Some(Missing::FullEngine));
    assert!(ask("RUN: opt -S < %s\nRUN: llc < %s", Toolchain::BuiltInThenLlvm).is_ok());
    assert!(Page::new(Toolchain::Llvm).first_report(&test(lines)).runs.iter().all(|run| !run.needs_llvm));
}

#[test]
fn llvms_passes_follow_irpads() {
    let Answer::Passes(passes) = Page::new(Toolchain::BuiltIn).ask_once(&Work::default(), Query::Passes)
    else {
        panic!("no passes")
    };
    let runners =
        |name| Vec::from_iter(passes.iter().filter(|pass| pass.name == name).map(|pass| pass.runner));
    assert_eq!(runners("expand-vp"), [PassRunner::IrpadOnly]);
    assert_eq!(runners("mem2reg"), [PassRunner::IrpadAsLlvm]);
    assert_eq!(runners("instcombine"), [PassRunner::Llvm]);
    assert_eq!(runners("codegenprepare"), [PassRunner::LlvmEstimate]);
    assert!(
        passes.is_sorted_by_key(|pass| matches!(pass.runner, PassRunner::Llvm | PassRunner::LlvmEstimate))
    );
}
