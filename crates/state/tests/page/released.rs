//! What the release `62c2b8b` stored opens whole. The file holds it as that page wrote it, and is never edited.

use irpad_protocol::drafts::{Draft, Save};
use irpad_protocol::editing::EditorId;
use irpad_protocol::report::Verdict;
use irpad_state::{Address, Event, LessonEvent, Progress, Tab};
use serde_json::Value;

use crate::browser::{Browser, Page};

fn stored() -> Value {
    serde_json::from_str(include_str!("../../../../tests/stored-by-62c2b8b.json")).unwrap()
}

fn browser_with_drafts() -> Browser {
    let browser = Browser::default();
    let drafts: Vec<Draft> = serde_json::from_value(stored()["drafts"].take()).unwrap();
    browser.0.borrow_mut().drafts = drafts.into_iter().map(|draft| (draft.id.clone(), draft)).collect();
    browser
}

fn assert_has_everything(page: &mut Page) {
    let state = &page.state;
    assert_eq!(page.summary(), "2 passed");
    assert_eq!(
        (state.tab(), state.shown.view.diff, state.shown.view.lines),
        (Some(Tab::Lanes), true, Some([3, 3]))
    );
    assert_eq!((state.results.report.selected, state.results.selected), (0, Some(0)));
    assert_eq!(state.meaning.lanes.as_ref().unwrap().as_ref().unwrap().inputs[0].cells[0], "42");
    assert!(page.text_in(EditorId::OwnAfter).ends_with("; by hand"));
    page.act(Event::SelectRun(1));
    assert_eq!(page.state.results.output_text(), "vadd é\n");
}

#[test]
fn a_link_opens_whole_and_its_recording_gets_todays_fingerprint() {
    let link = stored()["link"].as_str().unwrap().to_owned();
    let mut page = Browser::default().visit(&link);
    assert_has_everything(&mut page);
    assert_ne!(page.linked().recordings[0].input, "b3dfe954bd3c49a8");
    assert_eq!(page.browser.saves(), 0);
    page.replace("ASM: vadd", "ASM: {{v}}add");
    assert_eq!(page.summary(), "2 passed");
}

#[test]
fn a_draft_opens_whole_from_its_history_entry_and_is_saved_in_place() {
    let (browser, draft) = (browser_with_drafts(), stored()["entry"].as_str().unwrap().to_owned());
    let mut page = browser.load(Address { fragment: String::new(), draft: draft.clone() }, false);
    page.settle();
    assert_has_everything(&mut page);
    page.append("; more");
    page.settle();
    let drafts = &browser.0.borrow().drafts;
    assert!(
        drafts.len() == 2 && drafts[&draft].name == "Everything" && drafts[&draft].work.contains("; more")
    );
}

#[test]
fn an_attempt_at_a_lesson_opens_from_a_link_and_from_a_draft() {
    let from_link = Browser::default().visit(stored()["lesson_link"].as_str().unwrap());
    for mut page in [from_link, browser_with_drafts().visit("")] {
        let pane = page.state.lesson.as_ref().unwrap();
        assert_eq!(
            (pane.in_course().unwrap().number, pane.progress),
            (4, Some(Progress::Unsolved(Verdict::Fail)))
        );
        assert!(page.text_in(EditorId::Test).ends_with("; my attempt"));
        page.act(Event::Lesson(LessonEvent::Reset));
        assert!(!page.state.made.text.contains("my attempt"));
    }
}

#[test]
fn a_save_that_a_closing_page_left_becomes_a_draft() {
    let browser = Browser::default();
    for (key, json) in stored()["rescued"].as_object().unwrap() {
        let save: Save = irpad_protocol::decode(json.as_str().unwrap()).unwrap();
        browser.0.borrow_mut().rescued.insert(key.trim_start_matches("irpad-rescued-").into(), save);
    }
    assert_eq!(browser.visit("").state.made.text, "; closed in a hurry");
    assert_eq!(browser.drafts(), ["; closed in a hurry"]);
    assert!(browser.0.borrow().rescued.is_empty());
}
