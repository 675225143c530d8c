//! One side's run: a row of cells for each instruction.

use irpad_protocol::meaning::{Cell, CellState, Execution, Step};
use irpad_state::{Event, LanesEvent, Side};
use yew::prelude::*;

use crate::components::handlers::on;
use crate::components::widgets::one_node;

/// The value that a cell replaced is shown beside the new one if both fit.
const CELL_CHARACTERS: usize = 5;

/// `stop_at` is the last step that is shown; without it the whole run is.
pub fn execution(side: Side, run: Result<&Execution, &String>, stop_at: Option<usize>) -> Html {
    let (title, label) =
        if side == Side::Before { ("Before", "Run of the input") } else { ("After", "Run of the output") };
    let count = run.map_or(0, |run| run.steps.len());
    let stop_at = stop_at.filter(|&step| step < count);
    let (back, forward) = (stop_at.unwrap_or(count).saturating_sub(1), stop_at.map_or(0, |step| step + 1));
    html! {
        <section class="lane-run" aria-label={label}>
            <div class="lane-head">
                <h3>{ title }</h3>
                <span class="hint">{ stop_at.map_or(format!("{count} steps"), |step| format!("step {} of {count}", step + 1)) }</span>
                <button class="quiet" disabled={count == 0 || stop_at == Some(0)} onclick={stop(side, Some(back))}>{ "Back" }</button>
                <button class="quiet" disabled={count == 0} onclick={stop(side, Some(forward).filter(|&step| step < count))}>{ "Step" }</button>
                <button class="quiet" disabled={stop_at.is_none()} onclick={stop(side, None)}>{ "Finish" }</button>
            </div>
            { match run {
                Ok(run) => rows(side, run, stop_at),
                Err(reason) => html! { <p class="hint">{ reason }</p> },
            } }
        </section>
    }
}

fn stop(side: Side, step: Option<usize>) -> Callback<MouseEvent> {
    on(Event::Lanes(LanesEvent::StopAt(side, step.map(|step| step as u32))))
}

fn rows(side: Side, run: &Execution, stop_at: Option<usize>) -> Html {
    let step = |(index, step): (usize, &Step)| {
        let has_run = stop_at.is_none_or(|last| index <= last);
        let indent = "· ".repeat(step.depth.min(8) as usize);
        html! {
            <tr class={classes!((stop_at == Some(index)).then_some("current"))} onclick={stop(side, Some(index))}>
                <th scope="row" title={step.title.clone()}>{ indent }{ &step.title }</th>
                <td>
                    <div class="cells">
                        if has_run { { for step.cells.iter().map(cell) } }
                        <span class="hint">{ &step.note }</span>
                    </div>
                </td>
            </tr>
        }
    };
    let result = |(name, cells): &(String, Vec<Cell>)| {
        html! { <tr class="result"><th scope="row">{ name }</th><td><div class="cells">{ for cells.iter().map(cell) }</div></td></tr> }
    };
    let rows = run.steps.iter().map(|step| &step.cells).chain(run.results.iter().map(|(_, cells)| cells));
    let cells = rows.filter(|cells| cells.len() > 1).flatten();
    html! {
        <>
            <table class={width_class(cells.map(|cell| &*cell.text))}>
                <tbody>{ for run.steps.iter().enumerate().map(step) }</tbody>
                if stop_at.is_none() {
                    <tfoot>
                        { one_node(run.results.iter().map(result)) }
                        if let Some(reason) = &run.stopped {
                            <tr class="result"><td colspan="2"><p class="lane-stop is-error">{ reason }</p></td></tr>
                        }
                    </tfoot>
                }
            </table>
            if run.truncated {
                <p class="hint">{ format!("Only the first {} steps are listed.", run.steps.len()) }</p>
            }
            if !run.printed.is_empty() && stop_at.is_none() {
                <pre>{ &run.printed }</pre>
            }
        </>
    }
}

/// The cells of a table are as wide as its longest text needs, so that the lanes stay in line.
pub fn width_class<'a>(texts: impl Iterator<Item = &'a str>) -> &'static str {
    match texts.map(str::len).max() {
        Some(12..) => "cells-20",
        Some(7..) => "cells-11",
        _ => "",
    }
}

fn describe(state: &CellState) -> (&'static str, &'static str) {
    match state {
        CellState::Plain => ("plain", ""),
        CellState::Enabled => ("enabled", "enabled"),
        CellState::MaskedOff => ("masked-off", "masked off"),
        CellState::PastEvl => ("past-evl", "past the EVL"),
        CellState::Poison => ("poison", "poison"),
        CellState::Replaced(_) => ("replaced", "replaced"),
    }
}

fn cell(Cell { text, state }: &Cell) -> Html {
    let (class, meaning) = describe(state);
    let old = if let CellState::Replaced(old) = state { Some(old) } else { None };
    let title = old.map_or(meaning.to_owned(), |old| format!("in place of {old}"));
    html! {
        <span class={classes!("cell", class)} title={format!("{text} {title}").trim_end().to_owned()}>
            if let Some(old) = old.filter(|old| old.len() + text.len() <= CELL_CHARACTERS) { <s>{ old }</s> }
            { text }
        </span>
    }
}

pub fn legend() -> Html {
    let states = [
        CellState::Enabled,
        CellState::MaskedOff,
        CellState::PastEvl,
        CellState::Poison,
        CellState::Replaced(String::new()),
    ];
    let key = |(class, meaning)| html! { <span class={classes!("cell", class)}>{ meaning }</span> };
    html! { <div class="cells lane-legend">{ for states.iter().map(describe).map(key) }</div> }
}
