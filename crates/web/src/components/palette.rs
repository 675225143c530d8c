//! A list that a few letters search: everything that the page can do, or the module's functions.

use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::dialog::{self, Dialog};
use super::widgets::{flag, keep_in_sight};
use crate::commands::Command;
use crate::shortcuts::key_caps;

const MAX_LISTED: usize = 200;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    pub placeholder: &'static str,
    /// What an empty list says.
    pub none: &'static str,
    pub commands: Rc<Vec<Command>>,
}

#[function_component]
pub fn Palette(Props { label, placeholder, none, commands }: &Props) -> Html {
    let (typed, chosen) = (use_state(String::new), use_state(|| 0usize));
    let mut found = matching(commands, &typed);
    let more = found.drain(found.len().min(MAX_LISTED)..).count();
    let at = (*chosen).min(found.len().saturating_sub(1));
    let oninput = {
        let (typed, chosen) = (typed.setter(), chosen.setter());
        move |event: InputEvent| {
            typed.set(event.target_unchecked_into::<HtmlInputElement>().value());
            chosen.set(0);
        }
    };
    let (count, action) = (found.len().max(1), found.get(at).map(|command| run(command)));
    let onkeydown = move |event: KeyboardEvent| {
        match (event.key().as_str(), &action) {
            ("ArrowDown", _) => chosen.set((at + 1) % count),
            ("ArrowUp", _) => chosen.set((at + count - 1) % count),
            ("Enter", Some(action)) => action.emit(()),
            _ => return,
        }
        event.prevent_default();
    };
    let row = |(index, command): (usize, &&Command)| {
        let is_chosen = index == at;
        html! {
            <div role="option" aria-selected={flag(is_chosen)} id={is_chosen.then_some("chosen-command")} onclick={run(command).reform(drop)}>
                <span>{ &command.title }<small>{ &command.detail }</small></span>
                for (tone, tag) in &command.tags {
                    <b class={classes!("tag", *tone)}>{ *tag }</b>
                }
                for cap in key_caps(&command.keys) {
                    <kbd>{ cap }</kbd>
                }
            </div>
        }
    };
    html! {
        <Dialog label={*label} class="palette">
            <input role="combobox" aria-label={label.trim_end_matches('s')} aria-expanded={flag(!found.is_empty())} aria-controls="commands"
                aria-activedescendant={(!found.is_empty()).then_some("chosen-command")}
                placeholder={*placeholder} spellcheck="false" autocomplete="off" {oninput} {onkeydown} />
            <div role="listbox" id="commands" aria-label={*label} tabindex="0" hidden={found.is_empty()}>
                { for found.iter().enumerate().map(row) }
            </div>
            <p class="hint" hidden={!found.is_empty() && more == 0}>{ if more > 0 { format!("Type to find {more} more.") } else { none.to_string() } }</p>
            { keep_in_sight("#chosen-command", at) }
        </Dialog>
    }
}

/// The dialog goes first, so that the command finds the focus where it was, and may move it.
fn run(command: &Command) -> Callback<()> {
    command.run.reform(|()| dialog::close())
}

/// Those with a word that starts with each typed word, then those that have them anywhere.
fn matching<'a>(commands: &'a [Command], typed: &str) -> Vec<&'a Command> {
    let typed = typed.to_ascii_lowercase();
    let rank = |command: &Command| {
        let title = [&*command.title, &command.detail].join(" ").to_ascii_lowercase();
        let starts = |word| title.split([' ', '-']).any(|part| part.starts_with(word));
        let words = || typed.split_ascii_whitespace();
        words().all(|word| title.contains(word)).then(|| words().all(starts))
    };
    let ranked = |best| commands.iter().filter(move |command| rank(command) == Some(best));
    ranked(true).chain(ranked(false)).collect()
}
