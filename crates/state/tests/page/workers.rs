//! The scheduler: the newest request wins, and a worker may be slow, stuck, lost or not downloaded.

use irpad_protocol::editing::{Consultation, EditorId, Question};
use irpad_protocol::message::{Reply, Rewrite};
use irpad_state::Worker::{Verdicts, Views};
use irpad_state::{Event, Timer};

use crate::DIVIDE;
use crate::browser::{Page, open};

const WATCHDOG: Timer = Timer::Watchdog(Verdicts);

fn asked_text(page: &Page) -> Option<&str> {
    page.requests[Verdicts as usize].as_ref().map(|request| &*request.work.text)
}

#[test]
fn keys_that_come_faster_than_answers_cost_one_more_request() {
    let mut page = open(";\n; ");
    ["a", "b", "c"].into_iter().for_each(|key| page.append(key));
    assert_eq!(asked_text(&page), Some(";\n; a"));
    page.answer(Verdicts);
    assert_eq!((asked_text(&page), page.state.is_working()), (Some(";\n; abc"), true));
    page.answer(Verdicts);
    assert_eq!((asked_text(&page), page.state.is_working()), (None, false));
}

#[test]
fn the_views_wait_until_typing_pauses() {
    let mut page = open(DIVIDE);
    page.append("; x");
    page.answer(Verdicts);
    assert!(page.requests.iter().all(Option::is_none));
    page.fire(Timer::Typing);
    assert!(page.answer(Views));
}

#[test]
fn a_newer_edit_does_not_wait_for_a_slow_worker_but_does_for_its_download() {
    let mut page = open("; ");
    page.append("a");
    page.send(Event::Worker(Verdicts, Reply::Downloading(true)));
    page.fire(WATCHDOG);
    page.append("b");
    assert_eq!((asked_text(&page), page.ended_workers), (Some("; a"), 0));
    page.send(Event::Worker(Verdicts, Reply::Downloading(false)));
    page.fire(WATCHDOG);
    assert_eq!((asked_text(&page), page.ended_workers), (Some("; ab"), 1));
}

#[test]
fn a_stuck_or_lost_worker_is_reported_and_the_same_text_runs_again_only_on_request() {
    let hang: fn(&mut Page) = |page| [WATCHDOG; 2].into_iter().for_each(|timer| page.fire(timer));
    for (fault, cause) in
        [(hang, "it gave no answer in 10 seconds"), (|page| page.crash(Verdicts), "unreachable")]
    {
        let mut page = open(DIVIDE);
        page.append("; x");
        fault(&mut page);
        page.settle();
        assert_eq!(page.state.results.failure.as_deref(), Some(cause));
        assert!(page.linked().text.ends_with("; x"));
        page.act(Event::Retry);
        assert_eq!(page.summary(), "1 passed");
    }
}

#[test]
fn a_failed_download_is_tried_again_and_in_the_end_shown_with_its_cause() {
    for (failures, summary) in [(3, "1 passed"), (4, "The engine stopped")] {
        let mut page = open(DIVIDE);
        page.append("; x");
        for _ in 0..failures {
            page.send(Event::Worker(Verdicts, Reply::NotDownloaded("status 503".into())));
            page.fire(WATCHDOG);
        }
        page.settle();
        assert_eq!(page.summary(), summary);
        assert!(page.state.results.failure.iter().all(|cause| cause.contains("status 503")));
    }
}

#[test]
fn a_command_that_an_edit_overtakes_is_put_again() {
    let mut page = open(DIVIDE);
    page.send(Event::Rewrite(Rewrite::SetPasses("dce".into())));
    page.edit(EditorId::Test, format!("; moved\n{DIVIDE}"), false);
    page.settle();
    assert_eq!(page.state.made.text, format!("; moved\n{}", DIVIDE.replace("expand-vp", "dce")));
}

#[test]
fn each_question_of_an_editor_is_settled_once() {
    let mut page = open(DIVIDE);
    for (ticket, is_command) in [(1, false), (2, true), (3, false), (4, false)] {
        let consultation = Consultation { editor: EditorId::Test, question: Question::Folds {}, is_command };
        page.send(Event::Consult { ticket, consultation });
    }
    page.settle();
    let settled: Vec<_> = page.help.iter().map(|(ticket, help)| (*ticket, help.is_some())).collect();
    assert_eq!(settled, [(1, false), (3, false), (2, true), (4, true)]);
}
