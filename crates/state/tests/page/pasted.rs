//! Texts that are not tests, the outline, and Reduce.

use std::rc::Rc;

use irpad_protocol::editing::EditorId;
use irpad_protocol::jobs::Content;
use irpad_protocol::meaning::Finding;
use irpad_protocol::report::Status;
use irpad_state::{AttachmentEvent, Event, PastedEvent, Popup, StepChoice, Tab, Worker};

use crate::DIVIDE;
use crate::browser::open;

const ADD: &str = "define i8 @f(i8 %a) {\n  %r = add i8 %a, 1\n  ret i8 %r\n}\n";
const LOG: &str =
    "t.ll:2:10: error: CHECK: expected string not found in input\n; CHECK: add\n<<<<<<\n  1: sub \n>>>>>>\n";

fn dump(versions: &[&str]) -> String {
    versions.iter().map(|text| format!("; *** IR Dump After GVNPass on f ***\n{text}")).collect()
}

#[test]
fn a_reading_is_applied_at_once_and_can_be_taken_back_in_two_ways() {
    let fenced = format!("```\n{DIVIDE}```\n");
    for undo in [Event::Pasted(PastedEvent::KeepAsPasted), Event::Undo] {
        let mut page = open(ADD);
        page.paste_over(&fenced);
        page.settle();
        assert_eq!((&*page.state.made.text, &*page.summary()), (DIVIDE, "1 passed"));
        assert!(page.state.pasted.note.as_ref().unwrap().contains("Markdown"));
        page.act(undo);
        assert_eq!((&page.state.made.text, &page.state.pasted.note), (&fenced, &None));
    }
}

#[test]
fn what_is_typed_ahead_of_the_reading_is_kept() {
    let mut page = open(ADD);
    page.edit(EditorId::Test, format!("```\n{ADD}```\n"), true);
    page.append("mine");
    page.settle();
    assert!(page.state.made.text.ends_with("```\nmine"));
}

#[test]
fn a_diffs_new_side_does_not_cost_the_hand_written_after() {
    let mut page = open(DIVIDE);
    page.act(Event::Attachment(AttachmentEvent::WriteAfter(true)));
    page.edit(EditorId::OwnAfter, "mine".into(), true);
    page.paste_over(" define i8 @f() {\n-  ret i8 0\n+  ret i8 1\n }\n");
    page.settle();
    assert_eq!(page.state.meaning.refinement.as_ref().unwrap().finding, Finding::Refuted);
    page.act(Event::Pasted(PastedEvent::KeepAsPasted));
    page.act(Event::Attachment(AttachmentEvent::WriteAfter(true)));
    assert_eq!(page.state.made.after.as_deref(), Some("mine"));
}

#[test]
fn a_log_survives_a_link_and_takes_its_test() {
    let mut page = open(ADD);
    page.act(Event::Open(LOG.into()));
    let mut reader = crate::browser::Browser::default().visit(page.fragment());
    assert_eq!(reader.summary(), "Log: 1 command failed");
    reader.act(Event::Pasted(PastedEvent::Extract(format!(
        "; RUN: opt -S < %s | FileCheck %s\n; CHECK: add\n{ADD}"
    ))));
    assert_eq!((&*reader.summary(), reader.state.results.output_text()), ("1 failed", "sub\n"));
    assert!(!reader.state.made.is_trusted);
    reader.replace("CHECK: add", "CHECK: sub");
    reader.settle();
    assert_eq!(reader.summary(), "1 passed");
}

