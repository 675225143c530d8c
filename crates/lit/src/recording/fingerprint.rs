//! A fingerprint of all that the commands of a recording can read: the test, and what earlier commands left behind.
//!
//! It is `2:` and a hash. Where the commands name other files and those are in reach, `+` and their hash follow.

use std::collections::BTreeSet;

use super::first_form;
use super::hash::Hash;
use super::readable::{self, Reading};
use crate::Script;

/// The programs that read a file of IR as LLVM's parser does, whatever its comments and indentation.
const IR_READERS: &str = "opt llc lli llvm-as llvm-dis llvm-link llvm-extract llvm-split llvm-diff llvm-spirv \
    verify-uselistorder irpad";

/// The commands that read no file, though they may tell a later one where the test is.
const BLIND: &str = ": true false echo cd pushd popd export mkdir rm count";

pub fn reads_ir(program: &str) -> bool {
    IR_READERS.split(' ').any(|name| name == program)
}

/// A command that has run or been passed over.
#[derive(Debug, Default)]
pub struct Step {
    /// As the line has it.
    pub text: String,
    pub program: String,
    /// Whether it feeds the next step through a pipe.
    pub is_piped: bool,
    /// Whether it may change a file, the folder or the environment, which any later command can read.
    pub has_effects: bool,
    /// The files beside the test that it names.
    pub outside_files: Vec<String>,
}

impl Step {
    fn is_among(&self, programs: &str) -> bool {
        programs.split(' ').any(|name| name == self.program)
    }

    /// `%S` counts, as the test is in that folder.
    fn names_test(&self) -> bool {
        let mut substitutions = self.text.split('%').skip(1);
        substitutions.any(|name| name.trim_start_matches(['{', '/', ':']).starts_with(['s', 'S', 'p']))
    }

    /// A flag's value or a response file can be any kind of text, and a message quotes its line and that line's number.
    fn reads_ir_only(&self) -> bool {
        reads_ir(&self.program) && !["=%s", "@%", "2>", "&>"].iter().any(|it| self.text.contains(it))
    }
}

pub struct Fingerprints<'a> {
    test: &'a str,
    script: &'a Script,
    prefixes: Option<Vec<String>>,
    of_text: Vec<(Reading, Hash)>,
    in_first_form: Option<String>,
}

impl<'a> Fingerprints<'a> {
    pub fn new(test: &'a str, script: &'a Script) -> Self {
        Self { test, script, prefixes: None, of_text: Vec::new(), in_first_form: None }
    }

    /// For what the steps `sources` of `history` print. `read` gives a file's bytes if it is in reach.
    pub fn of(
        &mut self,
        history: &[Step],
        sources: &BTreeSet<usize>,
        read: &mut dyn FnMut(&str) -> Option<Vec<u8>>,
    ) -> String {
        let earlier = &history[..sources.last().map_or(history.len(), |last| last + 1)];
        let (mut steps, mut next_counts) = (Vec::new(), false);
        for (at, step) in earlier.iter().enumerate().rev() {
            next_counts = sources.contains(&at) || step.has_effects || step.is_piped && next_counts;
            steps.extend(next_counts.then_some(step));
        }
        let mut hash = self.of_text(&steps);
        steps.iter().for_each(|step| hash.add_line(step.text.as_bytes()));
        let mut of_files = None::<Hash>;
        for bytes in steps.iter().flat_map(|step| &step.outside_files).filter_map(|path| read(path)) {
            of_files.get_or_insert_default().add_line(&bytes);
        }
        of_files.map_or(format!("2:{hash}"), |of_files| format!("2:{hash}+{of_files}"))
    }

    /// Whether a recording with the fingerprint `stored` is up to date. Files that are out of reach cannot have changed.
    pub fn agree(&mut self, stored: &str, current: &str) -> bool {
        if first_form::is_its_form(stored) {
            let of_test = || first_form::fingerprint(self.test, &self.script.comment_marker);
            return stored == self.in_first_form.get_or_insert_with(of_test);
        }
        stored == current || stored.split_once('+').is_some_and(|(of_test, _)| of_test == current)
    }

    fn of_text(&mut self, steps: &[&Step]) -> Hash {
        let prefixes = self.prefixes.get_or_insert_with(|| readable::prefixes(self.script));
        let is_split = steps.iter().any(|step| step.program == "split-file");
        let may_read =
            |step: &&&Step| step.program != "split-file" && (step.names_test() || !step.is_among(BLIND));
        let readers = steps.iter().filter(may_read);
        let is_raw = |step: &&&Step| !step.reads_ir_only() && (is_split || step.names_test());
        let mut reading = Reading {
            is_whole: !is_split || readers.clone().any(|step| step.names_test()),
            is_raw: readers.clone().any(|step| is_raw(&step)),
            named_prefixes: Vec::new(),
        };
        if reading.is_raw {
            let others = readers.filter(|step| !step.reads_ir_only());
            let is_named = |prefix: &&String| others.clone().any(|step| step.text.contains(*prefix));
            reading.named_prefixes = prefixes.iter().filter(is_named).cloned().collect();
        }
        if let Some(&(_, hash)) = self.of_text.iter().find(|(known, _)| *known == reading) {
            return hash;
        }
        let hash = readable::hash(self.test, &self.script.comment_marker, prefixes, &reading);
        self.of_text.push((reading, hash));
        hash
    }
}
