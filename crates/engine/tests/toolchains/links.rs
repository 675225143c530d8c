use irpad_protocol::message::{Answer, Query};
use irpad_protocol::permalink::Work;
use irpad_protocol::report::Verdict::{self, *};
use irpad_protocol::toolchain::Toolchain;

use crate::jobs::INEXACT;
use crate::page::{FUNCTION, Page, explorer, served, test, verdicts};

fn link(page: &mut Page, work: &Work) -> Work {
    let Answer::Link(Ok(fragment)) = page.ask(work, Query::Link) else { panic!("no link") };
    Work::from_fragment(&fragment).unwrap()
}

#[track_caller]
fn assert_reader_agrees(toolchain: Toolchain, lines: &str, expected: &[Verdict]) {
    let (mut author, work) = (Page::new(toolchain), test(lines));
    let own = author.report(&work);
    assert_eq!(verdicts(&own), expected);
    let shared = link(&mut author, &work);
    for toolchain in [Toolchain::BuiltIn, Toolchain::BuiltInThenLlvm] {
        let read = Page::new(toolchain).first_report(&shared);
        assert_eq!(verdicts(&read), expected, "{:#?}", shared.recordings);
        assert_eq!(read.wanted, []);
        for (read, own) in read.runs.iter().zip(&own.runs) {
            assert_eq!(read.estimate, own.estimate);
            assert!(own.maker.is_none() || read.maker == own.maker);
        }
    }
}

#[test]
fn a_reader_gets_the_verdict_of_every_kind_of_line() {
    assert_reader_agrees(
        served("1"),
        "RUN: llc %s -o %t.s
         RUN: judge %t.s
         RUN: opt -S %s -o %t.ll
         RUN: shout %t.s > %t.loud
         RUN: judge %t.loud
         RUN: not judge %t.loud
         RUN: diff %t.s %t.loud
         RUN: FileCheck %s < %t.s
         RUN: FileCheck %s < %t.loud
         RUN: llc -complain < %s | FileCheck %s
         RUN: opt -S < %s | FileCheck %s --check-prefix=OPT
         RUN: opt -S -complain < %s
         RUN: judge %t.loud && shout %t.s > %t.never
         RUN: judge %t.loud || llc -O1 < %s | FileCheck %s
         RUN: FileCheck %s --check-prefix=NEAR < %S/Inputs/word
         RUN: llc < %s
         CHECK: ret
         OPT: ret i8 0
         NEAR: beside",
        &[
            Pass, Pass, Pass, Pass, Fail, Pass, Fail, Pass, Fail, Error, Pass, Fail, Fail, Pass, Pass,
            NoChecks,
        ],
    );
}

#[test]
fn broken_ir_stays_an_error() {
    assert_reader_agrees(
        Toolchain::Llvm,
        "RUN: echo broken | opt -O2 -S | FileCheck %s\nCHECK: ret",
        &[Error],
    );
}

#[test]
fn an_estimate_stays_one() {
    let lines =
        format!("RUN: {INEXACT} -o %t\nRUN: FileCheck %s < %t\nRUN: opt -S < %s | FileCheck %s\nCHECK: ret");
    assert_reader_agrees(Toolchain::BuiltInThenLlvm, &lines, &[Estimate, Estimate, Pass]);
    assert_reader_agrees(
        explorer(),
        "RUN: llc < %s | FileCheck %s --strict-whitespace\nCHECK: ret",
        &[Estimate],
    );
}

#[test]
fn a_new_result_replaces_the_recording_of_its_command_and_no_other() {
    let work = test("RUN: llc < %s | FileCheck %s\nRUN: opt -S < %s | FileCheck %s\nCHECK: ret");
    let first = link(&mut Page::new(served("1")), &work);
    let second = link(&mut Page::new(explorer()), &first);
    let makers = second.recordings.iter().map(|recording| recording.maker.as_deref().unwrap());
    assert_eq!(Vec::from_iter(makers), ["your opt 22.1.8", "llc 21.1.0 on Compiler Explorer"]);
}

#[test]
fn an_excerpt_has_recordings_of_its_own() {
    let mut work = test("RUN: opt -S < %s | FileCheck %s\nCHECK: ret i8 0");
    work.text += &FUNCTION.replace("@f", "@g");
    let query = Query::Sharing { only: Some("@f".into()) };
    let Answer::Sharing(sharing) = Page::new(served("1")).ask(&work, query) else { panic!("no answer") };
    let cut = Work::from_fragment(sharing.excerpt.as_ref().unwrap().fragment.as_ref().unwrap()).unwrap();
    assert!(!cut.text.contains("@g"));
    assert_eq!(verdicts(&Page::new(Toolchain::BuiltIn).report(&cut)), [Pass]);
}