#[test]
fn each_step_of_a_dump_has_a_badge_a_graph_and_a_test() {
    let (same, wrong) = (ADD.replace("add i8 %a, 1", "sub i8 %a, -1"), ADD.replace("add", "mul"));
    let mut page = open(ADD);
    page.paste_over(&dump(&[
        ADD,
        ADD,
        ADD,
        &same,
        &same,
        &wrong,
        &wrong.replace(") {", ") #0 {").replace("1", "2"),
    ]));
    page.act(Event::ShowTab(Some(Tab::Graph)));
    for (step, finding) in [(4, Finding::Proved), (6, Finding::Refuted), (7, Finding::Unknown)] {
        assert_eq!(
            (page.state.step(), page.state.meaning.refinement.as_ref().unwrap().finding),
            (step, finding)
        );
        assert!(page.state.graph.drawn.as_ref().unwrap().figures.iter().all(Result::is_ok));
        page.act(Event::SelectStep(StepChoice::Next));
    }
    page.act(Event::Pasted(PastedEvent::Extract(String::new())));
    assert_eq!(page.state.made.text, format!("; RUN: opt -S -passes=gvn < %s | FileCheck %s\n\n{wrong}"));
}

#[test]
fn a_file_that_is_no_text_opens_only_as_a_log_or_through_llvm() {
    let file =
        |bytes: &[u8]| Event::Pasted(PastedEvent::OpenOther(Rc::new(Content::new(bytes)), "Refused.".into()));
    let mut page = open(ADD);
    page.act(file(b"@s = global [1 x i8] c\"\xe9\", !dbg !0"));
    assert_eq!((page.toast(), &*page.state.made.text), ("Refused.", ADD));
    page.act(file(b"BC\xc0\xde"));
    assert!(page.state.pasted.needs_llvm);
    page.act(file(&[b"\xe9\n", LOG.as_bytes()].concat()));
    assert_eq!(page.summary(), "Log: 1 command failed");
}

#[test]
fn the_outline_has_each_functions_names_verdict_and_change() {
    let others = "; CHECK-LABEL: @_ZN3geo4areaEi(\n; CHECK: absent\ndefine void @_ZN3geo4areaEi() {\n  ret void\n}\n\
        define void @_ZN4core3fmt5write17h0123456789abcdefE() {\n  ret void\n}\n";
    let mut page = open(&format!("{DIVIDE}{others}"));
    page.act(Event::ShowPopup(Some(Popup::Outline)));
    let outline = page.state.outline.clone().unwrap();
    assert_eq!(
        Vec::from_iter(outline.iter().map(|it| (it.demangled.as_deref(), it.status, it.is_changed))),
        [
            (None, Some(Status::Matched), true),
            (Some("geo::area(int)"), Some(Status::Failed), false),
            (Some("core::fmt::write"), None, false)
        ]
    );
}

#[test]
fn one_switch_hides_metadata_in_the_test_too() {
    let mut page = open(&format!("{}!0 = !{{}}\n", ADD.replace(", 1", ", 1, !note !0")));
    page.act(Event::ToggleTerse);
    let hidden = page.state.hidden.clone().unwrap();
    assert_eq!((hidden[0].hidden.len(), &hidden[0].folded[..]), (2, &[5, 5][..]));
    page.act(Event::ToggleTerse);
    assert!(page.state.hidden.is_none());
}

#[test]
fn reduce_opens_a_new_draft_whether_it_ends_or_is_stopped() {
    let failing = DIVIDE.replace("CHECK: sdiv", "CHECK: udiv <4 x i32> %a") + ADD;
    let mut page = open(&failing);
    page.act(Event::ShowPopup(Some(Popup::Reduce)));
    assert!(
        !page.state.made.text.contains("@f(") && page.toast().starts_with("Reduced from 11 lines"),
        "{}",
        page.toast()
    );
    assert_eq!((&*page.summary(), page.state.popup, page.browser.drafts().len()), ("1 failed", None, 1));

    let mut page = open(&failing);
    page.send(Event::ShowPopup(Some(Popup::Reduce)));
    page.answer(Worker::Meaning);
    page.act(Event::StopReduction);
    assert!(
        page.state.made.text.contains("@f(") && page.toast().contains("in 1 attempt"),
        "{}",
        page.toast()
    );
    page.go(-1);
    page.settle();
    assert_eq!(page.state.made.text, failing);
}
