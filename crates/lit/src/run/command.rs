//! Runs one command: built in if irpad can, else as a program of the system, else not at all. A system may
//! [go first](crate::System::goes_first).

use std::io;
use std::rc::Rc;

use irpad_tools::{Record, Tool, stand_in};

use super::files::{Data, NULL_DEVICE, Origin};
use super::host::ToolHost;
use super::invocation::{Invocation, Sink};
use super::{Runner, utilities};
use crate::recording::Step;
use crate::{CommandResult, Exit, Input, Provenance, Ran};

/// The tools that give a verdict on their input.
pub(super) const JUDGES: [&str; 2] = ["FileCheck", "count"];

/// Programs that are often given a temporary file with no `-o`, and leave it as it is.
const READERS: [&str; 8] = ["cmp", "diff", "grep", "lli", "ls", "spirv-val", "test", "verify-uselistorder"];

impl Runner<'_> {
    /// `pipe` holds the command's input before, and its output after.
    pub(super) fn run_command(
        &mut self,
        invocation: &Invocation,
        step: usize,
        pipe: &mut Data,
    ) -> CommandResult {
        let mut result = CommandResult {
            text: invocation.text.clone(),
            argv: invocation.argv.clone(),
            ran: Ran::BuiltIn,
            negated: invocation.is_negated(),
            is_redirected: invocation.output_is_used(),
            exit: Exit::SUCCESS,
            failure: None,
            inputs: Vec::new(),
            stdout: Rc::default(),
            stderr: Rc::default(),
            written: Vec::new(),
            assembled: None,
            record: Record::default(),
            provenance: Provenance::default(),
            call: None,
            is_piped: invocation.is_piped,
            slot: None,
            is_recorded: false,
        };
        if let Err((path, error)) = self.run_redirected(invocation, step, pipe, &mut result) {
            // The shell failed, not the command, so `not` must not turn this into a success.
            result.exit = Exit::NotStarted;
            result.stderr = format!("{path}: {error}\n").into_bytes().into();
        }
        self.files.doubt_absence(&mut result.provenance);
        result.assembled = stand_in::to_text(result.output()).map(Rc::from);
        result.failure = invocation.failure(&result);
        result
    }

    fn run_redirected(
        &mut self,
        invocation: &Invocation,
        step: usize,
        pipe: &mut Data,
        result: &mut CommandResult,
    ) -> Result<(), (String, io::Error)> {
        let mut stdin = std::mem::take(pipe);
        let mut origin = Origin { steps: [step].into(), ..Origin::default() };
        if !invocation.runs_in_shell() {
            self.files.require_folder(".").map_err(|error| (self.files.folder.clone(), error))?;
        }
        self.empty_outputs_that_are_read(invocation, &origin)?;
        if let Some(path) = &invocation.stdin {
            stdin = self.files.read(path).map_err(|error| (path.clone(), error))?;
        }
        self.run_somewhere(invocation, &stdin, &mut origin, result);
        self.files.doubt_absence(&mut origin.provenance);
        if !matches!(result.ran, Ran::No(_)) {
            self.doubt_reader(&mut origin.provenance, result);
        }
        result.provenance = origin.provenance.clone();
        if !invocation.is_piped && !JUDGES.contains(&result.program()) {
            let mut printed = Data { bytes: result.stdout.clone(), origin: origin.clone() };
            result.slot = self.recall_pipeline(&mut printed);
            result.provenance = printed.origin.provenance;
            if !invocation.output_is_used() {
                result.stdout = printed.bytes;
            }
        }
        let [out, err] = &invocation.sinks;
        if out == err {
            // LLVM's tools buffer standard output, so their messages come first.
            let both = [&*result.stderr, &result.stdout].concat();
            return self.deliver(out, Data { bytes: both.into(), origin }, pipe);
        }
        self.deliver(out, Data { bytes: result.stdout.clone(), origin: origin.clone() }, pipe)?;
        self.deliver(err, Data { bytes: result.stderr.clone(), origin }, pipe)
    }

    /// A shell empties the file after `>` before the command starts. Other files can wait until there is output.
    fn empty_outputs_that_are_read(
        &mut self,
        invocation: &Invocation,
        origin: &Origin,
    ) -> Result<(), (String, io::Error)> {
        let (inputs, _) = self.guess_files(invocation);
        for sink in &invocation.sinks {
            let Sink::File { path, append: false } = sink else { continue };
            let output = self.files.resolve(path);
            if inputs.iter().chain(&invocation.stdin).any(|input| self.files.resolve(input) == output) {
                let nothing = Data { origin: origin.clone(), ..Data::default() };
                self.files.write(path, &nothing).map_err(|error| (path.clone(), error))?;
            }
        }
        Ok(())
    }

    /// What the history keeps of a command. It rests on the words alone, so that it is the same wherever it runs.
    pub(super) fn step(&self, invocation: &Invocation) -> Step {
        let (inputs, outputs) = self.guess_files(invocation);
        let program = invocation.argv[0].as_str();
        let writes_file = invocation
            .sinks
            .iter()
            .any(|sink| matches!(sink, Sink::File { path, .. } if path != NULL_DEVICE))
            || outputs.iter().any(|path| path != "-" && path != NULL_DEVICE);
        let only_prints = invocation.is_piped && program != "tee"
            || READERS.contains(&program)
            || JUDGES.contains(&program)
            || program == "opt";
        let named = inputs.into_iter().chain(invocation.stdin.clone());
        Step {
            text: invocation.text.clone(),
            program: program.into(),
            is_piped: invocation.is_piped,
            has_effects: writes_file || !only_prints,
            outside_files: named.filter(|path| self.files.paths.is_beside_test(path)).collect(),
        }
    }

    /// An error lists what irpad lacks for it. It is empty if that is only the command's input.
    pub(super) fn run_built_in(
        &mut self,
        invocation: &Invocation,
        argv: &[String],
        stdin: &Data,
        origin: &mut Origin,
        result: &mut CommandResult,
    ) -> Result<(), Vec<String>> {
        let (tool, utility) = (Tool::called_by(argv), utilities::named(&argv[0]));
        let missing = || match &argv[0] {
            name if name.starts_with('%') => vec![format!("substitution '{name}'")],
            name => vec![format!("tool '{name}'")],
        };
        if tool.is_some() && self.files.system.replaces(&argv[0]) {
            return Err(missing());
        } else if tool.is_some() && invocation.should_crash {
            return Err(vec![format!("a crash of '{}'", argv[0])]);
        }
        let takes_recordings = JUDGES.contains(&result.program());
        let (inputs, written) = (Vec::new(), Vec::new());
        let mut host = ToolHost {
            runner: self,
            invocation,
            stdin,
            takes_recordings,
            origin: origin.clone(),
            inputs,
            written,
        };
        let output = match (tool, utility) {
            (Some((tool, args)), _) => (tool.run)(args, &mut host),
            (_, Some(utility)) => utilities::run(utility, &mut host),
            _ => return Err(missing()),
        };
        if takes_recordings {
            host.offer_unread_input();
        }
        (*origin, result.inputs, result.written) = (host.origin, host.inputs, host.written);
        if origin.is_known() {
            // Even a tool that lacks something has a record, which may say what to fetch.
            result.record = output.record;
        }
        if output.unavailable.is_some() || !origin.is_known() {
            return Err(output.unavailable.into_iter().collect());
        }
        result.exit = Exit::Status(output.status.into());
        (result.stdout, result.stderr) = (output.stdout.into(), output.stderr.into());
        Ok(())
    }

    pub(super) fn input(&self, path: &str, Data { bytes, origin }: &Data) -> Input {
        let is_test = origin.is_known() && **bytes == *self.test.as_bytes();
        Input {
            path: path.into(),
            bytes: bytes.clone(),
            is_test,
            slot: None,
            provenance: origin.provenance.clone(),
        }
    }

    /// The files that a program of unknown habits may read, and those that it may write.
    pub(super) fn guess_files(&self, invocation: &Invocation) -> (Vec<String>, Vec<String>) {
        let (mut inputs, mut outputs, mut previous) = (Vec::new(), Vec::new(), "");
        for word in &invocation.argv[1..] {
            let (flag, path) =
                word.split_once('=').filter(|_| word.starts_with('-')).unwrap_or((previous, word));
            let is_output = ["-o", "--o", "-output", "--output"].contains(&flag);
            (if is_output { &mut outputs } else { &mut inputs }).push(path.to_owned());
            previous = word;
        }
        let program = invocation.argv[0].as_str();
        if outputs.is_empty()
            && !invocation.output_is_used()
            && !READERS.contains(&program)
            && !JUDGES.contains(&program)
        {
            // With nowhere else to put its result, it may change its files in place.
            let is_temporary =
                |path: &&String| self.files.paths.is_scratch(path) || self.files.origin(path).is_some();
            outputs.extend(inputs.iter().filter(is_temporary).cloned());
        }
        (inputs, outputs)
    }

    fn deliver(&mut self, sink: &Sink, mut data: Data, pipe: &mut Data) -> Result<(), (String, io::Error)> {
        match sink {
            Sink::Pipe => *pipe = data,
            Sink::Log => {}
            Sink::File { path, append } => {
                if let Some(old) = append.then(|| self.files.read(path).ok()).flatten() {
                    data.bytes = [old.bytes, data.bytes].concat().into();
                    data.origin.add(&old.origin);
                }
                self.files.write(path, &data).map_err(|error| (path.clone(), error))?;
            }
        }
        Ok(())
    }
}
