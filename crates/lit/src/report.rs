//! What came of a `RUN:` line.

use std::rc::Rc;

use irpad_tools::Record;

use crate::{Exit, Provenance, Slot};

#[derive(Debug)]
pub struct LineResult {
    pub verdict: Verdict,
    /// In order, leaving out those that `&&` or `||` skipped.
    pub commands: Vec<CommandResult>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every command did as it should. Whether any of them checked anything is for the caller to see.
    Pass,
    /// A command ended otherwise, which the text names: "FileCheck exited with status 1".
    Fail(String),
    /// The line is malformed.
    Error(String),
    /// What the line needs and irpad lacks: "tool 'llc'", "pass 'licm'", "shell syntax '&'".
    Unavailable(Vec<String>),
    /// The line has no command, as when an `%if` does not hold.
    Empty,
}

#[derive(Debug)]
pub struct CommandResult {
    /// The command as the line has it, with `not`, redirections and `%s`.
    pub text: String,
    /// The program and its arguments, after substitution and without `not` and `env`.
    pub argv: Vec<String>,
    pub ran: Ran,
    /// Whether `not` turns its status round.
    pub negated: bool,
    /// Whether its standard output goes to a pipe or a file.
    pub is_redirected: bool,
    /// How it ended, before `not`. Of no meaning if it did not run.
    pub exit: Exit,
    /// How it failed to do as the line expects, if it ran and did.
    pub failure: Option<String>,
    /// What it read or tried to, in order. FileCheck reads its checks, then its input.
    pub inputs: Vec<Input>,
    /// Both streams are kept apart here, wherever they were sent.
    pub stdout: Rc<[u8]>,
    pub stderr: Rc<[u8]>,
    /// The files that it wrote itself, as with `-o`.
    pub written: Vec<(String, Rc<[u8]>)>,
    /// The IR that it wrote as a stand-in for bitcode.
    pub assembled: Option<Rc<[u8]>>,
    pub record: Record,
    /// Of the command itself and all that it read.
    pub provenance: Provenance,
    /// The [`Finished::call`](crate::Finished::call), if a program ran.
    pub call: Option<usize>,
    /// Whether the next command reads it through a pipe.
    pub is_piped: bool,
    /// At the end of a pipeline that judges nothing: how a toolchain's recording can tell what came of that.
    pub slot: Option<Slot>,
    /// Whether a recording stands in for it.
    pub is_recorded: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ran {
    BuiltIn,
    /// This file or toolchain ran it.
    Program(String),
    /// It did not run, for want of these. They may be what an earlier command lacked.
    No(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Input {
    /// `-` for standard input.
    pub path: String,
    /// Empty if the command that makes it could not run.
    pub bytes: Rc<[u8]>,
    /// Whether these are the test's own bytes, so that places in them are places in the test.
    pub is_test: bool,
    /// For what FileCheck or `count` reads from other commands: how a recording can stand in for it.
    pub slot: Option<Slot>,
    pub provenance: Provenance,
}

impl LineResult {
    /// The places that take or use a recording.
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.commands.iter().flat_map(|command| {
            let of_inputs = command.inputs.iter().filter_map(|input| input.slot.as_ref());
            let takes_one = of_inputs.filter(|slot| slot.is_needed() || slot.is_filled());
            takes_one.chain(command.slot.iter().filter(|slot| slot.is_filled()))
        })
    }

    /// Of the commands that count.
    pub fn provenance(&self) -> Provenance {
        let counts = |command: &&CommandResult| {
            !command.is_recorded || command.slot.as_ref().is_some_and(Slot::is_filled)
        };
        let mut all = Provenance::default();
        self.commands.iter().filter(counts).for_each(|command| all.add(&command.provenance));
        all
    }
}

impl CommandResult {
    /// `opt` for both `opt` and `irpad opt`.
    pub fn program(&self) -> &str {
        let tool = irpad_tools::Tool::called_by(&self.argv).and_then(|(tool, _)| tool.program);
        tool.or(self.argv.first().map(String::as_str)).unwrap_or_default()
    }

    /// What the command worked on: the last thing that it read.
    pub fn input(&self) -> Option<&Input> {
        self.inputs.last()
    }

    /// What the command made: the file that it wrote, or else its standard output. Bitcode comes as text.
    pub fn output(&self) -> &Rc<[u8]> {
        match (&self.assembled, &self.written[..]) {
            (Some(bytes), _) | (_, [(_, bytes)]) => bytes,
            _ => &self.stdout,
        }
    }
}
