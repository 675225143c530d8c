//! A row of controls for each input.

use irpad_protocol::meaning::{CellEdit, Control, Input, Lanes};
use irpad_state::{Event, LanesEvent};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::execution::width_class;
use crate::components::handlers::{on, when};
use crate::components::widgets::flag;

/// That of the longest 64-bit number. A longer text gets a row to itself.
const MAX_CELL_BYTES: usize = 20;

/// A new `version` puts the value that is run back into each cell.
pub fn inputs(lanes: &Lanes, version: u32) -> Html {
    let row = |input: &Input| {
        let cell = |(index, text): (usize, &String)| {
            control(
                input,
                CellEdit {
                    function: lanes.function.clone(),
                    input: input.name.clone(),
                    index,
                    text: text.clone(),
                },
                version,
            )
        };
        html! {
            <tr>
                <th scope="row">{ &input.label }</th>
                <td><div class="cells">{ for input.cells.iter().enumerate().map(cell) }</div></td>
            </tr>
        }
    };
    let cells =
        lanes.inputs.iter().flat_map(|input| &input.cells).filter(|cell| cell.len() <= MAX_CELL_BYTES);
    html! { <table class={width_class(cells.map(String::as_str))}>{ for lanes.inputs.iter().map(row) }</table> }
}

/// `cell` has the text that is run now.
fn control(input: &Input, cell: CellEdit, version: u32) -> Html {
    let label =
        if input.is_list { format!("{} lane {}", input.label, cell.index) } else { input.label.clone() };
    let text = cell.text.clone();
    let set = move |text| Event::Lanes(LanesEvent::SetCell(CellEdit { text, ..cell.clone() }));
    if input.control == Control::Bits {
        let is_set = text == "true";
        return html! { <button class="cell" aria-label={label} aria-pressed={flag(is_set)} onclick={on(set((!is_set).to_string()))}>{ text }</button> };
    }
    let typed =
        when(move |event: yew::Event| Some(set(event.target_unchecked_into::<HtmlInputElement>().value())));
    html! { <Field control={input.control} {text} {label} {version} {typed} /> }
}

#[derive(PartialEq, Properties)]
struct FieldProps {
    control: Control,
    text: String,
    label: String,
    version: u32,
    typed: Callback<yew::Event>,
}

/// Yew would set `value` at each drawing, over what is being typed or dragged.
#[function_component]
fn Field(FieldProps { control, text, label, version, typed }: &FieldProps) -> Html {
    let input = use_node_ref();
    use_effect_with((text.clone(), *version, input.clone()), |(text, _, input)| {
        input.cast::<HtmlInputElement>().into_iter().for_each(|input| input.set_value(text))
    });
    match control {
        Control::Slider { min, max } => html! {
            <>
                <input ref={input} type="range" aria-label={label.clone()} min={min.to_string()} max={max.to_string()} oninput={typed.reform(yew::Event::from)} />
                <span class="slider-value">{ text }</span>
            </>
        },
        _ => {
            html! { <input ref={input} class={classes!("cell", (text.len() > MAX_CELL_BYTES).then_some("wide"))} aria-label={label.clone()} spellcheck="false" onchange={typed} /> }
        }
    }
}
