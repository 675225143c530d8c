//! `irpad share`: a test as a link, perhaps with what the local tools print for it.

use std::path::{Path, PathBuf};

use irpad_lit::{CommandResult, Memory, Paths, Ran, Runner, Script, Slot, run_in_memory};
use irpad_protocol::pasted::Interpretation;
use irpad_protocol::permalink::{Recording, Work};
use irpad_readers::log::Log;
use irpad_tools::IrSettings;

use crate::files::{self, plain};
use crate::machine::{self, Machine};
use crate::programs::Programs;
use crate::{process, serve, subprocess};

#[derive(clap::Args)]
pub struct Share {
    /// The test, log or dump, or - for standard input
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
    /// Share the text as it is, even if it is a log, a dump or IR with parts missing
    #[arg(long)]
    as_is: bool,
    /// For a log: share this test, with its output from the log as a recording
    #[arg(long, value_name = "TEST", conflicts_with_all = ["record", "as_is"])]
    test: Option<PathBuf>,
}

impl Share {
    pub fn run(self) -> Result<u8, String> {
        let in_file = |cause: String| format!("{}: {cause}", self.file.display());
        let is_stdin = self.file == Path::new("-");
        let bytes = files::input(&self.file).map_err(|error| in_file(error.to_string()))?;
        let mut work = match &self.test {
            Some(test) => with_test(bytes, test),
            // The tools would read the file, and not what a reader makes of it.
            None if self.as_is || self.record => as_written(&bytes),
            None => recognised(bytes),
        }
        .map_err(in_file)?;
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

fn as_written(bytes: &[u8]) -> Result<Work, String> {
    Ok(Work::new(files::exact_text(bytes)?.replace("\r\n", "\n")))
}

/// A log may have bytes that are not UTF-8, and loses nothing by them.
fn lossy(bytes: Vec<u8>) -> Result<String, String> {
    let decoded = (IrSettings::for_command_line().decode)(bytes).map_err(|error| error.to_string())?;
    Ok(irpad_source::lossy_text(&decoded).into())
}

fn recognised(bytes: Vec<u8>) -> Result<Work, String> {
    if irpad_readers::is_bitcode(&bytes) {
        return disassembled(&bytes);
    }
    let written = as_written(&bytes);
    match irpad_readers::read(&lossy(bytes)?, &IrSettings::for_command_line().catalog) {
        Some(Interpretation { note, work: Some(work) }) if work.is_printout || written.is_ok() => {
            process::note(format_args!("{note} To share it unread, add --as-is."));
            Ok(work)
        }
        Some(Interpretation { note, work: None }) => Err(format!("{note} To share it anyway, add --as-is")),
        _ => written,
    }
}

fn disassembled(bitcode: &[u8]) -> Result<Work, String> {
    let mut runs = [["llvm-dis", "-"], ["opt", "-S"]]
        .into_iter()
        .map(|argv| (argv[0], subprocess::run(&argv.map(String::from), bitcode)));
    let (program, output) = runs
        .find_map(|(program, output)| Some((program, output.ok()?)))
        .ok_or("it is bitcode, and there is no llvm-dis or opt on PATH to read it")?;
    if output.status != 0 {
        return Err(format!(
            "it is bitcode that {program} cannot read: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        ));
    }
    process::note(format_args!("Turned the bitcode into text, with {program}."));
    as_written(&output.stdout)
}

fn with_test(log: Vec<u8>, test: &Path) -> Result<Work, String> {
    let test = files::read(test).map_err(|error| format!("--test {}: {error}", test.display()))?;
    let log =
        Log::read(&irpad_readers::clean(&lossy(log)?)).ok_or("--test needs a log of lit or FileCheck")?;
    log.with_test(None, &as_written(&test)?.text)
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
