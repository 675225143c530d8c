//! The tabs at the foot of the page. A click on the open tab folds the panel away.

use irpad_protocol::report::Report;
use yew::prelude::*;

use super::graph;
use super::problems::problems;
use super::reading::{self, Reader};
use super::widgets::{Tab, Tabs};
use crate::app::Msg;
use crate::marks::severity_class;
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq)]
pub enum PanelPage {
    Problems,
    Lanes,
    Graph,
    Steps,
    Log,
}

pub const PAGES: [PanelPage; 5] =
    [PanelPage::Problems, PanelPage::Lanes, PanelPage::Graph, PanelPage::Steps, PanelPage::Log];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub open: Option<PanelPage>,
    pub workspace: Workspace,
    pub lanes: Html,
    /// Stands beside the tabs.
    pub badge: Html,
}

#[function_component]
pub fn Panel(props: &Props) -> Html {
    let open = props.open;
    graph::use_graph(&props.workspace, open == Some(PanelPage::Graph));
    reading::use_reading(&props.workspace, (open == Some(PanelPage::Steps)).then_some(Reader::Steps));
    let onselect = props
        .workspace
        .send
        .reform(move |index: usize| Msg::ShowPanel(Some(PAGES[index]).filter(|&page| open != Some(page))));
    let tabs = PAGES.map(|page| page.tab(&props.workspace.report)).to_vec();
    let is_tall = |page| matches!(page, PanelPage::Lanes | PanelPage::Steps);
    let size = open.map_or("folded", |page| if is_tall(page) { "tall" } else { "" });
    html! {
        <section class={classes!("panel", size)} aria-label="Details">
            <h2 class="unseen">{ "Details" }</h2>
            <div class="panel-head">
                <Tabs {tabs} selected={open.map(|page| page as usize)} {onselect} />
                { props.badge.clone() }
            </div>
            if let Some(page) = open {
                <div class="panel-body" role="tabpanel" tabindex="0">{ page.body(props) }</div>
            }
        </section>
    }
}

impl PanelPage {
    /// What a link calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Problems => "problems",
            Self::Lanes => "lanes",
            Self::Graph => "graph",
            Self::Steps => "steps",
            Self::Log => "log",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        PAGES.into_iter().find(|page| page.name() == name)
    }

    fn tab(self, report: &Report) -> Tab {
        match self {
            Self::Problems => {
                let worst = report.problems.iter().map(|problem| problem.severity).max();
                Tab {
                    title: "Problems",
                    badge: worst.map(|worst| (report.problems.len(), severity_class(worst))),
                }
            }
            Self::Lanes => Tab::new("Lanes"),
            Self::Graph => Tab::new("Graph"),
            Self::Steps => Tab::new("Steps"),
            Self::Log => Tab::new("Log"),
        }
    }

    fn body(self, Props { workspace, lanes, .. }: &Props) -> Html {
        let Workspace { report, send, .. } = workspace;
        match self {
            Self::Problems => problems(&report.problems, send),
            Self::Lanes => lanes.clone(),
            Self::Graph => graph::body(),
            Self::Steps => reading::part("steps"),
            Self::Log => html! { <pre class="log">{ &report.view.log }</pre> },
        }
    }
}
