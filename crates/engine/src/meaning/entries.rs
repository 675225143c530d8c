//! The work's inputs for one function, entry by entry, so that a bad entry spoils no other.

use irpad_interp::{Inputs, Stop};
use irpad_ir::{GlobalId, Module};
use irpad_protocol::meaning::Input;
use irpad_protocol::permalink::Work;

/// Each entry is tried together with the good ones, so the time to sort them out grows with their square.
const MAX_SORTED_ENTRIES: usize = 200;

const SEPARATORS: [char; 2] = [';', '\n'];
const PUNCTUATION: [char; 7] = [',', '<', '>', '[', ']', '{', '}'];

pub struct Entries<'a> {
    module: &'a Module,
    function: GlobalId,
    name: &'a str,
    all: Vec<Entry>,
}

/// An argument has the name that [`Inputs::names`] gives it, however the work spells it.
#[derive(Clone)]
struct Entry {
    name: String,
    value: String,
}

impl<'a> Entries<'a> {
    /// There are none if the work's inputs are for another function.
    pub fn of(work: &Work, module: &'a Module, function: GlobalId, name: &'a str) -> Self {
        let text =
            work.lanes.as_ref().filter(|lanes| lanes.function == name).map_or("", |lanes| &lanes.inputs);
        let (arguments, mut next) = (Inputs::names(module, function), 0);
        let entry = |entry: &str| {
            let (name, value) = entry.split_once('=').unwrap_or(("", entry));
            let name = name.trim();
            let position = match name.strip_prefix('#') {
                _ if name.is_empty() => Some(next),
                Some(number) => number.parse().ok(),
                None => arguments.iter().position(|known| known == name.trim_start_matches('%')),
            };
            next = position.map_or(next, |position: usize| position.saturating_add(1));
            let name = position.map_or_else(
                || name.to_owned(),
                |position| arguments.get(position).cloned().unwrap_or_else(|| format!("#{position}")),
            );
            Entry { name, value: value.trim().into() }
        };
        let all = text.split(SEPARATORS).filter(|entry| !entry.trim().is_empty()).map(entry).collect();
        Self { module, function, name, all }
    }

    /// The inputs, with defaults in the place of bad entries, and a sentence about those.
    pub fn read(&self) -> Result<(Inputs, Option<String>), String> {
        let (good, faults) = self.sort_out();
        let inputs = self.parse(&good).map_err(|stop| format!("@{} cannot run: {stop}.", self.name))?;
        let warning = match &faults[..] {
            [] => None,
            [fault] => Some(format!("One input does not fit @{}, and is left out: {fault}.", self.name)),
            _ => Some(format!(
                "Some inputs do not fit @{}, and are left out: {}.",
                self.name,
                faults.join("; ")
            )),
        };
        Ok((inputs, warning))
    }

    /// The text of all entries, with new text in one cell. The error is a clause.
    ///
    /// Bad entries of other inputs stay, as they may fit again once the function is as it was.
    pub fn with_cell(&self, input: &Input, index: usize, text: &str) -> Result<String, String> {
        let is_word = |text: &str| !text.contains(|c: char| c.is_whitespace() || PUNCTUATION.contains(&c));
        if text.is_empty() || text.contains(SEPARATORS) || is_word(&input.cells[index]) && !is_word(text) {
            return Err("a cell takes one value".into());
        }
        let (good, _) = self.sort_out();
        let value = if input.is_list { self.list_with(&good, input, index, text) } else { text.into() };
        let new = Entry { name: input.name.clone(), value };
        self.parse(&replaced(&good, &new)).map_err(|stop| {
            let cause = stop.to_string();
            cause.strip_prefix(&format!("{}: ", new.name)).unwrap_or(&cause).to_owned()
        })?;
        Ok(written(&replaced(&self.all, &new)))
    }

    fn list_with(&self, good: &[Entry], input: &Input, index: usize, text: &str) -> String {
        let mut cells: Vec<_> = input.cells.iter().map(String::as_str).collect();
        cells[index] = text;
        if let Some(buffer) = self.shown_buffer(good, &input.name)
            && let (Some(start), Some(end)) = (buffer.find('['), buffer.rfind(']'))
        {
            return format!("{}{}{}", &buffer[..=start], cells.join(", "), &buffer[end..]);
        }
        // Lanes that a smaller vscale hides come back with a larger one.
        if let Some(old) = good.iter().rfind(|entry| entry.name == input.name) {
            let lanes = old.value.split(PUNCTUATION).map(str::trim).filter(|lane| !lane.is_empty());
            cells.extend(lanes.skip(input.cells.len()));
        }
        format!("<{}>", cells.join(", "))
    }

    /// With its type and alignment. Absent if the name is not a buffer's.
    fn shown_buffer(&self, good: &[Entry], name: &str) -> Option<String> {
        let index: usize = name.strip_prefix('&')?.parse().ok()?;
        Some(self.parse(good).ok()?.buffers.get(index)?.show(self.module))
    }

    /// The good entries, and what is wrong with each of the others.
    fn sort_out(&self) -> (Vec<Entry>, Vec<String>) {
        if self.parse(&self.all).is_ok() {
            return (self.all.clone(), Vec::new());
        }
        let (sorted, rest) = self.all.split_at(self.all.len().min(MAX_SORTED_ENTRIES));
        let good = |faults: &[Option<String>]| -> Vec<Entry> {
            sorted
                .iter()
                .zip(faults)
                .filter(|(_, fault)| fault.is_none())
                .map(|(entry, _)| entry.clone())
                .collect()
        };
        let mut faults = vec![Some(String::new()); sorted.len()];
        // Twice, as a pointer may lead to a buffer that a later entry gives.
        for index in (0..sorted.len()).chain(0..sorted.len()) {
            if faults[index].take().is_some() {
                faults[index] = self.parse(&good(&faults)).err().map(|stop| stop.to_string());
            }
        }
        let unsorted = (!rest.is_empty()).then(|| format!("all past the first {MAX_SORTED_ENTRIES}"));
        (good(&faults), faults.into_iter().flatten().chain(unsorted).collect())
    }

    fn parse(&self, entries: &[Entry]) -> Result<Inputs, Stop> {
        Inputs::parse(self.module, self.function, &written(entries))
    }
}

impl Entry {
    /// As does `p = i32 [1, 2]`, which leaves the pointer `p` itself as it is.
    fn fills_pointee(&self) -> bool {
        !self.name.starts_with('&') && !self.value.starts_with(PUNCTUATION) && self.value.contains('[')
    }
}

fn replaced(entries: &[Entry], new: &Entry) -> Vec<Entry> {
    let others = entries.iter().filter(|old| old.name != new.name || old.fills_pointee());
    others.chain([new]).cloned().collect()
}

fn written(entries: &[Entry]) -> String {
    entries.iter().map(|Entry { name, value }| format!("{name} = {value}")).collect::<Vec<_>>().join("\n")
}
