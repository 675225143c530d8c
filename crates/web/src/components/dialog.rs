//! A modal dialog. The browser keeps the focus inside it, closes it on Escape, and gives the focus back.

use irpad_state::Event;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::handlers::on;
use crate::store;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    pub class: &'static str,
    pub children: Html,
}

#[function_component]
pub fn Dialog(Props { label, class, children }: &Props) -> Html {
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), |dialog| _ = dialog.cast().as_ref().map(HtmlDialogElement::show_modal));
    // The content covers the dialog, so a click on the dialog itself is a click on its backdrop.
    let onmousedown = |event: MouseEvent| _ = event.target_dyn_into().as_ref().map(HtmlDialogElement::close);
    html! {
        <dialog key={*label} ref={dialog} class={*class} aria-label={*label} {onmousedown} onclose={on(Event::ShowPopup(None))}>
            <div>{ children.clone() }</div>
        </dialog>
    }
}

/// Unlike removing it, this gives the focus back at once.
pub fn close() {
    let open = crate::browser::focus::find("dialog[open]");
    open.into_iter()
        .for_each(|dialog| wasm_bindgen::JsCast::unchecked_into::<HtmlDialogElement>(dialog).close());
    store::send(Event::ShowPopup(None));
}
