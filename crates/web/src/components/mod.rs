//! The parts of the page. Each draws its properties and tells the app what the user did.

mod after;
mod before;
mod checks;
mod clipboard;
mod dialog;
mod explanation;
pub mod files;
mod graph;
mod lanes;
mod menus;
mod palette;
mod panel;
mod pass_picker;
mod problems;
mod reading;
mod recording;
mod run_bar;
mod share;
mod splitter;
mod toast;
mod widgets;

pub use after::After;
pub use before::Before;
pub use checks::Checks;
pub use lanes::{LanesView, badge};
pub use menus::{DraftsMenu, ExamplesMenu};
pub use palette::Palette;
pub use panel::{PAGES as PANEL_PAGES, Panel, PanelPage};
pub use pass_picker::PassPicker;
pub use run_bar::{RunBar, StatusPill};
pub use share::ShareDialog;
pub use splitter::Splitter;
pub use toast::{Toast, ToastView};
pub use widgets::{Banner, Icon, Menu, Tab, Tabs};
