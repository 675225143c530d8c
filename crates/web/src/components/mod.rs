//! The parts of the page. Each is a function of the state, and sends events.

mod after;
mod before;
mod checks;
mod compare;
mod dialog;
mod explanation;
mod graph;
mod handlers;
mod header;
mod lanes;
mod lesson;
mod menus;
mod page;
mod palette;
mod panel;
mod pass_picker;
mod presenter;
mod printout;
mod problems;
mod recording;
mod reduce;
mod run_bar;
mod share;
mod splitter;
mod steps;
mod tools;
mod widgets;

pub use checks::phrase;
pub use handlers::on;
pub use page::page;
