//! Small parts that know nothing of irpad.

use irpad_protocol::report::Severity;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::marks::severity_class;

#[derive(PartialEq, Properties)]
pub struct IconProps {
    pub name: &'static str,
}

#[function_component]
pub fn Icon(props: &IconProps) -> Html {
    html! { <span class={classes!("icon", props.name)} aria-hidden="true" /> }
}

#[derive(PartialEq, Properties)]
pub struct BannerProps {
    pub severity: Severity,
    pub text: AttrValue,
    /// Buttons.
    #[prop_or_default]
    pub children: Html,
}

#[function_component]
pub fn Banner(props: &BannerProps) -> Html {
    html! {
        <div class={classes!("banner", severity_class(props.severity))} role={(props.severity == Severity::Error).then_some("alert")}>
            <Icon name="sign" />
            <p>{ &props.text }</p>
            <div class="actions">{ props.children.clone() }</div>
        </div>
    }
}

#[derive(Clone, PartialEq)]
pub struct Tab {
    pub title: &'static str,
    /// A count, and its CSS class.
    pub badge: Option<(usize, &'static str)>,
}

impl Tab {
    pub fn new(title: &'static str) -> Self {
        Self { title, badge: None }
    }
}

#[derive(PartialEq, Properties)]
pub struct TabsProps {
    pub tabs: Vec<Tab>,
    pub selected: Option<usize>,
    pub onselect: Callback<usize>,
}

#[function_component]
pub fn Tabs(props: &TabsProps) -> Html {
    let tab = |(index, tab): (usize, &Tab)| {
        html! {
            <button role="tab" aria-selected={flag(props.selected == Some(index))} onclick={props.onselect.reform(move |_| index)}>
                { tab.title }
                if let Some((count, class)) = tab.badge {
                    <span class={classes!("count", class)}>{ count }</span>
                }
            </button>
        }
    };
    let onkeydown = |event: KeyboardEvent| {
        let tab: Element = event.target_unchecked_into();
        let neighbour = match event.key().as_str() {
            "ArrowLeft" => tab.previous_element_sibling(),
            "ArrowRight" => tab.next_element_sibling(),
            _ => None,
        };
        _ = neighbour.map(|neighbour| neighbour.unchecked_into::<HtmlElement>().focus());
    };
    html! { <div class="tabs" role="tablist" {onkeydown}>{ for props.tabs.iter().enumerate().map(tab) }</div> }
}

#[derive(PartialEq, Properties)]
pub struct MenuProps {
    pub title: Html,
    #[prop_or_default]
    pub class: &'static str,
    #[prop_or_default]
    pub onopen: Callback<()>,
    pub children: Html,
}

/// A button with a drop-down. It closes on Escape, on a click outside, on a submitted form, and on a click
/// on anything of the class `item`.
#[function_component]
pub fn Menu(props: &MenuProps) -> Html {
    let open = use_state(|| false);
    let button = use_node_ref();
    let close = {
        let (open, button) = (open.clone(), button.clone());
        Callback::from(move |()| {
            open.set(false);
            _ = button.cast::<HtmlElement>().map(|button| button.focus());
        })
    };
    let toggle = {
        let (open, onopen) = (open.clone(), props.onopen.clone());
        move |_| {
            onopen.emit(());
            open.set(!*open);
        }
    };
    let onkeydown = when(&close, |event: KeyboardEvent| (event.key() == "Escape").then_some(()));
    let onclick = when(&close, |event: MouseEvent| {
        event.target_dyn_into::<HtmlElement>()?.closest(".item, .backdrop").ok()?.map(drop)
    });
    html! {
        <div class={classes!("menu", props.class)} {onkeydown} {onclick} onsubmit={close.reform(drop)}>
            <button class="quiet" ref={button} aria-expanded={flag(*open)} onclick={toggle}>
                { props.title.clone() }<Icon name="chevron" />
            </button>
            if *open {
                <div class="backdrop" />
                <div class="drop-down">{ props.children.clone() }</div>
            }
        </div>
    }
}

/// A sentence in which code stands between backticks.
pub fn prose(text: &str) -> Html {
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

/// Yew pairs old and new siblings from the end. So a list of changing length must be one node, or what stands before
/// it is made anew, and loses its focus and what was typed.
pub fn one_node(list: impl IntoIterator<Item = Html>) -> Html {
    list.into_iter().collect()
}

/// The value of an ARIA state.
pub fn flag(state: bool) -> &'static str {
    if state { "true" } else { "false" }
}

/// A handler that passes on only the events that mean something.
pub fn when<Event, Meaning: 'static>(
    callback: &Callback<Meaning>,
    meaning: impl Fn(Event) -> Option<Meaning> + 'static,
) -> Callback<Event> {
    let callback = callback.clone();
    Callback::from(move |event| meaning(event).into_iter().for_each(|meaning| callback.emit(meaning)))
}
