//! Gives a command to a program of the system, and takes in what that made.

use std::rc::Rc;

use irpad_tools::{Record, stand_in};

use super::Runner;
use super::command::JUDGES;
use super::files::{Data, NULL_DEVICE, Origin, add_new};
use super::host::ToolHost;
use super::invocation::Invocation;
use crate::{Call, CommandResult, Exit, Finished, NotRun, Obstacle, Provenance, Ran};

/// The built-in tools that a system which goes first takes over.
const REPLACEABLE: [&str; 3] = ["opt", "llvm-as", "llvm-dis"];

impl Runner<'_> {
    pub(super) fn run_somewhere(
        &mut self,
        invocation: &Invocation,
        stdin: &Data,
        origin: &mut Origin,
        result: &mut CommandResult,
    ) {
        let (argv, system) = (&invocation.argv, &self.files.system);
        let is_judge = JUDGES.contains(&result.program());
        let mut is_taken =
            self.runs_programs && system.takes(argv, &self.files.folder) && (system.has_disk() || !is_judge);
        if is_taken && system.goes_first() && REPLACEABLE.contains(&argv[0].as_str()) {
            is_taken = false;
            if !self.asks_for_own_pass(invocation) {
                let mut tried = origin.clone();
                match self.run_program(invocation, stdin, &mut tried, result) {
                    Ok(()) => {
                        *origin = tried;
                        return;
                    }
                    Err(_) if tried.provenance.is_taken() && tried.provenance.obstacle.is_some() => {
                        *origin = tried;
                        return self.pass_over(
                            invocation,
                            stdin,
                            &[format!("tool '{}'", argv[0])],
                            origin,
                            result,
                        );
                    }
                    Err(_) => origin.provenance.obstacle = tried.provenance.obstacle,
                }
            }
        }
        let Err(mut lacks) = self.run_built_in(invocation, argv, stdin, origin, result) else {
            origin.provenance.obstacle = None;
            return;
        };
        if is_taken {
            match self.run_program(invocation, stdin, origin, result) {
                Ok(()) => return,
                Err(more) if !more.is_empty() => lacks = more,
                Err(_) => {}
            }
        }
        self.pass_over(invocation, stdin, &lacks, origin, result);
    }

    fn asks_for_own_pass(&mut self, invocation: &Invocation) -> bool {
        let mut host = ToolHost {
            runner: self,
            invocation,
            stdin: &Data::default(),
            takes_recordings: false,
            origin: Origin::default(),
            inputs: Vec::new(),
            written: Vec::new(),
        };
        invocation.argv[0] == "opt" && irpad_tools::asks_for_own_pass(&invocation.argv[1..], &mut host)
    }

    /// For a command that cannot run.
    fn pass_over(
        &mut self,
        invocation: &Invocation,
        stdin: &Data,
        lacks: &[String],
        origin: &mut Origin,
        result: &mut CommandResult,
    ) {
        let outputs = self.add_inputs(invocation, stdin, origin).1;
        add_new(&mut origin.lacks, lacks);
        result.ran = Ran::No(origin.lacks.clone());
        self.files.skip(origin, &outputs);
        if self.history.last().is_some_and(|step| step.has_effects) {
            self.files.unseen_writers.add(origin);
        }
    }

    /// Gives the files that the command may read, and those that it may write.
    fn add_inputs(
        &mut self,
        invocation: &Invocation,
        stdin: &Data,
        origin: &mut Origin,
    ) -> (Vec<String>, Vec<String>) {
        let (inputs, outputs) = self.guess_files(invocation);
        origin.add(&stdin.origin);
        inputs.iter().filter_map(|path| self.files.origin(path)).for_each(|input| origin.add(input));
        (inputs, outputs)
    }

    /// An error lists what is lacking besides the program's result and its input.
    fn run_program(
        &mut self,
        invocation: &Invocation,
        stdin: &Data,
        origin: &mut Origin,
        result: &mut CommandResult,
    ) -> Result<(), Vec<String>> {
        let (inputs, outputs) = self.add_inputs(invocation, stdin, origin);
        let named = if self.files.system.has_disk() {
            Vec::new()
        } else {
            self.named_paths(invocation, &inputs, origin)
        };
        if !origin.is_known() {
            return Err(Vec::new());
        }
        let real_stdin = self.with_real_bitcode(stdin, &inputs, origin)?;
        let Invocation { argv, env, sinks: [out, err], .. } = invocation;
        let folder = &self.files.folder;
        let call = Call { argv, folder, env, stdin: &real_stdin, joins_streams: out == err, named: &named };
        match self.files.system.run(&call) {
            Ok(finished) => {
                if !self.files.system.has_disk() {
                    self.list_inputs(stdin, &inputs, result);
                }
                self.take_in(finished, &outputs, origin, result)
            }
            Err(NotRun::Unreadable(reader)) => self.run_built_in(invocation, &reader, stdin, origin, result),
            Err(not_run) => Err(stopped(not_run, origin)),
        }
    }

    /// The paths in a command's words, whole or in part. Those that it cannot be given go into `origin`.
    fn named_paths(
        &mut self,
        invocation: &Invocation,
        inputs: &[String],
        origin: &mut Origin,
    ) -> Vec<String> {
        let mut named = Vec::new();
        for piece in
            inputs.iter().flat_map(|word| word.split(['=', ',', '@', '<', '>', ';', ':']).chain([&**word]))
        {
            // A flag such as `-I` has its path attached.
            let piece =
                if piece.starts_with('-') { piece.find('/').map_or("", |at| &piece[at..]) } else { piece };
            let path = self.files.resolve(piece);
            if piece.is_empty() || named.contains(&path) {
                continue;
            }
            if self.files.paths.is_beside_test(piece) && !piece.contains([',', '=']) {
                // The program looks for itself at what could not be read for it, such as a folder.
                let is_in_reach =
                    |it: &Data| matches!(it.origin.provenance.obstacle, Some(Obstacle::GaveUp(_)));
                self.files
                    .read(piece)
                    .iter()
                    .filter(|it| !is_in_reach(it))
                    .for_each(|it| origin.add(&it.origin));
            } else if let Some(made) = self.files.origin(piece) {
                origin.add(made);
            } else if self.files.paths.is_scratch(piece)
                && invocation.argv.iter().any(|word| word == piece)
                && !self.files.is_folder(piece)
            {
                origin.add(&self.files.unseen_writers);
            }
            named.push(path);
        }
        named
    }

    /// The module comes last: that on standard input, or else the last file.
    fn list_inputs(&mut self, stdin: &Data, inputs: &[String], result: &mut CommandResult) {
        result.inputs.clear();
        for path in inputs {
            let is_file = self.files.origin(path).is_some() || *path == self.files.paths.test;
            if is_file && let Ok(data) = self.files.read(path) {
                result.inputs.push(self.input(path, &data));
            }
        }
        if !stdin.bytes.is_empty() {
            result.inputs.push(self.input("-", stdin));
        }
    }

    fn take_in(
        &mut self,
        finished: Finished,
        outputs: &[String],
        origin: &mut Origin,
        result: &mut CommandResult,
    ) -> Result<(), Vec<String>> {
        origin.provenance.add(&provenance(&finished));
        if !self.files.system.has_disk() {
            self.files.estimate = self.files.estimate.take().or(finished.estimate);
            let is_file = |path: &&String| !["-", NULL_DEVICE].contains(&path.as_str());
            self.files.attribute(origin, &Vec::from_iter(outputs.iter().filter(is_file).cloned()));
            result.record = Record::None;
        }
        for (path, bytes) in finished.files {
            let data = Data { bytes: bytes.into(), origin: origin.clone() };
            let folder = self.files.resolve(&format!("{path}/.."));
            let written =
                self.files.system.create_folder(&folder).and_then(|()| self.files.write(&path, &data));
            written.map_err(|error| stopped(NotRun::Because(Obstacle::GaveUp(error.to_string())), origin))?;
            result.written.push((path, data.bytes));
        }
        (result.ran, result.exit, result.call) =
            (Ran::Program(finished.program), finished.exit, finished.call);
        (result.stdout, result.stderr) = (finished.stdout.into(), finished.stderr.into());
        Ok(())
    }

    /// A real program cannot read a stand-in for bitcode, so the real `llvm-as` replaces each that it is given.
    /// Gives its standard input.
    fn with_real_bitcode(
        &mut self,
        stdin: &Data,
        paths: &[String],
        origin: &mut Origin,
    ) -> Result<Rc<[u8]>, Vec<String>> {
        if self.files.system.takes_stand_ins() {
            return Ok(stdin.bytes.clone());
        }
        for path in paths {
            if self.files.origin(path).is_some()
                && let Ok(data) = self.files.read(path)
                && let Some(text) = stand_in::to_text(&data.bytes)
            {
                let bytes = self.assemble(&text, origin)?;
                self.files.write(path, &Data { bytes, ..data }).map_err(|_| lacks_bitcode())?;
            }
        }
        stand_in::to_text(&stdin.bytes).map_or(Ok(stdin.bytes.clone()), |text| self.assemble(&text, origin))
    }

    fn assemble(&mut self, text: &[u8], origin: &mut Origin) -> Result<Rc<[u8]>, Vec<String>> {
        let bitcode = self.filter(&["llvm-as".into(), "-disable-verify".into()], text, origin);
        bitcode.map(Rc::from).map_err(|_| lacks_bitcode())
    }

    /// What a program of the system makes of `stdin`, if it is there and succeeds.
    pub(super) fn filter(
        &mut self,
        argv: &[String],
        stdin: &[u8],
        origin: &mut Origin,
    ) -> Result<Vec<u8>, Vec<String>> {
        let call = Call {
            argv,
            folder: &self.files.folder,
            env: &self.env,
            stdin,
            joins_streams: false,
            named: &[],
        };
        let finished = self.files.system.run(&call).map_err(|not_run| stopped(not_run, origin))?;
        origin.provenance.add(&provenance(&finished));
        if finished.exit == Exit::SUCCESS { Ok(finished.stdout) } else { Err(Vec::new()) }
    }

    /// Makes an estimate of a command's result if it can notice what a toolchain has done to its input.
    pub(super) fn doubt_reader(&self, provenance: &mut Provenance, reader: &CommandResult) {
        let mut sources = provenance.calls.iter().filter(|&&call| Some(call) != reader.call);
        let doubt = || {
            sources.find_map(|&call| self.files.system.doubt_of_reader(call, &reader.argv, &reader.record))
        };
        provenance.estimate = provenance.estimate.take().or_else(doubt);
    }
}

fn provenance(finished: &Finished) -> Provenance {
    Provenance {
        maker: Some(finished.program.clone()),
        estimate: finished.estimate.clone(),
        obstacle: None,
        calls: Vec::from_iter(finished.call),
    }
}

/// Notes why a program has no result. Nothing more is lacking.
fn stopped(not_run: NotRun, origin: &mut Origin) -> Vec<String> {
    if let NotRun::Because(obstacle) = not_run {
        origin.provenance.obstacle = Some(obstacle);
    }
    Vec::new()
}

fn lacks_bitcode() -> Vec<String> {
    vec!["bitcode from LLVM's llvm-as".into()]
}
