//! The verdicts: one for each `RUN:` line, and one for the whole test.

use gloo::timers::callback::Timeout;
use irpad_protocol::report::{Run, Verdict};
use irpad_state::{Event, State};
use yew::prelude::*;

use super::handlers::on;
use super::widgets::{flag, icon, keep_in_sight, memo};
use crate::store;
use crate::tones::verdict_class;

pub fn run_bar(state: &State) -> Html {
    memo(state.results.report.clone(), [0; 2], draw_runs)
}

fn draw_runs(state: &State) -> Html {
    let report = &state.results.report;
    let chip = |(index, run): (u32, &Run)| {
        html! {
            <button class={classes!("run", verdict_class(run.verdict))} aria-pressed={flag(index == report.selected)}
                title={run.command.clone()} onclick={on(Event::SelectRun(index))}>
                { icon("sign") }
                if run.line.is_some() {
                    <b>{ format!("RUN {} ", index + 1) }</b>
                }
                { &run.label }
                if let Some((verdict, _)) = run.estimate {
                    <span class="tag">{ format!("estimate: {}", verdict.phrase()) }</span>
                }
                if run.recorded {
                    <span class="tag">{ "recorded" }</span>
                }
                <span class="unseen">{ format!(" {}", run.verdict.phrase()) }</span>
            </button>
        }
    };
    let command = report.runs.get(report.selected as usize).map(|run| run.command.clone());
    html! {
        <section class="run-bar" aria-label="RUN lines">
            <div class="chips">
                { for (0..).zip(&report.runs).map(chip) }
            </div>
            { keep_in_sight(".run[aria-pressed=true]", report.selected as usize) }
            <code class="command" tabindex="0">{ command }</code>
        </section>
    }
}

pub fn status() -> Html {
    html! { <StatusPill /> }
}

const SPINNER_AFTER_MS: u32 = 250;

#[derive(Properties)]
struct StatusProps {}

/// It reads the state itself, so it is drawn with each drawing of the page.
impl PartialEq for StatusProps {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

/// While it works, it keeps the look of the last verdict, so that typing does not make it flicker.
#[function_component]
fn StatusPill(_: &StatusProps) -> Html {
    let redraw = use_force_update();
    store::on_keystroke(Callback::from(move |()| redraw.force_update()));
    let ((verdict, summary), is_working) = store::read(|state| (state.verdict(), state.is_working()));
    let name = verdict.filter(|_| !is_working).map_or("working", Verdict::name);
    // Even an animation that waits costs frames, so a timer starts the spinner.
    let is_slow = use_state_eq(|| false);
    let set_slow = is_slow.setter();
    use_effect_with(is_working, move |&is_working| {
        set_slow.set(false);
        let timer = is_working.then(|| Timeout::new(SPINNER_AFTER_MS, move || set_slow.set(true)));
        move || drop(timer)
    });
    html! {
        <div role="status" class={classes!("status", verdict.map(verdict_class), is_slow.then_some("slow"))} data-verdict={name}>
            { icon("sign") }{ summary }
        </div>
    }
}
