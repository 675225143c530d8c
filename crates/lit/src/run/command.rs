//! Runs one command: built in if irpad can, else as a program of the system, else not at all.

use std::io;
use std::rc::Rc;

use irpad_tools::{Record, Tool, stand_in};

use super::files::{Data, NULL_DEVICE, Origin, add_new};
use super::host::ToolHost;
use super::invocation::{Invocation, Sink};
use super::{Runner, utilities};
use crate::recording::Step;
use crate::{Call, CommandResult, Exit, Finished, Ran};

/// The tools that give a verdict on their input.
const JUDGES: [&str; 2] = ["FileCheck", "count"];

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
        };
        if let Err((path, error)) = self.run_redirected(invocation, step, pipe, &mut result) {
            // The shell failed, not the command, so `not` must not turn this into a success.
            result.exit = Exit::NotStarted;
            result.stderr = format!("{path}: {error}\n").into_bytes().into();
        }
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
        let mut origin = Origin { steps: [step].into(), lacks: Vec::new() };
        if !invocation.runs_in_shell() {
            self.files.require_folder(".").map_err(|error| (self.files.folder.clone(), error))?;
        }
        self.empty_outputs_that_are_read(invocation, &origin)?;
        if let Some(path) = &invocation.stdin {
            stdin = self.files.read(path).map_err(|error| (path.clone(), error))?;
        }
        if let Err(lacks) = self.run_built_in(invocation, &stdin, &mut origin, result) {
            self.run_program(invocation, &stdin, lacks, &mut origin, result);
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
    fn run_built_in(
        &mut self,
        invocation: &Invocation,
        stdin: &Data,
        origin: &mut Origin,
        result: &mut CommandResult,
    ) -> Result<(), Vec<String>> {
        let argv = &invocation.argv;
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

    fn run_program(
        &mut self,
        invocation: &Invocation,
        stdin: &Data,
        lacks: Vec<String>,
        origin: &mut Origin,
        result: &mut CommandResult,
    ) {
        let (inputs, outputs) = self.guess_files(invocation);
        origin.add(&stdin.origin);
        inputs.iter().filter_map(|path| self.files.origin(path)).for_each(|input| origin.add(input));
        let finished = match origin.is_known()
            && self.files.system.has_program(&invocation.argv[0], &self.files.folder)
        {
            true => self
                .call(invocation, stdin, &inputs)
                .ok_or_else(|| vec!["bitcode from LLVM's llvm-as".into()]),
            false => Err(lacks),
        };
        match finished {
            Ok(finished) => {
                (result.ran, result.exit) = (Ran::Program(finished.program), finished.exit);
                (result.stdout, result.stderr) = (finished.stdout.into(), finished.stderr.into());
            }
            Err(lacks) => {
                add_new(&mut origin.lacks, &lacks);
                result.ran = Ran::No(origin.lacks.clone());
                self.files.skip(origin, &outputs);
            }
        }
    }

    fn call(&mut self, invocation: &Invocation, stdin: &Data, inputs: &[String]) -> Option<Finished> {
        let stdin = &self.with_real_bitcode(stdin, inputs)?;
        let Invocation { argv, env, sinks: [out, err], .. } = invocation;
        self.files.system.run(&Call {
            argv,
            folder: &self.files.folder,
            env,
            stdin,
            joins_streams: out == err,
        })
    }

    /// A real program cannot read a stand-in for bitcode, so the real `llvm-as` replaces each that it is given.
    /// Gives its standard input, or nothing if that cannot be done.
    fn with_real_bitcode(&mut self, stdin: &Data, paths: &[String]) -> Option<Rc<[u8]>> {
        for path in paths {
            if self.files.origin(path).is_some()
                && let Ok(data) = self.files.read(path)
                && let Some(text) = stand_in::to_text(&data.bytes)
            {
                let bytes = self.assemble(&text)?;
                self.files.write(path, &Data { bytes, ..data }).ok()?;
            }
        }
        stand_in::to_text(&stdin.bytes).map_or(Some(stdin.bytes.clone()), |text| self.assemble(&text))
    }

    fn assemble(&mut self, text: &[u8]) -> Option<Rc<[u8]>> {
        self.filter(&["llvm-as".into(), "-disable-verify".into()], text).map(Rc::from)
    }

    /// What a program of the system makes of `stdin`, if it is there and succeeds.
    pub(super) fn filter(&mut self, argv: &[String], stdin: &[u8]) -> Option<Vec<u8>> {
        let call = Call { argv, folder: &self.files.folder, env: &self.env, stdin, joins_streams: false };
        let finished = self.files.system.run(&call).filter(|finished| finished.exit == Exit::SUCCESS)?;
        Some(finished.stdout)
    }

    /// The files that a program of unknown habits may read, and those that it may write.
    fn guess_files(&self, invocation: &Invocation) -> (Vec<String>, Vec<String>) {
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
