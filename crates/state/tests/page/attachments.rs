//! Recordings and a hand-written After are kept, and stay with their own test.

use irpad_protocol::editing::EditorId;
use irpad_state::AttachmentEvent::{self, *};
use irpad_state::{Event, ToastKind};

use crate::browser::{Page, open};
use crate::{DIVIDE, NEEDS_LLC};

const OTHER: &str =
    "; RUN: llc < %s | FileCheck %s --check-prefix=A\n; A: ret\ndefine void @other() {\n  ret void\n}\n";

fn act(page: &mut Page, event: AttachmentEvent) {
    page.act(Event::Attachment(event));
}

fn recorded() -> Page {
    let mut page = open(NEEDS_LLC);
    act(&mut page, Record("li a0, 7 # secret".into()));
    assert_eq!(page.summary(), "1 passed");
    page
}

fn with_own_after() -> Page {
    let mut page = open(DIVIDE);
    act(&mut page, WriteAfter(true));
    page.edit(EditorId::OwnAfter, "; my rewrite".into(), true);
    page.settle();
    page
}

#[test]
fn a_rewrite_that_is_not_on_show_survives_a_reload_and_is_in_no_link() {
    let mut page = with_own_after();
    act(&mut page, WriteAfter(false));
    assert_eq!(page.linked().after, None);
    assert!(page.reload());
    page.settle();
    act(&mut page, WriteAfter(true));
    assert_eq!(page.linked().after.as_deref(), Some("; my rewrite"));
}

#[test]
fn another_test_starts_its_rewrite_from_its_own_output() {
    let mut page = with_own_after();
    act(&mut page, WriteAfter(false));
    page.paste_over("define void @other() {\n  ret void\n} ; other");
    act(&mut page, WriteAfter(true));
    assert!(page.text_in(EditorId::OwnAfter).contains("@other"));
    act(&mut page, WriteAfter(false));

    page.act(Event::Undo);
    act(&mut page, WriteAfter(true));
    assert_eq!((&*page.state.made.text, page.text_in(EditorId::OwnAfter)), (DIVIDE, "; my rewrite"));
}

#[test]
fn a_rewrite_can_start_again_from_the_output_and_that_can_be_undone() {
    let mut page = with_own_after();
    act(&mut page, RestartAfter);
    assert_eq!(page.state.made.after.as_deref(), Some(page.state.results.output_text()));
    page.act(Event::Undo);
    assert_eq!(page.state.made.after.as_deref(), Some("; my rewrite"));
}

#[test]
fn a_pasted_test_neither_shows_nor_shares_the_recording_of_the_one_before() {
    let mut page = recorded();
    assert_eq!(page.state.link_contents(), ["the test", "the recorded output of `llc < %s`"]);
    page.paste_over(OTHER);
    assert_eq!((page.state.results.output_text(), page.linked().recordings.len()), ("", 0));
    assert_eq!(page.state.link_contents(), ["the test"]);

    page.act(Event::Undo);
    assert_eq!((&*page.summary(), page.linked().recordings.len()), ("1 passed", 1));
}

#[test]
fn the_same_test_with_other_checks_keeps_its_recording_when_it_is_pasted() {
    let mut page = recorded();
    page.paste_over("");
    page.paste_over(&NEEDS_LLC.replace("a0, 7", "a0, 8"));
    assert_eq!(page.summary(), "1 failed");
}

#[test]
fn a_recording_that_no_line_shows_stays_in_the_draft_alone() {
    let mut page = recorded();
    page.replace("llc <", "opt -S <");
    assert_eq!((page.linked().recordings.len(), page.state.made.recordings.len()), (0, 1));
}

#[test]
fn a_replaced_or_removed_recording_comes_back_with_undo() {
    for event in [Record("nonsense".into()), RemoveRecording] {
        let mut page = recorded();
        act(&mut page, event);
        assert_ne!(page.summary(), "1 passed");
        assert_eq!(page.state.toast.as_ref().unwrap().kind, ToastKind::Undoable);
        page.act(Event::Undo);
        assert_eq!(page.summary(), "1 passed");
    }
}

#[test]
fn typed_output_stays_with_its_own_line() {
    let mut page = open(&format!("; RUN: llc -O0 < %s | FileCheck %s\n{NEEDS_LLC}"));
    act(&mut page, TypeRecording("li a0".into()));
    page.act(Event::SelectRun(1));
    assert_eq!(page.state.typed_recording(), "");
    assert!(page.reload());
    page.settle();
    page.act(Event::SelectRun(0));
    assert_eq!(page.state.typed_recording(), "li a0");
    act(&mut page, RecordTyped);
    assert_eq!((page.state.results.output_text(), page.state.typed_recording()), ("li a0", ""));
}

#[test]
fn a_recording_may_be_empty() {
    let mut page = crate::browser::open(
        &crate::NEEDS_LLC
            .replace("FileCheck %s", "FileCheck %s --allow-empty")
            .replace("CHECK:", "CHECK-NOT:"),
    );
    page.act(Event::Attachment(irpad_state::AttachmentEvent::RecordTyped));
    assert_eq!(page.summary(), "1 passed");
}
