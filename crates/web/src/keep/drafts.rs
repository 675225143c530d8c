//! The Rust side of `www/src/drafts.ts`.

use std::cell::Cell;

use irpad_protocol::permalink::Work;
use js_sys::{Array, Date, Math, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::{Opened, address};

#[wasm_bindgen(js_namespace = irpad)]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Draft;

    #[wasm_bindgen(method, getter)]
    pub fn id(this: &Draft) -> String;
    #[wasm_bindgen(method, getter)]
    fn title(this: &Draft) -> String;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Draft) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn saved(this: &Draft) -> f64;
    #[wasm_bindgen(method, getter)]
    fn work(this: &Draft) -> String;

    #[wasm_bindgen(js_name = listDrafts)]
    fn list_drafts() -> Promise;
    #[wasm_bindgen(js_name = saveDraft)]
    fn save_draft(id: &str, title: &str, name: &str, work: &str, saved: f64, last_seen: f64) -> Promise;
    /// For a page that is about to go: puts unfinished saves where the next page finds them.
    #[wasm_bindgen(js_name = rescueDrafts, catch)]
    pub fn rescue() -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = deleteDraft)]
    fn delete_draft(id: &str) -> Promise;
}

/// The draft that the open work is saved to.
pub struct Slot {
    pub id: String,
    /// Empty until the user gives one.
    pub name: String,
    /// When the version that this tab knows was saved.
    last_seen: Cell<f64>,
}

impl Slot {
    pub fn new(name: String) -> Self {
        let id = format!("{:x}", (Math::random() * 2f64.powi(53)) as u64);
        Self { id, name, last_seen: Cell::new(0.0) }
    }

    /// Starts at once. Gives `false` if another tab has saved in between, and `None` if storage fails.
    pub fn save(&self, work: &Work) -> impl Future<Output = Option<bool>> + use<> {
        let now = Date::now().max(self.last_seen.get() + 1.0);
        let last_seen = self.last_seen.replace(now);
        let saving = JsFuture::from(save_draft(
            &self.id,
            title(&work.text),
            &self.name,
            &work.to_json(),
            now,
            last_seen,
        ));
        async { saving.await.ok()?.as_bool() }
    }
}

impl Draft {
    pub fn label(&self) -> String {
        self.name().filter(|name| !name.is_empty()).unwrap_or_else(|| self.title())
    }

    pub fn open(&self) -> Option<Opened> {
        let draft = Some(Slot {
            id: self.id(),
            name: self.name().unwrap_or_default(),
            last_seen: Cell::new(self.saved()),
        });
        Some(Opened { draft, ..Opened::new(Work::from_json(self.work().as_bytes())?) })
    }

    pub async fn delete(&self) {
        _ = JsFuture::from(delete_draft(&self.id())).await;
    }
}

/// The newest comes first. A page in another's frame has none.
pub async fn list() -> Vec<Draft> {
    if address::is_embedded() {
        return Vec::new();
    }
    let drafts = JsFuture::from(list_drafts()).await.map(Array::unchecked_from_js).unwrap_or_default();
    drafts.iter().map(Draft::unchecked_from_js).collect()
}

/// The name of the first function or, failing that, the first words.
fn title(text: &str) -> &str {
    let function =
        |line| str::strip_prefix(line, "define ")?.split('(').find_map(|part| Some(&part[part.find('@')?..]));
    let title =
        text.lines().find_map(function).or_else(|| text.trim_start().lines().next()).unwrap_or("Empty");
    &title[..title.floor_char_boundary(60)]
}
