//! LLVM in the page is loaded on request, and Compiler Explorer is used only for the text that it was picked for.

use irpad_protocol::jobs::{Content, Finished};
use irpad_protocol::meaning::Finding;
use irpad_protocol::message::{Answer, Query, Reply};
use irpad_protocol::report::Verdict;
use irpad_protocol::served::ExplorerTool;
use irpad_state::{Event, Timer, ToolsEvent, Worker};

use crate::NEEDS_LLC;
use crate::browser::{Page, open};

const INSTCOMBINE: &str = "; RUN: opt -S -passes=instcombine < %s | FileCheck %s\n; CHECK: ret\ndefine i8 @f(i8 %x) {\n  ret i8 %x\n}\n";

fn loading() -> Page {
    let mut page = open(INSTCOMBINE);
    assert!(page.state.results.report.runs[0].needs_llvm && page.asked(Worker::Llvm).is_none());
    page.act(Event::Tools(ToolsEvent::LoadLlvm));
    page.send(Event::Worker(Worker::Llvm, Reply::Progress { done: 1, total: 4 }));
    assert!(page.state.is_working() && page.state.tools.download == Some((1, 4)));
    page
}

fn is_offered_again(page: &Page) -> bool {
    page.state.verdict().0 == Some(Verdict::Unavailable)
        && page.state.results.report.runs[0].needs_llvm
        && page.browser.0.borrow().downloads.is_empty()
}

#[test]
fn a_cancelled_or_broken_download_offers_llvm_again() {
    let mut page = loading();
    page.act(Event::Tools(ToolsEvent::CancelLlvm));
    assert!(is_offered_again(&page) && page.asked(Worker::Llvm).is_none());

    let mut page = loading();
    while page.asked(Worker::Llvm).is_some() {
        page.send(Event::Worker(Worker::Llvm, Reply::NotDownloaded("cut short".into())));
        page.fire(Timer::Watchdog(Worker::Llvm));
    }
    page.settle();
    assert!(
        is_offered_again(&page) && page.state.tools.download_failure.as_ref().unwrap().contains("cut short")
    );
}

#[test]
fn once_loaded_llvm_loads_by_itself_and_a_hang_ends_only_its_job() {
    let mut first = loading();
    first.reply(Worker::Llvm, Answer::Job(Ok(Finished::default())));
    let mut page = first.browser.open(INSTCOMBINE);
    assert!(matches!(page.asked(Worker::Llvm), Some(Query::Job(job)) if !job.argv.is_empty()));

    (0..2).for_each(|_| page.fire(Timer::Watchdog(Worker::Llvm)));
    page.settle();
    assert_eq!(page.state.verdict().0, Some(Verdict::GaveUp));
    assert!(format!("{:?}", page.state.results.report.view.notices).contains("no answer in 30 seconds"));
    page.replace("ret i8 %x", "ret i8 1");
    assert!(page.asked(Worker::Llvm).is_some());
}

#[test]
fn compiler_explorer_hears_only_of_the_text_that_it_was_picked_for_and_only_at_a_pause() {
    let mut page = open(NEEDS_LLC);
    assert!(page.asked(Worker::Explorer).is_none());
    page.act(Event::Tools(ToolsEvent::ListExplorer));
    assert_eq!(page.requests[Worker::Explorer as usize].as_ref().unwrap().work.text, "");
    let llc = ExplorerTool { program: "llc".into(), version: "22.1.0".into(), id: "llc2210".into() };
    page.reply(Worker::Explorer, Answer::ExplorerTools(Ok(vec![llc])));
    assert!(page.asked(Worker::Explorer).is_none());

    page.act(Event::Tools(ToolsEvent::Choose(page.state.tools.choices().pop().unwrap())));
    page.reply(Worker::Explorer, Answer::Job(Err("it is busy".into())));
    page.append("@g = global i8 0\n");
    page.answer(Worker::Verdicts);
    assert!(page.asked(Worker::Explorer).is_none());
    page.settle();
    assert!(page.asked(Worker::Explorer).is_some());

    page.act(Event::Open(NEEDS_LLC.into()));
    assert_eq!((page.asked(Worker::Explorer), page.state.verdict().0), (None, Some(Verdict::Unavailable)));
}

const PAIR: &str = "define i32 @src(i32 noundef %x) {\n  %r = mul i32 %x, 3\n  ret i32 %r\n}\ndefine i32 @tgt(i32 noundef %x) {\n  %d = shl i32 %x, 1\n  %r = add i32 %d, %x\n  ret i32 %r\n}\n";

#[test]
fn the_search_answers_first_and_z3_is_asked_only_once_it_is_loaded() {
    let finding = |page: &Page| page.state.meaning.refinement.as_ref().unwrap().finding;
    let printing =
        |text: &str| Answer::Job(Ok(Finished { stdout: Content::Text(text.into()), ..Finished::default() }));
    let mut first = open(PAIR);
    assert_eq!((finding(&first), first.asked(Worker::Solver)), (Finding::NoCounterexample, None));
    first.act(Event::Tools(ToolsEvent::LoadSolver));
    first.reply(Worker::Solver, printing(""));

    let mut page = first.browser.open(PAIR);
    assert_eq!(finding(&page), Finding::NoCounterexample);
    page.reply(Worker::Solver, printing("unsat\n"));
    assert_eq!((finding(&page), page.asked(Worker::Solver)), (Finding::Proved, None));
    page.replace("%x, 1", "%x, 2");
    assert_eq!((finding(&page), page.asked(Worker::Solver)), (Finding::Refuted, None));
}
