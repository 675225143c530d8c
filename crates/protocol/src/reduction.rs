//! A reduction under way. It holds all that the next attempt needs, so the page can stop between any two.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reduction {
    pub symptom: Symptom,
    /// The smallest test so far: its `RUN:` lines and directives, each with whether it must stay, and its IR.
    pub head: Vec<(String, bool)>,
    pub ir: String,
    /// The next attempt makes this stage's changes at so many sites, from `start` on. A new stage has no `count` yet.
    pub stage: usize,
    pub start: usize,
    pub count: Option<usize>,
    /// Whether the test has shrunk since the stages last began.
    pub has_shrunk: bool,
    pub attempts: u32,
    pub first_lines: usize,
    pub is_done: bool,
}

/// How a test fails. Two tests fail in the same way if theirs are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Symptom {
    /// The text of the `RUN:` line.
    pub command: String,
    /// For the user, as a clause.
    pub summary: String,
    /// The line of output or the message that goes with it, without the numbers that any change would shift.
    pub evidence: String,
    /// The function whose meaning the line's passes change, where the line itself does not fail.
    pub miscompiled: Option<String>,
}

impl Reduction {
    pub fn text(&self) -> String {
        let head = self.head.iter().flat_map(|(line, _)| [line, "\n"]);
        head.chain(["\n", &self.ir]).collect()
    }

    /// "412 lines to 9, in 63 attempts".
    pub fn tally(&self) -> String {
        let lines = self.head.len() + 1 + self.ir.lines().count();
        let plural = if self.attempts == 1 { "" } else { "s" };
        format!("{} lines to {lines}, in {} attempt{plural}", self.first_lines, self.attempts)
    }
}
