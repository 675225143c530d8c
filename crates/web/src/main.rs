//! The playground's page. `app` holds the state and decides; `components` draw it; the rest are its ties to
//! the browser. It knows nothing of IR or FileCheck beyond the records in `irpad-protocol`.

mod app;
mod assistant;
mod components;
mod editor;
mod engine;
mod examples;
mod keep;
mod marks;
mod preferences;
mod shortcuts;
mod site;
mod worker;
mod workspace;

fn main() {
    preferences::apply();
    yew::Renderer::<app::App>::new().render();
}
