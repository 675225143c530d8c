//! How a built-in tool's answer may differ from that of LLVM's tool. A tool asks its [`Host`] before it gives one.

use crate::{Host, Output, Record};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// The tool found no fault in its input. LLVM, whose checks are the measure, may find one.
    Success,
    /// The input is of a kind on which, now and then, the output differs.
    Possible,
    /// Standard error has other text.
    Messages,
    /// Both fail, in other words.
    Error,
    /// One of the two may fail where the other succeeds or crashes.
    Status,
    /// The output is not LLVM's, or nothing suggests that it is.
    Output,
}

impl Output<Record> {
    /// This answer, or else that `what` is lacking, if the host cannot let such a difference pass.
    pub(crate) fn if_allowed(self, difference: Difference, tool: &str, what: &str, host: &dyn Host) -> Self {
        if host.allows(difference) {
            self
        } else {
            Self { record: self.record, ..Self::lacking(tool, what.into()) }
        }
    }

    /// For an answer in irpad's own words: an error, the help or the version.
    pub(crate) fn in_own_words(self, tool: &str, host: &dyn Host) -> Self {
        let difference = if self.status == 0 { Difference::Output } else { Difference::Error };
        match self.unavailable {
            Some(_) => self,
            None => self.if_allowed(difference, tool, &own_messages(tool), host),
        }
    }
}

/// What a line lacks if it reads the messages of a tool that has its own.
pub(crate) fn own_messages(tool: &str) -> String {
    format!("the wording of LLVM's {tool}")
}
