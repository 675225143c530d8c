//! A handle between two parts of the page. It sets `--size` on one of them, as a share of their parent.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// How far an arrow key moves the handle, in pixels.
const STEP: f64 = 24.0;

#[derive(Clone, Copy, PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    /// Whether it sizes the element after it rather than the one before.
    #[prop_or_default]
    pub sizes_next: bool,
    /// Whether the two lie one above the other.
    #[prop_or_default]
    pub stacked: bool,
}

#[function_component]
pub fn Splitter(props: &Props) -> Html {
    let props = *props;
    let percent = use_state_eq(|| 33);
    let move_by = {
        let percent = percent.clone();
        move |handle: &Element, distance| {
            props.resize(handle, distance).into_iter().for_each(|new| percent.set(new))
        }
    };
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
    };
    let onpointermove = {
        let move_by = move_by.clone();
        move |event: PointerEvent| {
            let handle: Element = event.target_unchecked_into();
            if handle.has_pointer_capture(event.pointer_id()) {
                let pointer = if props.stacked { event.client_y() } else { event.client_x() };
                move_by(&handle, f64::from(pointer) - props.extent(&handle).0);
            }
        }
    };
    let onkeydown = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" | "ArrowUp" => move_by(&event.target_unchecked_into(), -STEP),
        "ArrowRight" | "ArrowDown" => move_by(&event.target_unchecked_into(), STEP),
        _ => {}
    };
    html! {
        <div class="splitter" role="separator" tabindex="0" aria-label={props.label} aria-valuenow={percent.to_string()}
            aria-orientation={if props.stacked { "horizontal" } else { "vertical" }} {onpointerdown} {onpointermove} {onkeydown} />
    }
}

impl Props {
    /// Where an element starts, and its size, in the direction that the handle moves.
    fn extent(self, element: &Element) -> (f64, f64) {
        let rect = element.get_bounding_client_rect();
        if self.stacked { (rect.top(), rect.height()) } else { (rect.left(), rect.width()) }
    }

    /// Returns the new share, in percent.
    fn resize(self, handle: &Element, distance: f64) -> Option<u32> {
        let (sized, growth) = match self.sizes_next {
            true => (handle.next_element_sibling()?, -distance),
            false => (handle.previous_element_sibling()?, distance),
        };
        let share = (self.extent(&sized).1 + growth) / self.extent(&handle.parent_element()?).1;
        let permille = (share.clamp(0.1, 0.75) * 1000.0) as u32;
        let size = format!("{}.{}%", permille / 10, permille % 10);
        sized.unchecked_ref::<HtmlElement>().style().set_property("--size", &size).ok()?;
        Some(permille / 10)
    }
}
