//! The pane beside a lesson's test: the prose, the task and how it stands.

mod course;
mod prose;

use irpad_protocol::lesson::{LessonReport, Part, Prose, Remark};
use irpad_protocol::report::Verdict;
use irpad_state::{Event, LessonEvent, LessonPane, Pane, Progress, Side, State};
use yew::prelude::*;

pub use self::course::course;
use super::handlers::on;
use super::widgets::{button, flag, icon, keep_in_sight, memo, one_node, sentence, toggle};

/// More than this would push the buttons out of sight.
const MAX_OBJECTIONS: usize = 3;

pub fn pane(state: &State, pane: &LessonPane) -> Html {
    let place = pane.in_course().map(|place| format!("{} of {}", place.number, place.count));
    let slide = state.slide().map_or(u32::MAX, |(slide, _)| slide as u32);
    let asides = u32::from(pane.is_hint_shown) + 2 * u32::from(pane.is_solution_shown);
    html! {
        <section class={classes!("pane", "lesson", (state.pane() == Pane::Lesson).then_some("shown"))} aria-label="Lesson">
            <div class="pane-head">
                <h2>{ "Lesson" }</h2>
                <span class="about">{ place }</span>
                { toggle("Edit source", pane.is_source_shown(), Event::Lesson(LessonEvent::ToggleSource)) }
            </div>
            <div class="lesson-body" tabindex="0">
                if let Some(report) = &pane.report {
                    { for_author(&report.mistakes, state.has_copied_start()) }
                    { memo(report.clone(), [slide, asides], slides) }
                } else {
                    <p class="empty">{ "Loading the lesson…" }</p>
                }
            </div>
            { foot(pane) }
        </section>
    }
}

fn slides(state: &State) -> Html {
    let Some((pane, lesson)) = state.lesson.as_ref().and_then(|pane| Some((pane, pane.lesson()?))) else {
        return Html::default();
    };
    let current = |at: usize| state.slide().is_some_and(|(slide, _)| slide == at).then_some("current");
    let part = |(at, Part { heading, text }): (usize, &Part)| {
        html! {
            <div class={classes!("slide", current(at))}>
                <@{if at == 0 { "h2" } else { "h3" }}>{ prose::inline(heading) }</@>
                { prose::block(text) }
            </div>
        }
    };
    let section = |class: &'static str, heading: &str, text: &[Prose]| html! { <div {class}><h3>{ heading }</h3>{ prose::block(text) }</div> };
    html! {
        <>
            <div class="lesson-parts">{ for lesson.parts.iter().enumerate().map(part) }</div>
            if let Some(task) = &lesson.task {
                <div class={classes!("lesson-task", "slide", current(lesson.parts.len()))}>
                    { section("", "Task", &task.text) }
                    if let Some(hint) = task.hint.as_ref().filter(|_| pane.is_hint_shown) {
                        { section("aside hint-text", "Hint", hint) }
                        { keep_in_sight(".hint-text", 0) }
                    }
                    if pane.is_solution_shown {
                        { section("aside solution", "Solution", &task.solution) }
                        { keep_in_sight(".aside.solution", 0) }
                    }
                </div>
            }
        </>
    }
}

fn for_author(mistakes: &[Remark], has_copied_start: bool) -> Html {
    html! {
        if has_copied_start || !mistakes.is_empty() {
            <div class="lesson-mistakes">
                <h2>{ "For the lesson's author" }</h2>
                { one_node(mistakes.iter().map(remark)) }
                if has_copied_start {
                    <p>
                        { sentence("The task starts from the copy of the test under `## Start`. ") }
                        { button("link", "Start from the test as it is now", Event::Lesson(LessonEvent::DropStart)) }
                    </p>
                }
            </div>
        }
    }
}

fn foot(pane: &LessonPane) -> Html {
    let task = pane.lesson().and_then(|lesson| lesson.task.as_ref());
    let has_next = pane.in_course().is_some_and(|place| place.next.is_some());
    let Some(report) = pane.report.as_ref().filter(|_| task.is_some() || has_next) else {
        return Html::default();
    };
    // Neither has a start to go back to while the source is open.
    let replacer = |title: &str, event| html! { <button disabled={pane.is_source_shown()} onclick={on(Event::Lesson(event))}>{ title }</button> };
    let next_class = if pane.progress == Some(Progress::Solved) { "next primary" } else { "next" };
    html! {
        <div class="lesson-foot">
            if task.is_some() {
                <div class="lesson-state" aria-live="polite">{ progress(pane.progress, report) }</div>
            }
            <div class="actions">
                if task.is_some_and(|task| task.hint.is_some()) {
                    <button aria-expanded={flag(pane.is_hint_shown)} onclick={on(Event::Lesson(LessonEvent::ToggleHint))}>{ "Hint" }</button>
                }
                if task.is_some() {
                    { replacer("Solution", LessonEvent::ShowSolution) }
                    { replacer("Reset", LessonEvent::Reset) }
                }
                if has_next {
                    { button(next_class, "Next", Event::Lesson(LessonEvent::OpenNext)) }
                }
            </div>
        </div>
    }
}

fn progress(progress: Option<Progress>, report: &LessonReport) -> Html {
    let objections = &report.objections[..report.objections.len().min(MAX_OBJECTIONS)];
    let (tone, word, reason) = match progress {
        None => ("", "Checking…", ""),
        Some(Progress::Solved) => ("is-pass", "Solved.", "Every RUN line passes."),
        Some(Progress::Unsolved(Verdict::Pass)) if !objections.is_empty() => {
            ("is-fail", "Not solved yet.", "")
        }
        Some(Progress::Unsolved(verdict)) => ("is-fail", "Not solved yet.", why_unsolved(verdict)),
    };
    html! {
        <>
            <p class={tone}>{ icon("sign") }<b>{ word }</b>{ " " }{ reason }</p>
            { one_node(objections.iter().map(remark)) }
        </>
    }
}

fn why_unsolved(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "The test passed before anything was done, so the lesson may have lost a check.",
        Verdict::Fail => "A RUN line fails.",
        Verdict::Error => "The test has an error. Problems says where.",
        Verdict::GaveUp => "A RUN line gave up.",
        Verdict::Estimate => "A RUN line has only an estimate.",
        Verdict::Unavailable => "A RUN line needs something that irpad lacks.",
        Verdict::NoChecks => "A RUN line has nothing to check.",
    }
}

fn remark(Remark { line, message }: &Remark) -> Html {
    html! {
        <p class="remark">
            if let Some(line) = *line {
                { button("link", &format!("Line {line}:"), Event::RevealLine(Side::Before, line)) }{ " " }
            }
            { sentence(message) }
        </p>
    }
}
