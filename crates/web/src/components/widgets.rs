//! Small parts that many others use.

use std::any::Any;
use std::rc::Rc;

use irpad_protocol::report::Severity;
use irpad_state::{Event, Popup, State};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::handlers::on;
use crate::browser::{files, focus};
use crate::store;
use crate::tones::severity_class;

pub fn icon(name: &'static str) -> Html {
    html! { <span class={classes!("icon", name)} aria-hidden="true" /> }
}

pub fn hint(text: &str) -> Html {
    html! { <p class="hint">{ text }</p> }
}

/// `class` may be empty.
pub fn button(class: &'static str, title: &str, event: Event) -> Html {
    html! { <button {class} onclick={on(event)}>{ title }</button> }
}

pub fn toggle(title: &str, is_on: bool, event: Event) -> Html {
    html! { <button class="quiet" aria-pressed={flag(is_on)} onclick={on(event)}>{ title }</button> }
}

pub fn banner(severity: Severity, text: &str, buttons: Html) -> Html {
    html! {
        <div class={classes!("banner", severity_class(severity))} role={(severity == Severity::Error).then_some("alert")}>
            { icon("sign") }
            <p>{ text }</p>
            <div class="actions">{ buttons }</div>
        </div>
    }
}

/// A button that asks for a file.
pub fn file_chooser(title: &'static str, class: &'static str, take: files::Taker) -> Html {
    let onchange = move |event: yew::Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            take(file);
        }
        // So that choosing the same file again is a change.
        input.set_value("");
    };
    html! { <label class={classes!("button", class)}>{ title }<input type="file" class="unseen" {onchange} /></label> }
}

pub fn tab(title: Html, is_selected: bool, event: Event) -> Html {
    html! { <button role="tab" aria-selected={flag(is_selected)} onclick={on(event)}>{ title }</button> }
}

pub fn tabs(tabs: Html) -> Html {
    let onkeydown = |event: KeyboardEvent| {
        let tab: Element = event.target_unchecked_into();
        let neighbour = match event.key().as_str() {
            "ArrowLeft" => tab.previous_element_sibling(),
            "ArrowRight" => tab.next_element_sibling(),
            _ => None,
        };
        _ = neighbour.map(|neighbour| neighbour.unchecked_into::<HtmlElement>().focus());
    };
    html! { <div class="tabs" role="tablist" {onkeydown}>{ tabs }</div> }
}

/// A button with a drop-down. It closes on Escape, on a click outside, on a submitted form, and on a click on
/// anything of the class `item`.
pub fn menu(state: &State, popup: Popup, title: Html, items: fn(&State) -> Html) -> Html {
    fn close() {
        focus::first(".menu > [aria-expanded=true]");
        store::send(Event::ShowPopup(None));
    }
    let is_open = state.popup == Some(popup);
    let onclick = |event: MouseEvent| {
        if let Ok(Some(_)) = event.target_unchecked_into::<Element>().closest(".item, .backdrop") {
            close();
        }
    };
    let onkeydown = |event: KeyboardEvent| {
        if event.key() == "Escape" {
            event.prevent_default();
            close();
        }
    };
    html! {
        <div class="menu">
            <button class="quiet" aria-expanded={flag(is_open)} onclick={on(Event::ShowPopup((!is_open).then_some(popup)))}>
                { title }{ icon("chevron") }
            </button>
            if is_open {
                <div {onclick} {onkeydown} onsubmit={|_| close()}>
                    <div class="backdrop" />
                    <div class="drop-down">{ items(state) }</div>
                </div>
            }
        </div>
    }
}

#[derive(Properties)]
struct MemoProps {
    record: Rc<dyn Any>,
    details: [u32; 2],
    draw: fn(&State) -> Html,
}

/// Comparing two records would take as long as drawing one.
impl PartialEq for MemoProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.record, &other.record) && self.details == other.details
    }
}

#[function_component]
fn Memo(props: &MemoProps) -> Html {
    store::read(props.draw)
}

/// A large part that is drawn again only for another record, or other details. It must read nothing else.
pub fn memo(record: Rc<dyn Any>, details: [u32; 2], draw: fn(&State) -> Html) -> Html {
    html! { <Memo {record} {details} {draw} /> }
}

#[derive(PartialEq, Properties)]
struct InSightProps {
    selector: &'static str,
    version: usize,
}

#[function_component]
fn InSight(&InSightProps { selector, version }: &InSightProps) -> Html {
    use_effect_with(version, move |_| {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        focus::find(selector)
            .into_iter()
            .for_each(|element| element.scroll_into_view_with_scroll_into_view_options(&options))
    });
    Html::default()
}

/// Draws nothing. It scrolls an element into sight at first, and again for each new `version`.
pub fn keep_in_sight(selector: &'static str, version: usize) -> Html {
    html! { <InSight {selector} {version} /> }
}

/// A sentence in which code stands between backticks.
pub fn sentence(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 {
            html! { <code class="quoted">{ part }</code> }
        } else {
            html! { part }
        }
    };
    if text.matches('`').count().is_multiple_of(2) {
        text.split('`').enumerate().map(part).collect()
    } else {
        html! { text }
    }
}

/// "a", "a and b", or "a, b and c".
pub fn listed(items: &[String]) -> String {
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// With a comma between the thousands.
pub fn grouped(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// Yew pairs old and new siblings from the end. So a list of changing length must be one node, or what stands before
/// it is made anew, and loses its focus and what was typed.
pub fn one_node(list: impl IntoIterator<Item = Html>) -> Html {
    list.into_iter().collect()
}

/// The value of an ARIA state.
pub fn flag(state: bool) -> &'static str {
    if state { "true" } else { "false" }
}
