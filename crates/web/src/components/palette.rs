//! The command palette: everything that the page can do, found by a few letters, each with its shortcut.

use std::rc::Rc;

use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::dialog::{self, Dialog};
use super::widgets::flag;
use crate::app::Sender;
use crate::shortcuts::{Command, key_caps};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub commands: Rc<Vec<Command>>,
    pub send: Sender,
}

#[function_component]
pub fn Palette(Props { commands, send }: &Props) -> Html {
    let (typed, chosen, chosen_row) = (use_state(String::new), use_state(|| 0usize), use_node_ref());
    let found = matching(commands, &typed);
    let at = (*chosen).min(found.len().saturating_sub(1));
    use_effect_with((at, chosen_row.clone()), |(_, row)| {
        let options = web_sys::ScrollIntoViewOptions::new();
        options.set_block(web_sys::ScrollLogicalPosition::Nearest);
        row.cast::<Element>()
            .into_iter()
            .for_each(|row| row.scroll_into_view_with_scroll_into_view_options(&options))
    });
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
            <div role="option" aria-selected={flag(is_chosen)} id={is_chosen.then_some("chosen-command")}
                ref={if is_chosen { chosen_row.clone() } else { NodeRef::default() }} onclick={run(command).reform(drop)}>
                <span>{ &command.title }</span>
                for cap in key_caps(&command.keys) {
                    <kbd>{ cap }</kbd>
                }
            </div>
        }
    };
    html! {
        <Dialog label="Commands" class="palette" {send}>
            <input role="combobox" aria-label="Command" aria-expanded={flag(!found.is_empty())} aria-controls="commands"
                aria-activedescendant={(!found.is_empty()).then_some("chosen-command")}
                placeholder="Type a command, an example or a pass" spellcheck="false" autocomplete="off" {oninput} {onkeydown} />
            <div role="listbox" id="commands" aria-label="Commands" tabindex="0" hidden={found.is_empty()}>
                { for found.iter().enumerate().map(row) }
            </div>
            <p class="hint" hidden={!found.is_empty()}>{ "No command has those words." }</p>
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
        let title = command.title.to_ascii_lowercase();
        let starts = |word| title.split([' ', '-']).any(|part| part.starts_with(word));
        let words = || typed.split_ascii_whitespace();
        words().all(|word| title.contains(word)).then(|| words().all(starts))
    };
    let ranked = |best| commands.iter().filter(move |command| rank(command) == Some(best));
    ranked(true).chain(ranked(false)).collect()
}
