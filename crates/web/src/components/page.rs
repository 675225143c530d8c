//! The page's layout.

use std::rc::Rc;

use irpad_protocol::report::Severity;
use irpad_state::{DraftsEvent, Event, Link, Pane, Popup, Stage, State, ToastKind};
use yew::prelude::*;

use super::palette::Palette;
use super::splitter::Splitter;
use super::widgets::{banner, button, tab, tabs};
use super::{
    after, before, checks, header, lesson, panel, presenter, printout, reduce, run_bar, share, tools,
};
use crate::commands;

pub fn page(state: &State) -> Html {
    let switch = |&pane: &Pane| tab(title(state, pane).into(), pane == state.pane(), Event::ShowPane(pane));
    let stage = state.stage().map(|stage| match stage {
        _ if stage == Stage::View && state.is_presenting_steps() => "stage-view stage-whole",
        Stage::Test => "stage-test",
        Stage::Both => "stage-both",
        Stage::View => "stage-view",
    });
    html! {
        <>
            <div class={classes!("app", state.is_embedded.then_some("embedded"), stage)}>
                if !state.is_presenting() {
                    { header::header(state) }
                }
                <div>{ banners(state) }{ tools::banners(state) }{ printout::note(state) }</div>
                if !state.is_embedded && !state.is_printout() {
                    <div class="runs">{ run_bar::run_bar(state) }{ tools::opener(state) }</div>
                }
                <main>
                    if let Some(pane) = &state.lesson {
                        { lesson::pane(state, pane) }
                        <Splitter label="Width of the lesson" />
                    }
                    <div class="work">
                        <div class="pane-switcher">{ tabs(state.panes().iter().map(switch).collect()) }</div>
                        <div class="panes" data-shown={state.pane().name()}>
                            { before::before(state) }
                            <Splitter label="Width of the test" />
                            if state.is_printout() {
                                { printout::pane(state) }
                            } else {
                                { after::after(state) }
                                <Splitter label="Width of the directives" sizes_next=true />
                                { checks::checks(state) }
                            }
                        </div>
                        if !state.tabs().is_empty() {
                            <Splitter label="Height of the bottom panel" sizes_next=true stacked=true />
                            { panel::panel(state) }
                        }
                    </div>
                </main>
                { toast(state) }
                { dialog(state) }
            </div>
            if state.is_presenting() {
                { presenter::presenter(state) }
            }
        </>
    }
}

fn title(state: &State, pane: Pane) -> &'static str {
    match pane {
        Pane::After if state.is_dump() => "Steps",
        Pane::After if state.is_printout() => "Failures",
        _ => pane.title(),
    }
}

fn banners(state: &State) -> Html {
    let has_drafts = || !state.drafts.list().is_empty();
    html! {
        <>
            if let Some(error) = state.bad_link {
                { banner(Severity::Error, &format!("Could not open this address: {error}."), html! {
                    if has_drafts() {
                        { button("", "Open your last draft", Event::Drafts(DraftsEvent::OpenNewest)) }
                    } else if !state.is_embedded {
                        { button("", "Open an example", Event::OpenExample(0)) }
                    }
                }) }
            }
            if let Some(cause) = &state.results.failure {
                { banner(
                    Severity::Error,
                    &format!("The engine stopped: {cause}. Your text is safe, and the next edit starts a new engine."),
                    button("", "Try again", Event::Retry),
                ) }
            } else if let Link::Unavailable(reason) = &state.share.link {
                { banner(Severity::Warning, &format!("The address is no longer a link to this work: {reason}."), Html::default()) }
            }
            if state.drafts.cannot_save() {
                { banner(
                    Severity::Warning,
                    "This browser did not let irpad save a draft. Delete old drafts, keep the link, or download the test.",
                    button("", "Show the drafts", Event::ShowPopup(Some(Popup::Drafts))),
                ) }
            }
        </>
    }
}

fn toast(state: &State) -> Html {
    html! {
        <div class="toasts" aria-live="polite">
            if let Some(toast) = &state.toast {
                <div class="toast">
                    { &toast.text }
                    if toast.kind == ToastKind::Undoable {
                        { button("", "Undo", Event::Undo) }
                    }
                </div>
            }
        </div>
    }
}

fn dialog(state: &State) -> Html {
    match state.popup {
        Some(Popup::Share) => share::share(state),
        Some(Popup::Tools) => tools::dialog(state),
        Some(Popup::Reduce) => reduce::dialog(state),
        Some(Popup::Palette) => html! {
            <Palette label="Commands" placeholder="Type a command, an example or a pass" none="No command has those words."
                commands={Rc::new(commands::all(state))} />
        },
        Some(Popup::Outline) => html! {
            <Palette label="Functions" placeholder="Type a function's name, mangled or not" commands={Rc::new(commands::functions(state))}
                none={if state.outline.is_some() { "No function has that in its name." } else { "Working…" }} />
        },
        _ => Html::default(),
    }
}
