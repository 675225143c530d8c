//! The progress of a reduction. Closing the dialog ends it.

use irpad_state::{Event, State};
use yew::prelude::*;

use super::dialog::{self, Dialog};
use super::widgets::{button, sentence};

pub fn dialog(state: &State) -> Html {
    let progress = match &state.reduction {
        Some(reduction) => format!("{}. So far from {}.", reduction.symptom.summary, reduction.tally()),
        None => "Running the test…".into(),
    };
    html! {
        <Dialog label="Reduce" class="share">
            <header><h2>{ "Reducing" }</h2></header>
            <section>
                <progress aria-label="Reducing" />
                <p>{ sentence(&progress) }</p>
                <div class="actions">
                    { button("", "Stop, and open what there is", Event::StopReduction) }
                    <button onclick={|_| dialog::close()}>{ "Cancel" }</button>
                </div>
            </section>
        </Dialog>
    }
}
