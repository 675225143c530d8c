//! Runs `RUN:` lines. The commands of a pipeline run one after another, each on the whole output of the last.

mod command;
mod files;
mod host;
mod invocation;
mod utilities;

use std::collections::{BTreeMap, BTreeSet};

use self::files::{Data, Files};
use self::invocation::Invocation;
use crate::recording::fingerprint;
use crate::shell::{self, Pipeline, ShellError, When};
use crate::{CommandResult, LineResult, Paths, Ran, Recording, RunLine, Script, System, Verdict};

/// Each command may depend on all before it, so the record of that grows with the square of their number.
const MAX_COMMANDS: usize = 5000;

/// The state that lasts from one line of a test to the next.
pub struct Runner<'a> {
    test: &'a str,
    script: &'a Script,
    files: Files<'a>,
    env: BTreeMap<String, Option<String>>,
    recordings: &'a [Recording],
    fingerprint: Option<String>,
    /// Every command so far, and whether it feeds the next through a pipe. An origin's steps index this.
    history: Vec<(String, bool)>,
    /// The steps that the current line's recordings stand in for.
    replaced: BTreeSet<usize>,
    /// How those steps failed when they were recorded.
    recorded_failure: Option<String>,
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
            fingerprint: None,
            history: Vec::new(),
            replaced: BTreeSet::new(),
            recorded_failure: None,
        }
    }

    pub fn run(&mut self, line: &RunLine) -> LineResult {
        let (first_step, mut commands) = (self.history.len(), Vec::new());
        let outcome = self.run_commands(line, &mut commands);
        let replaced = std::mem::take(&mut self.replaced);
        let mut lacks = Vec::new();
        for (step, command) in (first_step..).zip(&commands) {
            if let (Ran::No(names), false) = (&command.ran, replaced.contains(&step)) {
                files::add_new(&mut lacks, names);
            }
        }
        let verdict = match (outcome, self.recorded_failure.take()) {
            (Err(ShellError::Malformed(message)), _) => Verdict::Error(message),
            (Err(ShellError::Lacking(what)), _) => {
                self.files.lose_track(&what);
                Verdict::Unavailable(vec![what])
            }
            (Ok(Some(failure)), _) | (_, Some(failure)) => Verdict::Fail(failure),
            _ if commands.is_empty() => Verdict::Empty,
            _ if lacks.is_empty() => Verdict::Pass,
            _ => Verdict::Unavailable(lacks),
        };
        LineResult { verdict, commands }
    }

    /// Gives the line's failure, if it has one. A command that cannot run counts as a success here, so that the
    /// commands after it can ask for their recordings.
    fn run_commands(
        &mut self,
        line: &RunLine,
        results: &mut Vec<CommandResult>,
    ) -> Result<Option<String>, ShellError> {
        if let Some(error) = self.script.errors.first() {
            return Err(ShellError::Malformed(error.message.clone()));
        }
        let has_feature = |feature: &str| self.files.system.has_feature(feature);
        let text = line.definitions.expand(&line.numbered, &has_feature).map_err(ShellError::Malformed)?;
        let mut failure = None;
        for pipeline in shell::parse(&text)? {
            if pipeline.when == When::Always || (pipeline.when == When::OnFailure) == failure.is_some() {
                failure = self.run_pipeline(&pipeline, &text, results)?;
            }
        }
        Ok(failure)
    }

    /// As with `pipefail`, any command's failure is the pipeline's.
    fn run_pipeline(
        &mut self,
        pipeline: &Pipeline,
        text: &str,
        results: &mut Vec<CommandResult>,
    ) -> Result<Option<String>, ShellError> {
        let (mut pipe, mut failures) = (Data::default(), Vec::new());
        for (index, command) in pipeline.commands.iter().enumerate() {
            if self.history.len() == MAX_COMMANDS {
                return Err(ShellError::Malformed(format!("a test may run at most {MAX_COMMANDS} commands")));
            }
            let is_piped = index + 1 < pipeline.commands.len();
            let invocation = Invocation::new(command, text, is_piped, &self.env, &mut self.files)?;
            let step = self.history.len();
            self.history.push((invocation.text.clone(), is_piped));
            let result = self.run_command(&invocation, step, &mut pipe);
            failures.extend(result.failure.clone().map(|failure| (step, failure)));
            results.push(result);
        }
        Ok(failures.into_iter().find(|(step, _)| !self.replaced.contains(step)).map(|(_, failure)| failure))
    }

    fn fingerprint(&mut self) -> String {
        self.fingerprint.get_or_insert_with(|| fingerprint(self.test, &self.script.comment_marker)).clone()
    }
}
