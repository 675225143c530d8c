//! The playground's page: `irpad-state` in a browser. It decides nothing.
//!
//! `store` hands events to the state and carries out its effects through `browser`. `components` draw the state,
//! and `editors` draw it onto what Yew does not own: the texts and the graphs.

mod browser;
mod commands;
mod components;
mod editors;
mod scripts;
mod shortcuts;
mod store;
mod tones;

use irpad_state::Event;

fn main() {
    browser::preferences::apply();
    browser::address::take_secret();
    browser::listen();
    store::send(Event::Arrived(browser::address::current()));
    yew::Renderer::<store::App>::new().render();
}
