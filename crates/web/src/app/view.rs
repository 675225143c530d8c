//! The page's layout.

use std::rc::Rc;

use irpad_protocol::report::{Severity, Verdict};
use yew::prelude::*;

use super::commands::PALETTE_KEYS;
use super::{App, Dialog, Msg, Pane};
use crate::components::{
    After, Banner, Before, Checks, DraftsMenu, ExamplesMenu, Icon, LanesView, Palette, Panel, PassPicker,
    RunBar, ShareDialog, Splitter, StatusPill, Tab, Tabs, ToastView, badge,
};
use crate::keep::{Link, address};
use crate::{preferences, shortcuts};

impl App {
    pub(super) fn page(&self) -> Html {
        let (send, report) = (&self.send, &self.results.report);
        html! {
            <div class={classes!("app", self.is_embedded.then_some("embedded"))}>
                { if self.is_embedded { self.embedded_header() } else { self.header() } }
                <div>{ self.banners() }</div>
                if !self.is_embedded {
                    <RunBar {report} {send} />
                }
                <main>
                    { self.lesson_pane() }
                    <div class="work">
                        { self.pane_switcher() }
                        { self.panes() }
                        <Splitter label="Height of the bottom panel" sizes_next=true stacked=true />
                        { self.panel() }
                    </div>
                </main>
                <ToastView toast={self.toast.clone()} {send} />
                { self.dialog() }
            </div>
        }
    }

    fn dialog(&self) -> Html {
        match self.dialog {
            Some(Dialog::Share) => {
                html! { <ShareDialog workspace={self.workspace()} link={self.keeper.link.clone()} /> }
            }
            Some(Dialog::Palette) => {
                html! { <Palette commands={Rc::new(self.commands())} send={&self.send} /> }
            }
            None => Html::default(),
        }
    }

    fn status(&self) -> Html {
        let results = &self.results;
        let (verdict, summary) = match &results.failure {
            Some(_) => (Some(Verdict::Error), "The engine stopped".into()),
            None if results.report.runs.is_empty() => (None, "Working…".into()),
            None => (Some(results.report.verdict()), results.report.summary()),
        };
        html! { <StatusPill {verdict} {summary} working={!results.current} /> }
    }

    fn embedded_header(&self) -> Html {
        let href = if let Link::Ready(fragment) = &self.keeper.link {
            Some(address::full_page(fragment))
        } else {
            None
        };
        html! {
            <header class="header">
                <h1><Icon name="logo" /><span class="unseen">{ "irpad" }</span></h1>
                <RunBar report={&self.results.report} send={&self.send} />
                { self.status() }
                <a class="button" {href} target="_blank" rel="noopener">{ "Open in irpad" }</a>
            </header>
        }
    }

    fn header(&self) -> Html {
        let (send, results) = (&self.send, &self.results);
        let show = |dialog| send.reform(move |_| Msg::ShowDialog(Some(dialog)));
        html! {
            <header class="header">
                <h1><Icon name="logo" />{ "irpad" }</h1>
                <nav>
                    <ExamplesMenu {send} />
                    { self.lessons_menu() }
                    <DraftsMenu current={self.keeper.draft_id().map(String::from)} name={self.keeper.draft_name().to_owned()} {send} />
                    <PassPicker pipeline={results.report.view.passes.clone()} passes={&self.passes} {send} />
                </nav>
                { self.status() }
                { self.present_button() }
                <button class="quiet tool" aria-label="Commands" title={format!("Commands ({})", shortcuts::key_caps(PALETTE_KEYS).collect::<Vec<_>>().join("+"))}
                    onclick={show(Dialog::Palette)}><Icon name="search" /></button>
                <button class="quiet tool" aria-label="Switch between light and dark" title="Switch between light and dark"
                    onclick={|_| preferences::toggle_theme()}><Icon name="theme" /></button>
                <button class="primary" onclick={show(Dialog::Share)}><Icon name="link" />{ "Share" }</button>
            </header>
        }
    }

    fn banners(&self) -> Html {
        let send = &self.send;
        let instead = if self.keeper.draft_id().is_some() { "your last draft" } else { "an example" };
        html! {
            <>
                if let Some(error) = self.bad_link {
                    <Banner severity={Severity::Error} text={format!("Could not open this address: {error}. Below is {instead}.")}>
                        <button onclick={send.reform(|_| Msg::DismissBadLink)}>{ "Dismiss" }</button>
                    </Banner>
                }
                if let Some(cause) = &self.results.failure {
                    <Banner severity={Severity::Error}
                        text={format!("The engine stopped: {cause}. Your text is safe, and the next edit starts a new engine.")}>
                        <button onclick={send.reform(|_| Msg::Retry)}>{ "Try again" }</button>
                    </Banner>
                }
                if let (Link::Unavailable(reason), None) = (&self.keeper.link, &self.results.failure) {
                    <Banner severity={Severity::Warning} text={format!("The address is no longer a link to this work: {reason}.")} />
                }
                if self.keeper.cannot_save {
                    <Banner severity={Severity::Warning} text="This browser did not let irpad save a draft. Keep the link, or download the test." />
                }
            </>
        }
    }

    fn panel(&self) -> Html {
        let (send, meaning) = (&self.send, &self.meaning);
        let lanes = html! {
            <LanesView lanes={meaning.lanes.clone()} chosen={self.attachments.lanes.clone()} steps={meaning.steps}
                refinement={meaning.refinement.clone()} {send} />
        };
        let badge =
            if self.has_rewrite() { badge(meaning.refinement.as_deref(), send) } else { Html::default() };
        html! { <Panel open={self.panel} workspace={self.workspace()} {lanes} {badge} /> }
    }

    fn pane_switcher(&self) -> Html {
        let panes = Pane::all(self.is_lesson);
        let tabs: Vec<_> = panes.iter().map(|pane| Tab::new(pane.title())).collect();
        let onselect = self.send.reform(|index: usize| Msg::ShowPane(panes[index]));
        let selected = panes.iter().position(|&pane| pane == self.pane());
        html! { <div class="pane-switcher"><Tabs {tabs} {selected} {onselect} /></div> }
    }

    fn panes(&self) -> Html {
        let (send, results) = (&self.send, &self.results);
        let report = &results.report;
        html! {
            <div class="panes" data-shown={self.pane().name()}>
                <Before editor={self.test.clone()} {send} />
                <Splitter label="Width of the test" />
                <After workspace={self.workspace()} shown={&results.shown} stale={results.stale}
                    own={self.attachments.after.as_ref().map(|_| self.meaning.own_after.clone())} />
                <Splitter label="Width of the directives" sizes_next=true />
                <Checks {report} selected={results.selected} {send} />
            </div>
        }
    }
}
