//! What is on show belongs to the open test and its selected line, and a link restores it.

use irpad_protocol::editing::{EditorEvent, EditorId};
use irpad_protocol::message::Rewrite;
use irpad_protocol::permalink::Work;
use irpad_protocol::report::Verdict;
use irpad_state::examples::EXAMPLES;
use irpad_state::{Address, DraftsEvent, Event, GraphEvent, PresentationEvent, Side, StepChoice, Tab};

use crate::DIVIDE;
use crate::browser::{Browser, Page, open};

const THREE_RUNS: &str = "; RUN: echo one\n; RUN: echo two\n; RUN: echo three\n; end";

fn reader_of(page: &Page) -> Page {
    Browser::default().visit(page.fragment())
}

#[test]
fn each_example_has_the_verdict_that_it_is_meant_to() {
    let mut page = open("");
    for (index, example) in EXAMPLES.iter().enumerate() {
        page.act(Event::OpenExample(index));
        // The engine's own tests run those that need LLVM.
        let meant = match example.title {
            "InstCombine" | "C through -O2" => Verdict::Unavailable,
            title if title.contains("fails") => Verdict::Fail,
            _ => Verdict::Pass,
        };
        assert_eq!(page.state.verdict().0, Some(meant), "{}", example.title);
    }
}

#[test]
fn a_link_has_the_selected_directive() {
    let mut page =
        open("; RUN: echo a b | FileCheck %s\n; CHECK-LABEL: a\n; CHECK: x\n; CHECK-LABEL: b\n; CHECK: y\n");
    assert_eq!(page.state.results.selected, Some(1));
    page.act(Event::SelectCheck(3));
    assert_eq!(reader_of(&page).state.results.selected, Some(3));
    page.act(Event::Editor(EditorId::Test, EditorEvent::Moved { line: 2, selected: None }));
    assert_eq!(reader_of(&page).state.results.selected, Some(0));
}

#[test]
fn a_link_has_a_tab_that_was_chosen_before_its_test_was_opened() {
    let mut page = open("");
    page.act(Event::ShowTab(Some(Tab::Log)));
    page.act(Event::OpenExample(1));
    assert_eq!(reader_of(&page).state.tab(), Some(Tab::Log));
}

#[test]
fn a_damaged_link_shows_no_other_test_and_still_warns_after_a_reload() {
    let mut earlier = open(DIVIDE);
    earlier.replace("sdiv\n", "sdiv <\n");
    let fragment = Work::new(DIVIDE).to_fragment().unwrap()[..40].to_owned();
    for is_embedded in [true, false] {
        let mut page =
            earlier.browser.load(Address { fragment: fragment.clone(), draft: String::new() }, is_embedded);
        for _ in 0..2 {
            page.settle();
            assert!(page.state.bad_link.is_some() && !page.state.is_working());
            assert_eq!((&*page.state.made.text, page.state.verdict().0), ("", Some(Verdict::Error)));
            assert!(page.reload());
        }
    }
    let mut page = earlier.browser.visit(&fragment);
    page.act(Event::Drafts(DraftsEvent::OpenNewest));
    assert_eq!((page.state.bad_link, &*page.summary()), (None, "1 passed"));
}

#[test]
fn the_last_good_output_is_of_the_same_line_of_the_same_test() {
    let two_runs = format!("; RUN: opt -S < %s\n{DIVIDE}");
    let mut page = open(&two_runs);
    page.act(Event::SelectRun(1));
    page.replace("ret <", "rot <");
    assert!(page.state.results.is_stale && page.state.results.output_text().contains("select"));
    page.act(Event::SelectRun(0));
    assert_eq!((page.state.results.is_stale, page.state.results.output_text()), (false, ""));

    let mut page = open(DIVIDE);
    page.paste_over("; RUN: opt -S < %s\ndefine broken");
    assert_eq!((page.state.results.is_stale, page.state.results.output_text()), (false, ""));
}

#[test]
fn the_selection_stays_on_its_run_line_while_others_come_and_go() {
    let mut page = open(THREE_RUNS);
    page.act(Event::SelectRun(1));
    page.replace("; RUN: echo one\n", "");
    assert_eq!((page.state.results.output_text(), page.linked().run), ("two\n", Some(0)));
    page.replace("; RUN:", "; RUN: echo new\n; RUN:");
    page.replace("two", "second");
    assert_eq!(page.state.results.output_text(), "second\n");
    page.replace("; RUN: echo second\n", "");
    assert_eq!(page.linked().run, None);
}

#[test]
fn undo_takes_back_what_a_button_did() {
    let mut page = open(DIVIDE);
    page.act(Event::Rewrite(Rewrite::SetPasses("dce".into())));
    assert!(page.state.made.text.contains("-passes=dce"));
    page.act(Event::Undo);
    assert_eq!(page.state.made.text, DIVIDE);
}

#[test]
fn a_link_names_the_pass_of_a_text_without_a_run_line() {
    assert!(open("define void @f() {\n  ret void\n}").linked().passes.is_some());
}

#[test]
fn a_presentation_goes_through_the_steps_and_stops_at_the_last() {
    let mut page = open(DIVIDE);
    page.act(Event::ShowTab(Some(Tab::Steps)));
    page.act(Event::SelectStep(StepChoice::Last));
    let last = page.state.step();
    page.act(Event::Presentation(PresentationEvent::Start));
    page.act(Event::Presentation(PresentationEvent::Forward));
    page.act(Event::Presentation(PresentationEvent::Back));
    assert_eq!(reader_of(&page).state.step(), last - 1);
}

#[test]
fn the_graph_follows_the_cursor_and_other_work_does_not_keep_it() {
    let mut page =
        open("define void @a() {\n  ret void\n}\ndefine void @b() {\n  br label %end\nend:\n  ret void\n}");
    page.act(Event::ShowTab(Some(Tab::Graph)));
    let drawn = |page: &Page| page.state.graph.drawn.as_ref().map(|drawn| drawn.graphs.function.clone());
    page.act(Event::Graph(GraphEvent::Pick(Side::Before, usize::MAX)));
    assert_eq!(
        (drawn(&page), page.state.lit_lines(Side::Before).map(|lines| lines.first)),
        (Some("b".into()), Some(6))
    );
    page.act(Event::Editor(EditorId::Test, EditorEvent::Moved { line: 2, selected: None }));
    assert_eq!((drawn(&page), page.state.graph.selected[0]), (Some("a".into()), Some(0)));
    page.act(Event::Open(String::new()));
    assert_eq!(drawn(&page), None);
}

#[test]
fn the_passes_menu_edits_the_line_with_the_cursor_and_keeps_what_it_refuses() {
    use irpad_protocol::editing::{EditorEvent, EditorId};
    use irpad_protocol::message::Rewrite;
    let mut page = open(&format!("{DIVIDE}; RUN: opt -S \\\n; RUN: -passes=dce < %s\n"));
    page.act(Event::Editor(EditorId::Test, EditorEvent::Moved { line: 9, selected: None }));
    for (typed, kept) in [("mem2rag", Some("mem2rag")), ("mem2reg", None)] {
        page.act(Event::TypePasses(typed.into()));
        page.act(Event::Rewrite(Rewrite::SetPasses(typed.into())));
        assert_eq!(page.state.typed_passes.as_deref(), kept);
    }
    assert_eq!(page.state.made.text, format!("{DIVIDE}; RUN: opt -S \\\n; RUN: -passes=mem2reg < %s\n"));
}
