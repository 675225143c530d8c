//! The user's own tools and file, behind `irpad serve --tools`.

use irpad_protocol::jobs::{Content, Finished};
use irpad_protocol::message::{Answer, Query};
use irpad_protocol::permalink::Work;
use irpad_protocol::report::Verdict;
use irpad_protocol::served::{OpenFile, Session, Tools, Written};
use irpad_state::{Address, Event, FileStatus, Setup, ToolsEvent, Worker};

use crate::NEEDS_LLC;
use crate::browser::{Browser, Page};

fn file(text: &str) -> OpenFile {
    OpenFile { name: "a.ll".into(), version: format!("version of {text}"), text: Ok(text.into()) }
}

/// The server says that it has this build of `llc` and this text on disk.
fn announce(page: &mut Page, stamp: &str, text: Option<&str>) {
    let tools = Tools {
        folder: "bin".into(),
        programs: vec!["llc".into()],
        stamp: stamp.into(),
        versions: Vec::new(),
    };
    let revision = page.state.tools.session.as_ref().map_or(0, |session| session.revision + 1);
    page.reply(
        Worker::Session,
        Answer::Session(Ok(Session { revision, tools, file: text.map(file) }.into())),
    );
}

fn served(fragment: &str, text: Option<&str>) -> Page {
    let address = Address { fragment: fragment.into(), draft: String::new() };
    let mut page = Browser::default().load_with(address, Setup { is_served: true, ..Setup::default() });
    announce(&mut page, "first", text);
    page
}

fn llc_prints(page: &mut Page, output: &str) {
    let finished = Finished { status: Some(0), stdout: Content::Text(output.into()), ..Finished::default() };
    page.reply(Worker::Served, Answer::Job(Ok(finished)));
}

fn status(page: &Page) -> FileStatus {
    page.state.file_status().unwrap().1
}

fn written_text(page: &Page) -> Option<&str> {
    if let Query::WriteFile(replacement) = page.asked(Worker::Files)? {
        Some(&replacement.text)
    } else {
        None
    }
}

#[test]
fn the_file_runs_on_the_users_tools_and_again_when_they_are_rebuilt() {
    let mut page = served("", Some(NEEDS_LLC));
    assert!(page.state.is_working());
    llc_prints(&mut page, "li a0, 7\n");
    assert_eq!(page.summary(), "1 passed");
    announce(&mut page, "second", Some(NEEDS_LLC));
    llc_prints(&mut page, "li a0, 8\n");
    assert_eq!(page.summary(), "1 failed");
}

#[test]
fn editing_a_directive_runs_no_job_and_editing_ir_runs_only_the_newest() {
    let mut page = served("", Some(NEEDS_LLC));
    llc_prints(&mut page, "li a0, 7\n");
    page.replace("; CHECK: li a0, 7", "; a remark\n; CHECK: li a0, 9");
    assert_eq!((page.asked(Worker::Served), &*page.summary()), (None, "1 failed"));

    for (old, new) in [("i32 7", "i32 1"), ("i32 1", "i32 2"), ("i32 2", "i32 9")] {
        page.replace(old, new);
    }
    assert!(page.state.results.is_stale && page.state.is_working());
    assert_eq!(page.state.results.output_text(), "li a0, 7\n");
    llc_prints(&mut page, "li a0, 1\n");
    assert!(format!("{:?}", page.asked(Worker::Served)).contains("ret i32 9"));
    llc_prints(&mut page, "li a0, 9\n");
    assert_eq!((page.asked(Worker::Served), &*page.summary()), (None, "1 passed"));
}

#[test]
fn a_link_to_a_served_result_gives_its_verdict_without_tools() {
    let mut page = served("", Some(NEEDS_LLC));
    llc_prints(&mut page, "li a0, 7\n");
    assert!(page.state.link_contents()[1].starts_with("RUN 1's output from your"));
    assert_eq!(Browser::default().visit(page.fragment()).summary(), "1 passed");
}

#[test]
fn a_text_from_a_link_runs_only_once_the_user_has_agreed_even_as_a_draft() {
    let text = format!("; DEFINE: %{{flags}} = -O3\n{NEEDS_LLC}");
    let mut page = served(&Work::new(text).to_fragment().unwrap(), None);
    page.append("; edited");
    assert!(page.reload());
    announce(&mut page, "first", None);
    assert_eq!((page.asked(Worker::Served), page.state.verdict().0), (None, Some(Verdict::Unavailable)));
    assert_eq!(
        page.state.commands_to_agree_to().unwrap(),
        ["DEFINE: %{flags} = -O3", "llc < %s | FileCheck %s"]
    );

    page.act(Event::Tools(ToolsEvent::Agree));
    llc_prints(&mut page, "li a0, 7\n");
    assert_eq!((page.state.commands_to_agree_to(), &*page.summary()), (None, "1 passed"));

    let fragment = Work::new(NEEDS_LLC.replace("i32 7", "i32 8")).to_fragment().unwrap();
    page.act(Event::Arrived(Address { fragment, draft: String::new() }));
    assert!(page.asked(Worker::Served).is_none() && page.state.commands_to_agree_to().is_some());
}

#[test]
fn a_change_goes_to_the_disk_and_one_on_disk_comes_to_the_page() {
    let mut page = served("", Some("; one"));
    announce(&mut page, "first", Some("; two"));
    assert_eq!((&*page.state.made.text, status(&page), page.browser.saves()), ("; two", FileStatus::Same, 0));

    page.append(" three");
    page.act(Event::Tools(ToolsEvent::WriteFile));
    assert_eq!(written_text(&page), Some("; two three"));
    page.append(" four");
    announce(&mut page, "first", Some("; two three"));
    page.reply(Worker::Files, Answer::WriteFile(Ok(Written::Done(file("; two three").version))));
    assert_eq!((&*page.state.made.text, status(&page)), ("; two three four", FileStatus::Changed));
}

#[test]
fn where_both_sides_have_changed_neither_is_lost() {
    for (choice, open, kept) in [
        (ToolsEvent::KeepOwnVersion, "; one mine", "; theirs"),
        (ToolsEvent::TakeDiskVersion, "; theirs", "; one mine"),
    ] {
        let mut page = served("", Some("; one"));
        page.append(" mine");
        assert!(page.reload());
        announce(&mut page, "first", Some("; theirs"));
        page.act(Event::Tools(ToolsEvent::WriteFile));
        assert_eq!((status(&page), written_text(&page)), (FileStatus::Conflict(None), None));

        page.act(Event::Tools(choice));
        assert_eq!(page.state.made.text, open);
        assert_eq!(written_text(&page), Some(open).filter(|_| open.contains("mine")));
        assert!(page.browser.drafts().contains(&kept.into()));
    }
}

#[test]
fn other_work_is_never_written_over_the_file() {
    let mut page = served("", Some("; one"));
    page.act(Event::OpenExample(0));
    page.act(Event::Tools(ToolsEvent::WriteFile));
    assert_eq!((status(&page), written_text(&page)), (FileStatus::NotOpen, None));
}

#[test]
fn a_page_whose_server_is_gone_still_opens() {
    let mut page =
        Browser::default().load_with(Address::default(), Setup { is_served: true, ..Setup::default() });
    page.reply(Worker::Session, Answer::Session(Err("it does not answer".into())));
    assert_eq!(
        (page.state.tools.lost_session.as_deref(), &*page.summary()),
        (Some("it does not answer"), "1 passed")
    );
}
