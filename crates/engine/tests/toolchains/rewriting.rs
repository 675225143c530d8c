use irpad_protocol::message::{Answer, Query, Rewrite};
use irpad_protocol::permalink::{Recording, Work};
use irpad_protocol::toolchain::Toolchain;

use crate::jobs::INEXACT;
use crate::page::{FUNCTION, Page, served, test};

const UPDATE: Query = Query::Rewrite(Rewrite::UpdateChecks);

fn refusal(toolchain: Toolchain, work: &Work) -> String {
    let Answer::Rewrite(Err(reason)) = Page::new(toolchain).ask(work, UPDATE) else { panic!("no refusal") };
    reason
}

#[test]
fn checks_are_written_from_an_exact_toolchain() {
    let (mut page, work) = (Page::new(served("1")), test("RUN: opt -passes=gvn -S %s | FileCheck %s"));
    assert!(matches!(page.ask_once(&work, UPDATE), Answer::Rewrite(Err(_))), "the report wants that job");
    let Answer::Rewrite(rewritten) = page.ask(&work, UPDATE) else { panic!("no answer") };
    assert!(format!("{:?}", rewritten.unwrap().edits).contains("CHECK-NEXT:    ret i8 0"));
}

#[test]
fn checks_are_never_written_from_an_estimate() {
    let work = test(&format!("RUN: {INEXACT} -o - | opt -S | FileCheck %s"));
    assert!(refusal(Toolchain::BuiltInThenLlvm, &work).contains("only an estimate"));

    let mut work = test("RUN: opt -passes=gvn -S < %s | FileCheck %s");
    let (command, input) =
        Page::new(Toolchain::BuiltIn).report(&work).view.foreign.clone().unwrap().key.unwrap();
    let estimate = Some("It guessed.".into());
    work.recordings.push(Recording {
        command,
        input,
        output: FUNCTION.into(),
        estimate,
        ..Recording::default()
    });
    assert!(refusal(Toolchain::BuiltIn, &work).ends_with("It guessed."));
}
