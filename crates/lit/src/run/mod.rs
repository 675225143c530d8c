//! Runs `RUN:` lines. The commands of a pipeline run one after another, each on the whole output of the last.

mod command;
mod diff;
mod echo;
mod files;
mod host;
mod invocation;
mod program;
mod recorded;
mod utilities;

use std::collections::{BTreeMap, BTreeSet};

use self::files::{Data, Files};
use self::invocation::{Invocation, Position};
use crate::recording::{Fingerprints, Step};
use crate::shell::{self, Pipeline, ShellError, When};
use crate::{CommandResult, LineResult, Paths, Ran, Recording, RunLine, Script, System, Verdict};

/// Each command may depend on all before it, so the record of that grows with the square of their number.
const MAX_COMMANDS: usize = 5000;

/// Why a line stops short.
enum Halt {
    /// lit cannot read it.
    Malformed(String),
    /// lit's shell fails the test at this point, whatever `not` or `||` say.
    Refused(String),
    Lacking(String),
}

impl From<ShellError> for Halt {
    fn from(error: ShellError) -> Self {
        match error {
            ShellError::Malformed(message) => Self::Malformed(message),
            ShellError::Lacking(what) => Self::Lacking(what),
        }
    }
}

/// The state that lasts from one line of a test to the next.
pub struct Runner<'a> {
    test: &'a str,
    script: &'a Script,
    files: Files<'a>,
    env: BTreeMap<String, Option<String>>,
    recordings: &'a [Recording],
    fingerprints: Fingerprints<'a>,
    /// Every command so far. An origin's steps index this.
    history: Vec<Step>,
    /// The steps that the current line's recordings stand in for.
    replaced: BTreeSet<usize>,
    /// How those steps failed when they were recorded.
    recorded_failure: Option<String>,
    /// Whether the end of a pipeline gets a [slot](CommandResult::slot).
    pub(crate) has_pipeline_slots: bool,
    /// If not, only the built-in tools run.
    pub(crate) runs_programs: bool,
}

impl<'a> Runner<'a> {
    pub fn new(
        test: &'a str,
        script: &'a Script,
        paths: Paths,
        system: &'a mut dyn System,
        recordings: &'a [Recording],
    ) -> Self {
        Self {
            test,
            script,
            files: Files::new(system, paths),
            env: BTreeMap::new(),
            recordings,
            fingerprints: Fingerprints::new(test, script),
            history: Vec::new(),
            replaced: BTreeSet::new(),
            recorded_failure: None,
            has_pipeline_slots: recordings.iter().any(|recording| recording.maker.is_some()),
            runs_programs: true,
        }
    }

    pub fn run(&mut self, line: &RunLine) -> LineResult {
        let (first_step, mut commands) = (self.history.len(), Vec::new());
        let outcome = self.run_commands(line, &mut commands);
        let replaced = std::mem::take(&mut self.replaced);
        self.recorded_failure = None;
        let mut lacks = Vec::new();
        for (step, command) in (first_step..).zip(&mut commands) {
            command.is_recorded = replaced.contains(&step);
            if let (Ran::No(names), false) = (&command.ran, command.is_recorded) {
                files::add_new(&mut lacks, names);
            }
        }
        let verdict = match outcome {
            Err(Halt::Malformed(message)) => Verdict::Error(message),
            Err(Halt::Refused(cause)) => Verdict::Fail(cause),
            Err(Halt::Lacking(what)) => {
                self.history.push(Step { text: line.text.clone(), has_effects: true, ..Step::default() });
                self.files.lose_track(&what);
                Verdict::Unavailable(vec![what])
            }
            Ok(Some(failure)) => Verdict::Fail(failure),
            _ if commands.is_empty() => Verdict::Empty,
            _ if !lacks.is_empty() => Verdict::Unavailable(lacks),
            _ if commands.iter().any(|command| command.text.replace("%%", "").contains("%T")) => {
                Verdict::Error("lit no longer has %T; make a folder with 'mkdir -p %t' and use that".into())
            }
            _ => Verdict::Pass,
        };
        LineResult { verdict, commands }
    }

    /// Whether the line that ran last may have left something for later ones.
    pub(crate) fn has_effects(&self, last: &LineResult) -> bool {
        self.history.iter().rev().take(last.commands.len()).any(|step| step.has_effects)
    }

    /// Gives the line's failure, if it has one. A command that cannot run counts as a success here, so that the
    /// commands after it can ask for their recordings.
    fn run_commands(
        &mut self,
        line: &RunLine,
        results: &mut Vec<CommandResult>,
    ) -> Result<Option<String>, Halt> {
        if let Some(error) = self.script.errors.first() {
            return Err(Halt::Malformed(error.message.clone()));
        }
        let has_feature = |feature: &str| self.files.system.has_feature(feature);
        let text = line.definitions.expand(&line.numbered, &has_feature).map_err(Halt::Malformed)?;
        let pipelines = shell::parse(&text)?;
        let mut commands = pipelines.iter().flat_map(|pipeline| &pipeline.commands);
        if line.is_in_test() && commands.any(|command| command.range.start < command.words[0].range.start) {
            return Err(Halt::Malformed("in lit, a redirection cannot come before its command".into()));
        }
        let last_pardon = pipelines.iter().rposition(|pipeline| pipeline.when != When::OnSuccess);
        let mut failure = None;
        for (index, pipeline) in pipelines.iter().enumerate() {
            if pipeline.when == When::Always || (pipeline.when == When::OnFailure) == failure.is_some() {
                failure = self.run_pipeline(pipeline, &text, Some(index) < last_pardon, results)?;
            }
        }
        Ok(failure)
    }

    /// As with `pipefail`, any command's failure is the pipeline's.
    fn run_pipeline(
        &mut self,
        pipeline: &Pipeline,
        text: &str,
        is_forgiven: bool,
        results: &mut Vec<CommandResult>,
    ) -> Result<Option<String>, Halt> {
        let (mut pipe, mut failures) = (Data::default(), Vec::new());
        for (index, command) in pipeline.commands.iter().enumerate() {
            if self.history.len() >= MAX_COMMANDS {
                return Err(Halt::Malformed(format!("a test may run at most {MAX_COMMANDS} commands")));
            }
            let is_piped = index + 1 < pipeline.commands.len();
            let position = Position { follows_pipe: index > 0, is_piped, is_forgiven };
            let invocation = Invocation::new(command, text, position, &self.env, &mut self.files)?;
            if let Some(cause) = utilities::refusal(&invocation) {
                return Err(Halt::Refused(cause));
            }
            let step = self.history.len();
            self.history.push(self.step(&invocation));
            let result = self.run_command(&invocation, step, &mut pipe);
            failures.extend(result.failure.clone().map(|failure| (step, failure)));
            results.push(result);
        }
        let own = failures.into_iter().find(|(step, _)| !self.replaced.contains(step));
        Ok(self.recorded_failure.take().or(own.map(|(_, failure)| failure)))
    }
}
