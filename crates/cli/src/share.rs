//! `irpad share`: a test as a link, perhaps with what the local tools print for it.

use std::path::{Path, PathBuf};

use irpad_lit::{CommandResult, Memory, Paths, Ran, Runner, Script, Slot, run_in_memory};
use irpad_protocol::permalink::{Recording, Work};
use irpad_tools::IrSettings;

use crate::files::{self, plain};
use crate::machine::{self, Machine};
use crate::programs::Programs;
use crate::{process, serve};

#[derive(clap::Args)]
pub struct Share {
    /// The test, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Where the playground is served
    #[arg(long, value_name = "URL", default_value_t = serve::address(serve::DEFAULT_PORT))]
    base: String,
    /// Run the tools that irpad lacks, and put their output in the link
    #[arg(long)]
    record: bool,
    /// Record the programs in this folder, in place of the built-in tools too
    #[arg(long, value_name = "DIR", requires = "record")]
    tools: Option<PathBuf>,
}

impl Share {
    pub fn run(self) -> Result<u8, String> {
        let in_file = |cause: String| format!("{}: {cause}", self.file.display());
        let is_stdin = self.file == Path::new("-");
        let bytes = if is_stdin { files::stdin() } else { files::read(&self.file) };
        let bytes = bytes.map_err(|error| in_file(error.to_string()))?;
        let mut work = Work::new(files::exact_text(&bytes).map_err(in_file)?.replace("\r\n", "\n"));
        if self.record && is_stdin {
            return Err("--record needs a file, for the tools to read".into());
        } else if self.record {
            let programs =
                Programs { built_in: &["FileCheck", "count"], ..Programs::with_tools(self.tools)? };
            work.recordings = record(&work.text, &self.file, &programs)
                .map_err(|error| in_file(plain(error).to_string()))?;
        }
        let fragment = work.to_fragment().map_err(|error| in_file(error.to_string()))?;
        let base = self.base.split('#').next().unwrap_or_default();
        Ok(process::print(format!("{base}{fragment}\n").as_bytes()))
    }
}

/// Runs the test once as the page will and once for real, and fills the first run's slots from the second.
fn record(text: &str, file: &Path, programs: &Programs) -> std::io::Result<Vec<Recording>> {
    let script = Script::parse(text);
    let (paths, _scratch) = machine::prepare(file)?;
    let mut machine = Machine { programs, features: &Default::default(), deadline: None };
    let mut runner = Runner::new(text, &script, paths.clone(), &mut machine, &[]);
    let (mut recordings, mut ran) = (Vec::<Recording>::new(), Vec::new());
    for (line, in_page) in
        script.runs.iter().zip(run_in_memory(text, &script, &[], &IrSettings::for_command_line()))
    {
        let first = ran.len();
        ran.extend(runner.run(line).commands);
        let warn = |what: &str| process::warn(format_args!("{}:{}: {what}", file.display(), line.line));
        for command in &in_page.commands {
            for (index, slot) in command
                .inputs
                .iter()
                .enumerate()
                .filter_map(|(index, input)| Some((index, input.slot.as_ref()?)))
            {
                let real = ran[first..].iter().find(|real| real.text == command.text);
                match capture(slot, real, index, &ran, &paths) {
                    Ok(Some(new)) if !recordings.contains(&new) => recordings.push(new),
                    Ok(_) => {}
                    Err(cause) => warn(&format!("nothing was recorded: {cause}")),
                }
            }
        }
        if in_page.commands.iter().flat_map(|command| &command.inputs).all(|input| input.slot.is_none()) {
            let failure = ran[first..].iter().find_map(|command| command.failure.as_ref());
            failure
                .into_iter()
                .for_each(|failure| warn(&format!("{failure}, but the line checks no output to record")));
        }
    }
    Ok(recordings)
}

/// What `reader` got as its input number `index`. None if the page can make that itself.
fn capture(
    slot: &Slot,
    reader: Option<&CommandResult>,
    index: usize,
    ran: &[CommandResult],
    paths: &Paths,
) -> Result<Option<Recording>, String> {
    let sources = || ran.iter().filter(|command| slot.sources.contains(&command.text));
    let failure = sources().find_map(|command| command.failure.clone());
    if !slot.is_needed() && sources().all(|command| command.ran == Ran::BuiltIn) {
        return Ok(None);
    } else if let Some(Ran::No(lacks)) = reader.map(|reader| &reader.ran) {
        return Err(format!("it needs {}", lacks.join(", ")));
    }
    let Some((reader, input)) = reader.and_then(|reader| Some((reader, reader.inputs.get(index)?))) else {
        return Err(failure.unwrap_or_else(|| "its output was never read".into()));
    };
    let output = with_page_paths(&String::from_utf8_lossy(&input.bytes), paths, &reader.text);
    // Only here are the files beside the test in reach, whose hash follows the page's fingerprint.
    let local = input.slot.as_ref().map(|local| &local.input).filter(|local| local.starts_with(&slot.input));
    let input = local.unwrap_or(&slot.input).clone();
    Ok(Some(Recording { command: slot.command.clone(), input, output, failure, ..Recording::default() }))
}

/// Keeps local folders out of the link. The file's own name stays for checks to match, unless they get it by `-D`.
fn with_page_paths(output: &str, local: &Paths, checker: &str) -> String {
    let page = Memory::paths();
    let names = if checker.contains("=%") { ["%t", "%s"] } else { ["%T/", "%S/"] };
    names.iter().fold(output.into(), |output, name| match (local.substitute(name), page.substitute(name)) {
        (Ok(from), Ok(to)) if from != "/" => output.replace(&from, &to),
        _ => output,
    })
}
