//! The results of `opt` for one text, kept for the next, so that an edit to comments reads and transforms nothing.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::transform::{Phase, Transformed};
use crate::JobKey;

/// A result also depends on the host's settings, so new settings need new `KeptRuns`.
#[derive(Default)]
pub struct KeptRuns {
    entries: RefCell<Vec<Entry>>,
    count: Cell<usize>,
}

struct Entry {
    key: JobKey,
    result: Transformed,
    /// Whether the present text has asked for it.
    is_used: bool,
}

impl KeptRuns {
    /// Forgets what the last text did not ask for.
    pub fn start_next_text(&self) {
        self.entries.borrow_mut().retain_mut(|entry| std::mem::take(&mut entry.is_used));
    }

    /// How often `opt` has had to run.
    pub fn count(&self) -> usize {
        self.count.get()
    }

    pub(super) fn result_of(&self, key: JobKey, run: &dyn Fn() -> Transformed) -> Transformed {
        let mut entries = self.entries.borrow_mut();
        if let Some(entry) = entries.iter_mut().find(|entry| entry.key == key) {
            if !entry.key.input.is_placed_like(&key.input) {
                move_result(entry, &key);
            }
            (entry.key, entry.is_used) = (key, true);
            return entry.result.clone();
        }
        // The command's result for the last text makes room before the new one is built.
        entries.retain(|entry| entry.is_used || entry.key.argv != key.argv);
        self.count.set(self.count.get() + 1);
        let result = run();
        // After an error the parser looks at whole lines, comments and all.
        if result.phase != Phase::Parsing {
            entries.push(Entry { key, result: result.clone(), is_used: true });
        }
        result
    }
}

/// The modules are copied only if an earlier record still holds them.
fn move_result(Entry { key, result, .. }: &mut Entry, to: &JobKey) {
    let moved = &|span| key.input.follow(span, &to.input);
    result.record.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.move_spans(moved));
    let input = result.record.replay.as_mut().map(|replay| &mut replay.input);
    for module in result.outcome.iter_mut().chain(input) {
        Rc::make_mut(module).move_spans(moved);
    }
}
