//! The pane that lists the selected run's directives. Only the rows near the visible ones are drawn.

use std::rc::Rc;

use gloo::utils::window;
use irpad_protocol::message::Rewrite;
use irpad_protocol::report::{Check, Report, Run, Status, Verdict};
use irpad_state::{Event, Pane, Popup, State};
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::explanation::explanation;
use super::handlers::{on, when};
use super::widgets::{flag, icon, memo};
use crate::tones::status_class;

/// As `.check` in the CSS.
const ROW_HEIGHT: usize = 26;

/// Rows are drawn in pages: those that would fill the window, and one more at each end.
const PAGE_ROWS: usize = 10;

pub fn checks(state: &State) -> Html {
    let results = &state.results;
    memo(
        results.report.clone(),
        [results.selected.map_or(u32::MAX, |index| index as u32), state.pane() as u32],
        draw_checks,
    )
}

fn draw_checks(state: &State) -> Html {
    let (report, selected) = (&state.results.report, &state.results.selected);
    let checks = &report.view.checks;
    let matched = checks.iter().filter(|check| check.status == Status::Matched).count();
    let next_failure = report.view.failure_after(*selected);
    html! {
        <section class="pane checks" aria-label="Checks">
            <div class="pane-head">
                <h2>{ "Checks" }</h2>
                <span class="about">{ (!checks.is_empty()).then(|| format!("{matched} of {}", checks.len())) }</span>
                if let Some(next) = next_failure.filter(|&next| Some(next) != *selected) {
                    <button class="quiet" onclick={on(Event::SelectCheck(next))}>{ "Next failure" }</button>
                }
                if report.runs.get(report.selected as usize).is_some_and(fails) {
                    <button class="quiet" title="Shrink the test while it fails in the same way" onclick={on(Event::ShowPopup(Some(Popup::Reduce)))}>{ "Reduce" }</button>
                }
                <button class="quiet" title="Rewrite the directives from the output, as update_test_checks.py does"
                    onclick={on(Event::Rewrite(Rewrite::UpdateChecks))}>{ "Update checks" }</button>
            </div>
            if !checks.is_empty() {
                <List {report} selected={*selected} pane={state.pane()} />
                // Always one node, or Yew would take the list for a new one and lose its place.
                { selected.and_then(|index| explanation(checks.get(index)?)).unwrap_or_default() }
            } else if report.view.output.is_some() {
                <p class="empty">{ "No directive tests this output yet. Click one of its lines to add a check, or let Update checks write them all." }</p>
            }
        </section>
    }
}

fn fails(run: &Run) -> bool {
    run.estimate.as_ref().map_or(run.verdict, |(verdict, _)| *verdict) == Verdict::Fail
}

#[derive(Properties)]
struct ListProps {
    report: Rc<Report>,
    selected: Option<usize>,
    /// A list cannot be scrolled while a narrow screen hides it.
    pane: Pane,
}

impl PartialEq for ListProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.report, &other.report) && (self.selected, self.pane) == (other.selected, other.pane)
    }
}

#[function_component]
fn List(ListProps { report, selected, pane }: &ListProps) -> Html {
    let checks = &report.view.checks;
    let (list, rows, page) = (use_node_ref(), use_node_ref(), use_state_eq(|| 0usize));
    let onscroll = {
        let page = page.clone();
        move |event: yew::Event| {
            page.set(event.target_unchecked_into::<Element>().scroll_top() as usize / ROW_HEIGHT / PAGE_ROWS)
        }
    };
    let (at, last) = (*selected, checks.len() - 1);
    let onkeydown = when(move |event: KeyboardEvent| {
        let index = match event.key().as_str() {
            "ArrowDown" => at.map_or(0, |at| last.min(at + 1)),
            "ArrowUp" => at.unwrap_or(0).saturating_sub(1),
            "Home" => 0,
            "End" => last,
            _ => return None,
        };
        event.prevent_default();
        Some(Event::SelectCheck(index))
    });
    let rows_in_window =
        window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0) as usize / ROW_HEIGHT;
    let top_page = (*page).min(last / PAGE_ROWS);
    let drawn =
        top_page.saturating_sub(1) * PAGE_ROWS..checks.len().min((top_page + 2) * PAGE_ROWS + rows_in_window);
    let digits = checks[last].line.unwrap_or(1).ilog10() + 1;
    let (height, skipped) = (checks.len() * ROW_HEIGHT, drawn.start * ROW_HEIGHT);
    let style = format!("height:{height}px;padding-top:{skipped}px;--digits:{digits}ch");
    // The content security policy allows a style only through the element's own interface.
    use_effect_with((style, rows.clone()), |(style, rows)| {
        rows.cast::<HtmlElement>().into_iter().for_each(|rows| rows.style().set_css_text(style))
    });
    use_effect_with((*selected, *pane, list.clone()), |(selected, _, list)| {
        if let (Some(index), Some(list)) = (*selected, list.cast()) {
            scroll_to(&list, index);
        }
    });
    let row = |index: usize| {
        let Check { line, status, kind, pattern, .. } = &checks[index];
        html! { <Row line={*line} status={*status} kind={kind.clone()} pattern={pattern.clone()} {index} selected={at == Some(index)} /> }
    };
    let active = selected.filter(|index| drawn.contains(index)).map(|_| "selected-check");
    html! {
        <div class="check-list" ref={list} role="listbox" aria-label="Directives" tabindex="0" aria-activedescendant={active} {onscroll} {onkeydown}>
            <div ref={rows}>{ for drawn.map(row) }</div>
        </div>
    }
}

fn scroll_to(list: &Element, index: usize) {
    let (top, height) = ((index * ROW_HEIGHT) as i32, list.client_height());
    if top < list.scroll_top() || top + ROW_HEIGHT as i32 > list.scroll_top() + height {
        list.set_scroll_top(top + (ROW_HEIGHT as i32 - height) / 2);
    }
}

/// A keystroke leaves most rows as they are. As components, those are not drawn again.
#[derive(PartialEq, Properties)]
struct RowProps {
    line: Option<u32>,
    status: Status,
    kind: String,
    pattern: String,
    index: usize,
    selected: bool,
}

#[function_component]
fn Row(check: &RowProps) -> Html {
    let (index, selected) = (check.index, check.selected);
    html! {
        <div role="option" id={selected.then_some("selected-check")} class={classes!("check", status_class(check.status))}
            aria-selected={flag(selected)} title={phrase(check.status)} onclick={on(Event::SelectCheck(index))}>
            { icon("sign") }
            <span class="line">{ check.line }</span>
            <span class="kind">{ &check.kind }</span>
            <code>{ &check.pattern }</code>
            <span class="unseen">{ phrase(check.status) }</span>
        </div>
    }
}

pub fn phrase(status: Status) -> &'static str {
    match status {
        Status::NotReached => "not reached",
        Status::Matched => "matched",
        Status::WouldMatch => "would match (provisional)",
        Status::WouldFail => "would fail (provisional)",
        Status::GaveUp => "gave up",
        Status::Failed => "failed",
    }
}
