//! The bar at the foot of a presentation, which takes the place of the header.

use irpad_state::{Event, PresentationEvent, Stage, State, Tab};
use yew::prelude::*;

use super::run_bar::status;
use super::widgets::toggle;
use crate::browser::slides;

pub fn presenter(state: &State) -> Html {
    let control = |class: &'static str, title: &str, key: &str, event| {
        html! { <button {class} onclick={move |_| slides::send(event)}>{ title }<kbd aria-hidden="true">{ key }</kbd></button> }
    };
    let on_stage = state.tab().filter(|_| state.stage() == Some(Stage::View));
    let switch = |tab: Option<Tab>| {
        toggle(
            tab.map_or("Test", Tab::title),
            tab == on_stage,
            Event::Presentation(PresentationEvent::Show(tab)),
        )
    };
    let views = [Tab::Steps, Tab::Lanes, Tab::Graph].into_iter().filter(|tab| state.tabs().contains(tab));
    let slide = state.slide().filter(|_| !state.is_presenting_steps());
    html! {
        <nav class="presenter" aria-label="Presentation">
            <h1 class="unseen">{ "irpad" }</h1>
            { control("", "Back", "←", PresentationEvent::Back) }
            { control("forward", "Forward", "→", PresentationEvent::Forward) }
            <span class="counter" aria-live="polite">{ slide.map(|(slide, count)| format!("Part {} of {count}", slide + 1)) }</span>
            <div class="kinds" role="group" aria-label="On the stage">{ for [None].into_iter().chain(views.map(Some)).map(switch) }</div>
            { status() }
            { control("", "Leave", "Esc", PresentationEvent::Leave) }
        </nav>
    }
}
