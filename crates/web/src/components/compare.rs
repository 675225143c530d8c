//! The Compare view: one test under two toolchains.

use irpad_protocol::editing::EditorId;
use irpad_protocol::report::{Status, Verdict};
use irpad_protocol::toolchain::{Comparison, Disagreement};
use irpad_state::{Event, Side, State, Tab};
use yew::prelude::*;

use super::checks::phrase;
use super::widgets::{button, hint, icon, one_node};
use crate::editors;
use crate::tones::{status_class, verdict_class};

/// More than this help nobody, and slow the page.
const MAX_LISTED: usize = 200;

pub fn compare(state: &State) -> Html {
    let titles = [Some(&state.tools.chosen), state.tools.other.as_ref()]
        .map(|toolchain| toolchain.map(|it| it.title()).unwrap_or_default());
    html! {
        <div class="steps compare" aria-busy={state.is_busy(Tab::Compare).then_some("true")}>
            { match &state.comparison {
                Some(Ok(comparison)) => html! { <>{ results(comparison, &titles) }{ output(comparison, &titles[1]) }</> },
                Some(Err(reason)) => hint(reason),
                None => hint("Working…"),
            } }
        </div>
    }
}

fn row(subject: Html, cells: [(&'static str, &'static str); 2]) -> Html {
    let cell =
        |(class, text): (&'static str, &'static str)| html! { <td {class}>{ icon("sign") }{ text }</td> };
    html! { <tr><th scope="row">{ subject }</th>{ for cells.map(cell) }</tr> }
}

fn results(Comparison { verdicts, directives, .. }: &Comparison, [chosen, other]: &[String; 2]) -> Html {
    let run = |(index, verdicts): (u32, &[Verdict; 2])| {
        row(
            button("link", &format!("RUN {}", index + 1), Event::SelectRun(index)),
            verdicts.map(|verdict| (verdict_class(verdict), verdict.phrase())),
        )
    };
    let directive = |Disagreement { line, text, statuses }: &Disagreement| {
        let subject = html! { <>{ button("link", &line.to_string(), Event::RevealLine(Side::Before, *line)) }{ " " }<code>{ text }</code></> };
        row(subject, statuses.map(|status: Status| (status_class(status), phrase(status))))
    };
    html! {
        <div class="compared-results" tabindex="0" role="group" aria-label="Results of both toolchains">
            <table>
                <tr><td /><th scope="col">{ chosen }</th><th scope="col">{ other }</th></tr>
                { one_node((0..).zip(verdicts).map(run)) }
                { one_node(directives.iter().take(MAX_LISTED).map(directive)) }
            </table>
            { match directives.len() {
                0 => hint("No directive differs in the lines that both can run."),
                count if count > MAX_LISTED => hint(&format!("and {} more", count - MAX_LISTED)),
                _ => Html::default(),
            } }
        </div>
    }
}

fn output(comparison: &Comparison, other: &str) -> Html {
    html! {
        <div class="step-shown">
            <p class="step-caption"><strong>{ other }</strong>{ comparison.output.as_ref().err().map_or("Its output, as a diff against After.", String::as_str) }</p>
            <div class="editor diff" hidden={comparison.output.is_err()}>{ editors::get(EditorId::Compared).html() }</div>
        </div>
    }
}
