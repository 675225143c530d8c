//! The top row: the menus, the verdict, and the way to share.

use irpad_state::{Event, Link, Popup, PresentationEvent, State};
use yew::prelude::*;

use super::handlers::on;
use super::run_bar::{run_bar, status};
use super::widgets::{icon, menu};
use super::{lesson, menus, pass_picker};
use crate::browser::{address, preferences};
use crate::commands::PALETTE_KEYS;
use crate::shortcuts::key_caps;

const THEME: &str = "Switch between light and dark";

pub fn header(state: &State) -> Html {
    if state.is_embedded {
        return embedded_header(state);
    }
    let palette_keys = Vec::from_iter(key_caps(PALETTE_KEYS)).join("+");
    html! {
        <header class="header">
            <h1>{ icon("logo") }{ "irpad" }</h1>
            <nav>
                { menu(state, Popup::Examples, "Examples".into(), menus::examples) }
                { menu(state, Popup::Lessons, "Lessons".into(), lesson::course) }
                { menu(state, Popup::Drafts, "Drafts".into(), menus::drafts) }
                { pass_picker::pass_picker(state) }
            </nav>
            { status() }
            <button class="quiet present" onclick={on(Event::Presentation(PresentationEvent::Start))}>{ icon("screen") }{ "Present" }</button>
            <button class="quiet tool" aria-label="Commands" title={format!("Commands ({palette_keys})")}
                onclick={on(Event::ShowPopup(Some(Popup::Palette)))}>{ icon("search") }</button>
            <button class="quiet tool" aria-label={THEME} title={THEME} onclick={|_| preferences::toggle_theme()}>{ icon("theme") }</button>
            <button class="primary" onclick={on(Event::ShowPopup(Some(Popup::Share)))}>{ icon("link") }{ "Share" }</button>
        </header>
    }
}

fn embedded_header(state: &State) -> Html {
    let href =
        if let Link::Ready(fragment) = &state.share.link { Some(address::full_page(fragment)) } else { None };
    html! {
        <header class="header">
            <h1>{ icon("logo") }<span class="unseen">{ "irpad" }</span></h1>
            { run_bar(state) }
            { status() }
            <a class="button" {href} target="_blank" rel="noopener">{ "Open in irpad" }</a>
        </header>
    }
}
