//! Lessons: the hidden source, the ticks, and the way through the course.

use irpad_protocol::editing::EditorId;
use irpad_protocol::message::Rewrite;
use irpad_protocol::report::Verdict;
use irpad_state::LessonEvent::{self, *};
use irpad_state::{Event, PresentationEvent, Progress, Tab};

use crate::browser::{Page, open};

const TEST: &str = "; RUN: opt -S < %s | FileCheck %s\n; CHECK-LABEL: @f(\n; CHECK: ret i8 2\ndefine i8 @f() {\n  ret i8 1\n}";

const FIRST: &str = "SSA and phi";

fn lesson(title: &str) -> String {
    let prose = format!(
        "# Lesson: {title}\nTab: Log\n## Task\nReturn two.\n## Solution\n```diff\n-  ret i8 1\n+  ret i8 2\n```"
    );
    format!("{TEST}\n; END.\n{}", prose.lines().flat_map(|line| ["; COM: ", line, "\n"]).collect::<String>())
}

fn act(page: &mut Page, event: LessonEvent) {
    page.act(Event::Lesson(event));
}

fn progress(page: &Page) -> Progress {
    page.state.lesson.as_ref().unwrap().progress.unwrap()
}

fn title(page: &Page) -> &str {
    &page.state.lesson.as_ref().unwrap().lesson().unwrap().title
}

fn first_of_course() -> Page {
    let mut page = open("");
    act(&mut page, Open(FIRST.into()));
    page
}

fn solve_first(page: &mut Page) {
    page.replace(
        "%sum.next = add i32 0",
        "%s = phi i32 [0, %entry], [%sum.next, %loop]\n  %sum.next = add i32 %s",
    );
    assert_eq!(progress(page), Progress::Solved);
}

#[test]
fn the_editor_holds_only_the_test_and_a_pasted_answer_keeps_the_lesson() {
    let mut page = open(&lesson("Two").replace('\n', "\r\n"));
    assert_eq!((page.text_in(EditorId::Test), page.state.tab()), (TEST, Some(Tab::Log)));
    page.paste_over(&TEST.replace("i8 1", "i8 2"));
    assert_eq!(progress(&page), Progress::Solved);
    act(&mut page, Reset);
    assert_eq!((page.text_in(EditorId::Test), progress(&page)), (TEST, Progress::Unsolved(Verdict::Fail)));
}

#[test]
fn a_pasted_lesson_opens_beside_the_attempt_at_the_one_before() {
    let mut page = open(&lesson("One"));
    page.replace("i8 1", "i8 5");
    page.paste_over(&lesson("Two"));
    assert_eq!((title(&page), page.text_in(EditorId::Test)), ("Two", TEST));
    page.go(-1);
    page.settle();
    assert!(title(&page) == "One" && page.text_in(EditorId::Test).contains("i8 5"));
}

#[test]
fn deleting_a_check_solves_nothing_even_by_way_of_a_link() {
    let mut page = open(&lesson("Two"));
    page.replace("; CHECK: ret i8 2\n", "");
    let mut reader = crate::browser::Browser::default().visit(page.fragment());
    assert_eq!(progress(&reader), Progress::Unsolved(Verdict::Pass));
    act(&mut reader, Reset);
    assert_eq!(reader.text_in(EditorId::Test), TEST);
}

#[test]
fn update_checks_keeps_the_lesson_hidden_and_last() {
    // Only the directives inside a function are replaced.
    let mut page = open(
        &lesson("Two")
            .replace("; CHECK-LABEL: @f(\n; CHECK: ret i8 2\n", "")
            .replace("@f() {", "@f() nounwind {\n; CHECK: ret i8 2")
            .replace("; END.", "@g = global i8 0, !note !0\n!0 = !{}\n; END."),
    );
    page.act(Event::Rewrite(Rewrite::UpdateChecks));
    assert_eq!(progress(&page), Progress::Unsolved(Verdict::Pass), "{}", page.toast());
    assert!(
        !page.text_in(EditorId::Test).contains("COM:")
            && page.state.made.text.lines().last().unwrap().starts_with("; COM:")
    );
}

