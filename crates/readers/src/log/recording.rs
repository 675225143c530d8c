//! Joins a failure to its test: what FileCheck read in the log becomes the test's recording.

use irpad_lit::{Script, Slot, run_in_memory};
use irpad_protocol::permalink::{Recording, Work};
use irpad_tools::IrSettings;

use super::filecheck::{Checked, single_spaced};
use super::{Entry, Log};
use crate::text::run_lines;

impl Log {
    /// `test` with the output of the failure at `index`, or of the first failure that it fits. An error is a sentence.
    pub fn with_test(&self, index: Option<usize>, test: &str) -> Result<Work, String> {
        let chosen = self.entries.iter().enumerate().filter(|(at, _)| index.is_none_or(|index| index == *at));
        let joined = Vec::from_iter(chosen.map(|(_, entry)| entry.with_test(test)));
        let best = joined.iter().find(|work| work.is_ok()).or(joined.first());
        best.cloned().unwrap_or(Err("The log has no failure.".into()))
    }
}

impl Entry {
    fn with_test(&self, test: &str) -> Result<Work, String> {
        if let Some(run_line) = &self.failure.run_line {
            return Ok(Work::new(if run_lines(test) > 0 {
                test.into()
            } else {
                format!("{run_line}\n{test}")
            }));
        }
        let checked =
            self.checked.as_ref().ok_or("No directive failed here, so the log holds no output to check.")?;
        let input = checked.input.as_ref().ok_or("The log has no dump of FileCheck's input.")?;
        if !input.is_whole {
            return Err(irpad_protocol::pasted::PARTIAL_INPUT.into());
        }
        // The output of another test, or of another version, would give verdicts that mean nothing.
        let own = test.lines().nth(checked.line.wrapping_sub(1)).map(single_spaced);
        if own.as_ref() != Some(&checked.quoted) {
            return Err(format!(
                "This is not the test that failed: its line {} is not `{}`.",
                checked.line, checked.quoted
            ));
        }
        let (run, slot) = self.slot_in(test, checked)?;
        let recording = Recording {
            command: slot.command,
            input: slot.input,
            output: input.text.clone(),
            failure: self.earlier_failure.clone(),
            ..Recording::default()
        };
        Ok(Work { run: Some(run as u32), recordings: vec![recording], ..Work::new(test) })
    }

    /// The input of the FileCheck that failed, and the index of its `RUN:` line.
    fn slot_in(&self, test: &str, checked: &Checked) -> Result<(usize, Slot), String> {
        let script = Script::parse(test);
        let results = run_in_memory(test, &script, &[], &IrSettings::minimal());
        let is_meant = |line: u32| self.run_line.is_none_or(|number| number == line as usize);
        let lines = results.iter().enumerate().filter(|(run, _)| is_meant(script.runs[*run].line));
        let commands =
            lines.flat_map(|(run, result)| result.commands.iter().map(move |command| (run, command)));
        let mut checkers = Vec::from_iter(commands.filter(|(_, command)| command.program() == "FileCheck"));
        if checkers.len() > 1 {
            checkers.retain(|(_, command)| has_prefix_of(&command.argv, &checked.directive));
        }
        let slot = match checkers[..] {
            [(run, command)] => command.inputs.get(1).and_then(|input| Some((run, input.slot.clone()?))),
            _ => None,
        };
        slot.ok_or_else(|| "The log does not tell which FileCheck of this test read the output.".into())
    }
}

fn has_prefix_of(argv: &[String], directive: &str) -> bool {
    let starts_it = |word: &str| {
        directive.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    match argv.iter().any(|word| word.contains("-check-prefix")) {
        true => argv.iter().flat_map(|word| word.split(['=', ','])).any(starts_it),
        false => starts_it("CHECK"),
    }
}
