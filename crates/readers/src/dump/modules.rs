//! A step as two modules, or as a test.

use irpad_lit::{Script, quote};

use super::{Dump, Form, Pieces, Step};
use crate::missing;
use crate::text::starts_entity;

/// Rows of a class and the name that `-passes=` has for it. A loop pass comes with its adaptor.
const PASS_NAMES: &str = include_str!("pass_names.txt");

const WHOLE_DUMP: &str = "Make the dump with -print-module-scope.";

pub struct Modules {
    pub before: String,
    pub after: String,
    /// If not, declarations were guessed or references removed, and with them promises that the pass could rely on.
    pub are_whole: bool,
}

impl Step<'_> {
    /// An error says in a sentence why there are none. A side that the dump lacks is empty.
    pub fn modules(&self) -> Result<Modules, String> {
        match self.form {
            Form::Machine => Err("This step is machine IR, which irpad shows as text.".into()),
            Form::Diff => {
                Err("This step is a diff without the functions' heads, which irpad shows as text.".into())
            }
            Form::Fragment => Err(format!("This step shows a loop without its function. {WHOLE_DUMP}")),
            Form::Module | Form::Functions => {
                let [(before, is_before_whole), (after, is_after_whole)] = [&self.before, &self.after]
                    .map(|side| side.as_ref().map_or((String::new(), true), |pieces| self.module_of(pieces)));
                // Functions that were put into an older dump of their module have its numbers no longer.
                let mut sides = [&self.before, &self.after].into_iter().flatten();
                let is_patched = self.form == Form::Module && sides.any(is_of_many_dumps);
                Ok(Modules { before, after, are_whole: is_before_whole && is_after_whole && !is_patched })
            }
        }
    }

    /// Also says whether nothing was missing.
    fn module_of(&self, pieces: &Pieces) -> (String, bool) {
        let mut text = pieces.text();
        if !text.starts_with("; ModuleID") {
            // These mean the same at every step. Declarations and globals may have changed since.
            let is_lasting = |line: &&str| starts_entity(line) && line.starts_with(['%', 't']);
            let lasting = self.module.unwrap_or_default().lines().filter(is_lasting);
            let head = String::from_iter(lasting.flat_map(|line| [line, "\n"]));
            text = if head.is_empty() { text } else { format!("{head}\n{text}") };
        }
        let completed = missing::complete(&text);
        (completed.text, completed.done.is_empty())
    }
}

/// Whether the pieces do not follow each other in the dump.
fn is_of_many_dumps(pieces: &Pieces) -> bool {
    pieces.0.windows(2).any(|pair| pair[0].as_bytes().as_ptr_range().end != pair[1].as_ptr())
}

impl Dump<'_> {
    /// A `RUN:` line for the step's pass, and the IR that it started from. An error is a sentence.
    pub fn test_of(&self, index: usize) -> Result<String, String> {
        let step = self.steps.get(index).ok_or("This step has no pass.")?;
        if let Some(argument) = step.argument {
            return self.test_of_llc(step, argument);
        }
        let (input, first) = match (step.form, &step.before, step.function) {
            (Form::Module | Form::Functions, Some(before), _) if !step.includes_loop_passes => {
                (before.clone(), index)
            }
            (_, _, Some((function, since))) if step.form != Form::Diff => (Pieces(vec![function]), since),
            (Form::Fragment, ..) => {
                return Err(format!("The dump has this loop without its function. {WHOLE_DUMP}"));
            }
            _ => {
                return Err(
                    "The dump does not have the IR that this pass started from. Add -print-before-all."
                        .into(),
                );
            }
        };
        // The loop passes since the function's last dump bring it up to date.
        let has_changed_it =
            |earlier: &&Step| earlier.unit.function() == step.unit.function() && !earlier.is_unchanged;
        let steps = self.steps[first.min(index)..index].iter().filter(has_changed_it).chain([step]);
        let mut passes = steps
            .flat_map(|step| step.passes.iter().map(|class| element(class)))
            .collect::<Result<Vec<_>, _>>()?;
        passes.dedup();
        if passes.len() > 1 {
            passes = vec![format!("function({})", passes.join(","))];
        }
        Ok(format!("{}\n{}", Script::new_run_line(&passes.concat()), step.module_of(&input).0))
    }

    /// What `llc` prints between its passes cannot be read back, so the test starts where `llc` did.
    fn test_of_llc(&self, step: &Step, argument: &str) -> Result<String, String> {
        let first = self.steps.iter().find_map(|step| step.module).or(self.start);
        let module = first
            .ok_or("The dump has no module that llc could start from. Make it with -print-after-all.")?;
        let command = format!("llc -stop-after={} < %s", quote(&argument.replace('%', "%%")));
        Ok(format!("; RUN: {command} | FileCheck %s\n\n{}", step.module_of(&Pieces(vec![module])).0))
    }
}

fn element(class: &str) -> Result<String, String> {
    let name = PASS_NAMES.lines().find_map(|row| row.strip_prefix(class)?.strip_prefix(' '));
    match name.ok_or_else(|| format!("opt 22 has no name for {class} that irpad knows."))? {
        // On its own it stops at a result that a second run would improve, which a pipeline allows.
        "instcombine" => Ok("instcombine<no-verify-fixpoint>".into()),
        name => Ok(name.into()),
    }
}
