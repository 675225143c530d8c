//! Drafts and the history, with a second tab and with storage that is slow or full.

use irpad_protocol::permalink::Work;
use irpad_state::{Address, DraftsEvent, Event, Popup, Tab, Timer};

use crate::browser::{Browser, Page, open};

/// Both have the draft "; shared" open.
fn two_tabs() -> (Browser, Page, Page) {
    let mut first = open("; share");
    first.append("d");
    first.settle();
    let browser = first.browser.clone();
    let second = browser.visit("");
    assert_eq!(second.state.made.text, "; shared");
    (browser, first, second)
}

fn type_and_wait(page: &mut Page, text: &str) {
    page.append(text);
    page.settle();
}

#[test]
fn opening_and_looking_make_no_draft() {
    let mut page = open("; one");
    page.act(Event::ShowTab(Some(Tab::Log)));
    page.act(Event::OpenExample(1));
    assert_eq!(page.browser.saves(), 0);
}

#[test]
fn back_returns_to_what_was_typed_just_before_an_example() {
    let mut page = open("; one");
    page.append(" two");
    page.act(Event::OpenExample(1));
    page.go(-1);
    page.settle();
    assert_eq!(page.state.made.text, "; one two");
    assert_eq!(page.linked().text, "; one two");
}

#[test]
fn a_second_tab_keeps_what_it_typed_just_before_an_example() {
    let (browser, mut first, mut second) = two_tabs();
    type_and_wait(&mut first, " A");
    second.append(" B");
    second.act(Event::OpenExample(1));
    assert_eq!(browser.drafts(), ["; shared B", "; shared A"]);
    second.go(-1);
    second.settle();
    assert_eq!(second.state.made.text, "; shared B");
}

#[test]
fn a_save_after_a_failed_one_does_not_overwrite_another_tab() {
    let (browser, mut first, mut second) = two_tabs();
    browser.set_full(true);
    type_and_wait(&mut second, " B");
    browser.set_full(false);
    type_and_wait(&mut first, " A");
    type_and_wait(&mut second, "B");
    assert_eq!(browser.drafts(), ["; shared BB", "; shared A"]);
    assert!(!second.state.drafts.cannot_save());
}

#[test]
fn looking_in_an_old_tab_saves_nothing() {
    let (browser, mut first, mut second) = two_tabs();
    type_and_wait(&mut first, " A");
    second.act(Event::ShowTab(Some(Tab::Log)));
    second.act(Event::Leaving);
    assert_eq!(browser.drafts(), ["; shared A"]);
}

#[test]
fn a_save_in_one_tab_keeps_the_name_given_in_another() {
    let (browser, mut first, mut second) = two_tabs();
    first.act(Event::Drafts(DraftsEvent::Name("Mine".into())));
    type_and_wait(&mut second, " B");
    assert!(browser.0.borrow().drafts.values().any(|draft| draft.name == "Mine"));
    assert_eq!(browser.drafts()[0], "; shared B");
}

#[test]
fn with_full_storage_back_and_reload_give_the_newer_text() {
    let (browser, mut page, _) = two_tabs();
    browser.set_full(true);
    type_and_wait(&mut page, " newer");
    assert!(page.state.drafts.cannot_save());
    page.act(Event::OpenExample(1));
    page.go(-1);
    page.settle();
    assert_eq!(page.state.made.text, "; shared newer");

    assert!(!page.reload(), "the user is asked to stay");
    page.kill_and_reload();
    page.settle();
    assert_eq!(page.state.made.text, "; shared newer");
}

#[test]
fn with_full_storage_drafts_are_listed_and_deleting_one_saves_the_rest() {
    let (browser, _, _) = two_tabs();
    let mut page = browser.open("; other");
    browser.0.borrow_mut().is_full = true;
    page.append("s");
    assert!(page.reload());
    page.settle();
    page.act(Event::ShowPopup(Some(Popup::Drafts)));
    let listed: Vec<_> = page
        .state
        .drafts
        .list()
        .iter()
        .map(|(draft, has_failed)| (draft.title.clone(), *has_failed))
        .collect();
    assert_eq!(listed, [("; others".into(), true), ("; shared".into(), false)]);

    let old = page.state.drafts.list()[1].0.id.clone();
    browser.set_full(false);
    page.act(Event::Drafts(DraftsEvent::Delete(old)));
    assert_eq!(browser.drafts(), ["; others"]);
    assert!(browser.0.borrow().rescued.is_empty());
}

#[test]
fn what_is_typed_while_a_draft_loads_is_kept() {
    let (browser, _, _) = two_tabs();
    let mut page = browser.load(Address::default(), false);
    page.append("; early");
    page.settle();
    assert_eq!(page.state.made.text, "; shared");
    assert_eq!(browser.drafts(), ["; early", "; shared"]);
    assert!(page.toast().contains("under Drafts"));
}

#[test]
fn a_reload_straight_after_a_key_continues_the_same_draft() {
    let (browser, mut page, _) = two_tabs();
    page.append(" one");
    page.fire(Timer::Typing);
    page.run_storage();
    page.append(" two");
    assert!(page.reload());
    page.settle();
    type_and_wait(&mut page, " three");
    assert_eq!(browser.drafts(), ["; shared one two three"]);
}

#[test]
fn a_reload_keeps_the_view_that_only_the_link_has() {
    let (_, mut page, _) = two_tabs();
    page.act(Event::ShowTab(Some(Tab::Log)));
    assert!(page.reload());
    page.settle();
    assert_eq!(page.state.tab(), Some(Tab::Log));
    assert!(page.state.drafts.open_id().is_some());
}

#[test]
fn the_open_draft_can_be_deleted() {
    let (browser, mut page, _) = two_tabs();
    page.act(Event::Drafts(DraftsEvent::Delete(page.state.drafts.open_id().unwrap().into())));
    page.act(Event::Leaving);
    assert_eq!(browser.drafts(), [""; 0]);
    assert_eq!(page.state.made.text, "; shared");
}

#[test]
fn a_frame_keeps_no_draft() {
    let browser = Browser::default();
    let mut frame = browser
        .load(Address { fragment: Work::new("; one").to_fragment().unwrap(), draft: String::new() }, true);
    type_and_wait(&mut frame, " two");
    assert_eq!((frame.linked().text, browser.saves()), ("; one two".into(), 0));
}
