//! Drafts in IndexedDB, through `idb-keyval`. A closing page may not finish a save there, so it also writes that to
//! local storage, which is small but takes it at once.

use std::cell::Cell;
use std::rc::Rc;

use gloo::utils::window;
use irpad_protocol::drafts::{Outcome, Save};
use irpad_protocol::{decode, encode};
use irpad_state::{DraftsEvent, Event, Listing};
use js_sys::{Array, JSON, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Storage;

use crate::store;

/// What the key of each rescued save starts with.
const RESCUED: &str = "irpad-rescued-";

#[wasm_bindgen(js_namespace = irpad)]
extern "C" {
    #[wasm_bindgen(js_name = createStore)]
    fn create_store(database: &str, name: &str) -> JsValue;
    #[wasm_bindgen(catch)]
    fn values(store: &JsValue) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch)]
    fn update(key: &str, updater: JsValue, store: &JsValue) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch)]
    fn del(key: &str, store: &JsValue) -> Result<Promise, JsValue>;

    /// A stored `Draft`, of which a save reads only these.
    type Stored;
    #[wasm_bindgen(method, getter)]
    fn saved(this: &Stored) -> f64;
    #[wasm_bindgen(method, getter)]
    fn writer(this: &Stored) -> Option<String>;
}

thread_local! {
    static DRAFTS: JsValue = create_store("irpad", "drafts-v1");
    static HAS_RESCUE_FAILED: Cell<bool> = Cell::default();
}

pub fn list() {
    once_done(
        DRAFTS.with(values),
        Box::new(|records| {
            let records: Array = records.map(JsCast::unchecked_into).unwrap_or_default();
            let stored = records
                .iter()
                .filter_map(|record| decode(&String::from(JSON::stringify(&record).ok()?)))
                .collect();
            DraftsEvent::Listed(Listing { stored, rescued: rescued().unwrap_or_default() })
        }),
    );
}

pub fn save(save: Rc<Save>) {
    let outcome = Rc::new(Cell::new(Outcome::Failed));
    let (saving, decided) = (save.clone(), outcome.clone());
    // It runs inside the transaction, so no other tab comes between the reading and the writing.
    let updater = Closure::once_into_js(move |old: Option<Stored>| -> JsValue {
        let over = |old: &Stored| saving.over(old.saved() as u64, &old.writer().unwrap_or_default());
        decided.set(old.as_ref().map_or(Outcome::Written, over));
        match decided.get() {
            Outcome::Written => JSON::parse(&encode(&saving.draft)).expect("that is JSON"),
            _ => old.into(),
        }
    });
    let updating = DRAFTS.with(|drafts| update(&save.draft.id, updater, drafts));
    once_done(
        updating,
        Box::new(move |done| DraftsEvent::Saved(save, done.map_or(Outcome::Failed, |_| outcome.get()))),
    );
}

pub fn delete(id: &str) {
    _ = DRAFTS.with(|drafts| del(id, drafts));
}

/// The answer is `None` if storage is full or blocked.
fn once_done(request: Result<Promise, JsValue>, event_of: Box<dyn FnOnce(Option<JsValue>) -> DraftsEvent>) {
    spawn_local(async move {
        let answer = match request {
            Ok(promise) => JsFuture::from(promise).await.ok(),
            Err(_) => None,
        };
        store::send(Event::Drafts(event_of(answer)));
    })
}

pub fn rescue(key: &str, save: &Save, replaces: Option<&str>) {
    match local().and_then(|local| local.set_item(&format!("{RESCUED}{key}"), &encode(save)).ok()) {
        Some(()) => replaces.into_iter().for_each(drop_rescued),
        None => HAS_RESCUE_FAILED.set(true),
    }
}

/// Whether a rescue has failed since the last call.
pub fn take_failed_rescue() -> bool {
    HAS_RESCUE_FAILED.take()
}

pub fn drop_rescued(key: &str) {
    _ = local().map(|local| local.remove_item(&format!("{RESCUED}{key}")));
}

fn rescued() -> Option<Vec<(String, Save)>> {
    let local = local()?;
    let read = |index| {
        let key = local.key(index).ok()??;
        let own_part = key.strip_prefix(RESCUED)?.to_owned();
        Some((own_part, decode(&local.get_item(&key).ok()??)?))
    };
    Some((0..local.length().ok()?).filter_map(read).collect())
}

pub fn local() -> Option<Storage> {
    window().local_storage().ok()?
}
