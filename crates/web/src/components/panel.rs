//! The tabs at the foot of the page. A click on the open tab folds the panel away.

use irpad_state::{Event, State, Tab};
use yew::prelude::*;

use super::widgets::{memo, tab, tabs};
use super::{compare, graph, lanes, problems, steps};
use crate::tones::severity_class;

pub fn panel(state: &State) -> Html {
    let open = state.tab();
    let switch = |to: Tab| {
        tab(title(state, to), open == Some(to), Event::ShowTab(Some(to).filter(|_| open != Some(to))))
    };
    let size = match open {
        None => "folded",
        Some(Tab::Lanes | Tab::Steps | Tab::Compare) => "tall",
        Some(Tab::Problems) if state.results.report.problems.is_empty() => "idle",
        Some(Tab::Problems) => "fitted",
        Some(_) => "",
    };
    html! {
        <section class={classes!("panel", size)} aria-label="Details">
            <h2 class="unseen">{ "Details" }</h2>
            <div class="panel-head">
                { tabs(state.tabs().iter().copied().map(switch).collect()) }
                if state.has_rewrite() {
                    { lanes::badge(state) }
                    { super::tools::solver_offer(state) }
                }
            </div>
            if let Some(open) = open {
                <div key={open.name()} class="panel-body" role="tabpanel" tabindex="0">{ body(state, open) }</div>
            }
        </section>
    }
}

fn title(state: &State, tab: Tab) -> Html {
    let problems = &state.results.report.problems;
    let worst = problems.iter().map(|problem| problem.severity).max().filter(|_| tab == Tab::Problems);
    html! {
        <>
            { tab.title() }
            if let Some(worst) = worst {
                <span class={classes!("count", severity_class(worst))}>{ problems.len() }</span>
            }
        </>
    }
}

fn body(state: &State, tab: Tab) -> Html {
    let report = &state.results.report;
    match tab {
        Tab::Problems => memo(report.clone(), [0; 2], |state| problems::problems(&state.results.report)),
        Tab::Lanes => lanes::lanes(state),
        Tab::Graph => graph::graph(state),
        Tab::Steps => steps::steps(state),
        Tab::Compare => compare::compare(state),
        Tab::Log => html! { <pre class="log">{ &report.view.log }</pre> },
    }
}
