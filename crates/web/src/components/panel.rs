//! The tabs at the foot of the page. A click on the open tab folds the panel away.

use std::rc::Rc;

use irpad_protocol::report::Report;
use yew::prelude::*;

use super::problems::problems;
use super::widgets::{Tab, Tabs};
use crate::app::Sender;
use crate::marks::severity_class;

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Problems,
    Log,
}

const PAGES: [Page; 2] = [Page::Problems, Page::Log];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub report: Rc<Report>,
    pub send: Sender,
}

#[function_component]
pub fn Panel(props: &Props) -> Html {
    let open = use_state(|| Some(0));
    let onselect = {
        let open = open.clone();
        move |index| open.set(Some(index).filter(|_| *open != Some(index)))
    };
    let tabs = PAGES.map(|page| page.tab(&props.report)).to_vec();
    html! {
        <section class={classes!("panel", open.is_none().then_some("folded"))} aria-label="Details">
            <Tabs {tabs} selected={*open} {onselect} />
            if let Some(index) = *open {
                <div class="panel-body" role="tabpanel" tabindex="0">{ PAGES[index].body(props) }</div>
            }
        </section>
    }
}

impl Page {
    fn tab(self, report: &Report) -> Tab {
        match self {
            Self::Problems => {
                let worst = report.problems.iter().map(|problem| problem.severity).max();
                Tab {
                    title: "Problems",
                    badge: worst.map(|worst| (report.problems.len(), severity_class(worst))),
                }
            }
            Self::Log => Tab::new("Log"),
        }
    }

    fn body(self, Props { report, send }: &Props) -> Html {
        match self {
            Self::Problems => problems(&report.problems, send),
            Self::Log => html! { <pre class="log">{ &report.view.log }</pre> },
        }
    }
}
