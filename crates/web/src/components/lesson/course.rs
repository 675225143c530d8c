//! The Lessons menu.

use irpad_state::{Event, LessonEvent, PresentationEvent, State};
use yew::prelude::*;

use crate::browser::preferences::is_solved;
use crate::components::handlers::on;
use crate::components::widgets::{button, hint, one_node};

pub fn course(state: &State) -> Html {
    let mut numbers = 1..;
    let chapters = state.course.iter().map(|chapter| {
        html! { <div class="chapter"><h2>{ &chapter.name }</h2>{ for chapter.titles.iter().zip(&mut numbers).map(item) }</div> }
    });
    html! {
        <div id="lesson-list">
            { if state.course.is_empty() { hint("Loading the course…") } else { one_node(chapters) } }
            <div class="chapter extras">
                { button("item", "Write a lesson", Event::Lesson(LessonEvent::Write)) }
                { button("item", "Start a presentation", Event::Presentation(PresentationEvent::Start)) }
            </div>
        </div>
    }
}

fn item((title, number): (&String, u32)) -> Html {
    html! {
        <button class="item" onclick={on(Event::Lesson(LessonEvent::Open(title.clone())))}>
            <span class="number">{ number }</span>{ " " }{ title }
            if is_solved(title) {
                <span class="icon sign is-pass" role="img" aria-label="(solved)" />
            }
        </button>
    }
}