#[test]
fn the_source_of_a_lesson_that_is_typed_new_or_broken_is_in_sight() {
    let is_in_sight = |page: &Page| page.text_in(EditorId::Test).contains("# Lesson:");
    let mut page = open(TEST);
    page.append("\n; END.\n; COM: # Lesson: Mine");
    page.settle();
    assert!(title(&page) == "Mine" && is_in_sight(&page));
    act(&mut page, ToggleSource);
    assert!(!is_in_sight(&page));
    act(&mut page, Write);
    assert!(title(&page) == "Your title" && is_in_sight(&page));
    assert!(is_in_sight(&open(&lesson("Two").replace("; END.\n", ""))));
    assert!(is_in_sight(&open(&lesson("Two").replace("## Task", "## Tusk"))));
}

#[test]
fn a_teacher_who_has_tried_a_lesson_can_make_that_its_start() {
    let mut page = open(&lesson("Two"));
    page.replace("define", "; new\ndefine");
    act(&mut page, ToggleSource);
    assert!(page.state.has_copied_start());
    act(&mut page, DropStart);
    assert_eq!(page.linked().text, lesson("Two").replace("define", "; new\ndefine"));
}

#[test]
fn only_the_students_own_answer_to_the_courses_own_lesson_earns_a_tick() {
    let mut page = first_of_course();
    act(&mut page, ShowSolution);
    assert_eq!(progress(&page), Progress::Solved);
    page.append("; and a comment");
    page.settle();
    page.browser.visit(page.fragment());
    let mut namesake = page.browser.open(&lesson(FIRST));
    namesake.replace("i8 1", "i8 2");
    assert_eq!(progress(&namesake), Progress::Solved);
    assert_eq!(page.browser.0.borrow().solved, [""; 0]);

    act(&mut page, Reset);
    solve_first(&mut page);
    assert_eq!(page.browser.0.borrow().solved, [FIRST]);
}

#[test]
fn a_lesson_opens_again_on_the_attempt() {
    let mut page = first_of_course();
    solve_first(&mut page);
    let mut later = page.browser.open("; other");
    act(&mut later, Open(FIRST.into()));
    assert_eq!(progress(&later), Progress::Solved);
}

#[test]
fn a_presentation_goes_through_parts_and_lessons_and_back_to_the_attempt() {
    let mut page = first_of_course();
    solve_first(&mut page);
    page.act(Event::Presentation(PresentationEvent::Start));
    let (_, count) = page.state.slide().unwrap();
    for slide in 0..count {
        assert_eq!((title(&page), page.state.slide().unwrap().0), (FIRST, slide));
        page.act(Event::Presentation(PresentationEvent::Forward));
    }
    assert_eq!((title(&page), page.state.slide().unwrap().0), ("From stack slots to SSA", 0));
    page.act(Event::Presentation(PresentationEvent::Back));
    assert_eq!((page.state.slide(), progress(&page)), (Some((count - 1, count)), Progress::Solved));
}

#[test]
fn an_answer_made_with_the_source_open_counts() {
    let mut page = open(&lesson("Two"));
    act(&mut page, ToggleSource);
    page.replace("; CHECK: ret i8 2\n", "");
    assert_ne!(progress(&page), Progress::Solved);
    page.replace("define i8 @f() {\n  ret i8 1", "; CHECK: ret i8 2\ndefine i8 @f() {\n  ret i8 2");
    assert_eq!(progress(&page), Progress::Solved);
    act(&mut page, ToggleSource);
    assert_eq!(progress(&page), Progress::Solved);
}

#[test]
fn a_presentation_goes_through_a_lessons_steps_before_its_task() {
    let mut page =
        open(&lesson("Two").replace("Tab: Log", "Tab: Steps").replace("opt -S", "opt -S -passes=dce"));
    page.act(Event::Presentation(PresentationEvent::Start));
    let mut seen = Vec::new();
    for event in [[PresentationEvent::Forward; 3], [PresentationEvent::Back; 3]].concat() {
        page.act(Event::Presentation(event));
        seen.push((
            page.state.slide().unwrap().0,
            page.state.is_presenting_steps().then(|| page.state.step()),
        ));
    }
    assert_eq!(seen, [(0, Some(0)), (0, Some(1)), (1, None), (0, Some(1)), (0, Some(0)), (0, None)]);
}
