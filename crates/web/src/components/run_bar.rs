//! The verdicts: one for each `RUN:` line, and one for the whole test.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use irpad_protocol::report::{Report, Run, Verdict};
use yew::prelude::*;

use super::widgets::{Icon, flag};
use crate::app::{Msg, Sender};
use crate::marks::verdict_class;

#[derive(PartialEq, Properties)]
pub struct RunBarProps {
    pub report: Rc<Report>,
    pub send: Sender,
}

#[function_component]
pub fn RunBar(RunBarProps { report, send }: &RunBarProps) -> Html {
    let chip = |(index, run): (u32, &Run)| {
        html! {
            <button class={classes!("run", verdict_class(run.verdict))} aria-pressed={flag(index == report.selected)}
                title={run.command.clone()} onclick={send.reform(move |_| Msg::SelectRun(index))}>
                <Icon name="sign" />
                if run.line.is_some() {
                    <b>{ format!("RUN {} ", index + 1) }</b>
                }
                { &run.label }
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
            { for (0..).zip(&report.runs).map(chip) }
            <code class="command" title={command.clone()}>{ command }</code>
        </section>
    }
}

const SPINNER_AFTER_MS: u32 = 250;

#[derive(PartialEq, Properties)]
pub struct StatusProps {
    pub verdict: Option<Verdict>,
    pub summary: String,
    pub working: bool,
}

/// While it works, it keeps the look of the last verdict, so that typing does not make it flicker.
#[function_component]
pub fn StatusPill(StatusProps { verdict, summary, working }: &StatusProps) -> Html {
    let name = verdict.filter(|_| !working).map_or("working", Verdict::name);
    // Even an animation that waits costs frames, so a timer starts the spinner.
    let is_slow = use_state_eq(|| false);
    let set_slow = is_slow.setter();
    use_effect_with(*working, move |&working| {
        set_slow.set(false);
        let timer = working.then(|| Timeout::new(SPINNER_AFTER_MS, move || set_slow.set(true)));
        move || drop(timer)
    });
    html! {
        <div role="status" class={classes!("status", verdict.map(verdict_class), is_slow.then_some("slow"))} data-verdict={name}>
            <Icon name="sign" />{ summary }
        </div>
    }
}
