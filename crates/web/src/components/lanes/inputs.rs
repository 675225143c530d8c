//! A row of controls for each input.

use irpad_protocol::meaning::{Control, Input};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::components::widgets::flag;

/// `entries` are the inputs that the user has set, and `set` replaces them.
pub fn inputs(inputs: &[Input], entries: &str, set: &Callback<String>) -> Html {
    let row = |input: &Input| {
        let (changed, entries) = (input.clone(), entries.to_owned());
        let set_cell =
            set.reform(move |(index, text): (usize, String)| changed.with_cell(index, &text, &entries));
        html! {
            <tr>
                <th scope="row">{ &input.label }</th>
                <td><div class="cells">{ for (0..input.cells.len()).map(|index| control(input, index, &set_cell)) }</div></td>
            </tr>
        }
    };
    html! { <table>{ for inputs.iter().map(row) }</table> }
}

fn control(input: &Input, index: usize, set_cell: &Callback<(usize, String)>) -> Html {
    let text = input.cells[index].clone();
    let label =
        if input.open.is_empty() { input.label.clone() } else { format!("{} lane {index}", input.label) };
    let typed = set_cell
        .reform(move |event: Event| (index, event.target_unchecked_into::<HtmlInputElement>().value()));
    match input.control {
        Control::Bits => {
            let is_set = text == "true";
            let onclick = set_cell.reform(move |_| (index, (!is_set).to_string()));
            html! { <button class="cell" aria-label={label} aria-pressed={flag(is_set)} {onclick}>{ text }</button> }
        }
        Control::Slider { min, max } => html! {
            <>
                <input type="range" aria-label={label} min={min.to_string()} max={max.to_string()} value={text.clone()}
                    oninput={typed.reform(Event::from)} />
                <span class="slider-value">{ text }</span>
            </>
        },
        Control::Text => html! { <TextCell {text} {label} onchange={typed} /> },
    }
}

#[derive(PartialEq, Properties)]
struct TextCellProps {
    text: String,
    label: String,
    onchange: Callback<Event>,
}

/// Yew would set `value` at each drawing, over what is being typed.
#[function_component]
fn TextCell(TextCellProps { text, label, onchange }: &TextCellProps) -> Html {
    let input = use_node_ref();
    use_effect_with((text.clone(), input.clone()), |(text, input)| {
        input.cast::<HtmlInputElement>().into_iter().for_each(|input| input.set_value(text))
    });
    let class = classes!("cell", (text.len() > 12).then_some("wide"));
    html! { <input ref={input} {class} aria-label={label.clone()} spellcheck="false" {onchange} /> }
}
