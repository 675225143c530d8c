//! What people paste in the place of a test, read as the thing that it is. Each reader has a file.
//!
//! A log or a dump stays the work's text, and [`log`] or [`dump`] reads it again for each view. Any other reader
//! gives a test. Time and memory grow with the size of the text.

mod alive2;
mod demangled;
mod diff;
pub mod dump;
mod fence;
pub mod log;
mod missing;
mod terminal;
mod text;
mod tokens;
mod web_page;

use irpad_ir::intrinsics::Catalog;
use irpad_protocol::pasted::Interpretation;
use irpad_protocol::permalink::Work;
use irpad_syntax::ParseOptions;

use crate::dump::Dump;
use crate::log::Log;
pub use crate::terminal::clean;

/// A fence may hold a diff, whose sides lack declarations. Nothing real goes deeper.
const MAX_WRAPPERS: usize = 2;

/// `None` for a test, for valid IR, and for a text that no reader knows.
pub fn read(text: &str, catalog: &Catalog) -> Option<Interpretation> {
    read_within(text.strip_prefix('\u{feff}').unwrap_or(text), catalog, MAX_WRAPPERS)
}

pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(b"\xde\xc0\x17\x0b")
}

fn read_within(pasted: &str, catalog: &Catalog, wrappers: usize) -> Option<Interpretation> {
    let is_test = text::run_lines(pasted) > 0;
    if !is_test && count_errors(pasted, catalog) == 0 {
        return None;
    }
    let text = clean(pasted);
    if !is_test && let Some(reading) = read_printout(&text) {
        return Some(reading);
    }
    let unwrapped =
        fence::read(&text).or_else(|| diff::read(&text)).or_else(|| web_page::read(&text, catalog));
    match unwrapped {
        Some(outer) if wrappers > 0 => Some(with_inside_read(outer, catalog, wrappers - 1)),
        _ if is_test => None,
        _ => repair(pasted, &text, catalog),
    }
}

/// What a tool printed, other than a module.
pub enum Printout<'a> {
    Log(Log),
    Dump(Dump<'a>),
}

impl<'a> Printout<'a> {
    /// `text` has been through [`clean`].
    pub fn read(text: &'a str) -> Option<Self> {
        let log = Log::read(text);
        // A failed test may have printed a dump, and a dump may end in a crash.
        let dump = Dump::read(text)
            .filter(|dump| !dump.is_one_module() && !log.as_ref().is_some_and(Log::has_tests));
        dump.map(Self::Dump).or(log.map(Self::Log))
    }
}

fn read_printout(text: &str) -> Option<Interpretation> {
    match Printout::read(text) {
        Some(Printout::Log(log)) => Some(log.interpretation(text)),
        Some(Printout::Dump(dump)) => {
            let mut work = Work { is_printout: true, ..Work::new(text) };
            let is_change = |step: &dump::Step| !step.is_unchanged && step.before.is_some();
            work.view.step = Some(dump.steps.iter().position(is_change).unwrap_or(0) as u32 + 1);
            Some(Interpretation { note: format!("Read as a dump: {}.", dump.summary()), work: Some(work) })
        }
        None => alive2::read(text),
    }
}

fn as_test(note: impl Into<String>, text: impl Into<String>) -> Interpretation {
    Interpretation { note: note.into(), work: Some(Work::new(text)) }
}

fn with_inside_read(outer: Interpretation, catalog: &Catalog, wrappers: usize) -> Interpretation {
    let Some(work) = outer.work.as_ref().filter(|work| work.after.is_none()) else { return outer };
    match read_within(&work.text, catalog, wrappers) {
        Some(inner) => {
            Interpretation { note: format!("{} {}", outer.note, inner.note), work: inner.work.or(outer.work) }
        }
        None => outer,
    }
}

/// IR that is not quite a module. `cleaned` is `pasted` without what a terminal added.
fn repair(pasted: &str, cleaned: &str, catalog: &Catalog) -> Option<Interpretation> {
    let mut done = Vec::new();
    if cleaned != pasted.replace("\r\n", "\n") {
        done.push("removed colour codes and time stamps".to_owned());
    }
    let mut text = dump::without_heading(cleaned).to_owned();
    if text.len() < cleaned.len() {
        done.push("removed the dump's heading".into());
    }
    if let Some((quoted, count)) = demangled::quote_names(&text) {
        done.push(format!("put {} in quotes", text::counted(count, "demangled name")));
        text = quoted;
    }
    let completed = missing::complete(&text);
    done.extend(completed.done);
    let errors = count_errors(&completed.text, catalog);
    let has_helped = !done.is_empty() && (errors == 0 || errors < count_errors(pasted, catalog));
    has_helped.then(|| as_test(format!("Made a module of it: {}.", text::listed(&done)), completed.text))
}

fn count_errors(text: &str, catalog: &Catalog) -> usize {
    let parsed = irpad_syntax::parse(text.as_bytes(), &ParseOptions::new("", catalog));
    parsed.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
}
