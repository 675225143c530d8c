//! Compiler Explorer: `opt` and `llc` of many versions, as jobs for `www/src/workers/explorer.ts`.
//!
//! It takes flags and one text, and names the input and the output itself. It tidies the output for people to read;
//! [`doubt_of_reader`] says when that matters.

mod command_line;
mod readers;

use irpad_protocol::jobs::{Content, Finished, Job};
use irpad_protocol::served::ExplorerTool;
use irpad_tools::stand_in;
pub use readers::doubt_of_reader;

use self::command_line::{CommandLine, Output};
use crate::in_page::source::Source;
use crate::in_page::{Attempt, Outcome, Results, Stop, bytes, file, outcome, resolve, text};

/// What it calls the input in messages, and in the output.
const SOURCE: &str = "<source>";
const SOURCE_PATH: &str = "/app/example.ll";
/// A program's messages start with its path, which is below this.
const INSTALLED_AT: &str = "/opt/compiler-explorer/";
/// The last line of an output that was cut.
const CUT: &str = "[truncated; too many lines]\n";

/// Who made an output.
pub fn maker(ExplorerTool { program, version, .. }: &ExplorerTool) -> String {
    format!("{program} {version} on Compiler Explorer")
}

/// Whether [`run`] has anything to say about a command.
pub fn takes(argv: &[String]) -> bool {
    argv.first().is_some_and(|program| program == "opt" || program == "llc")
}

/// `tool` is the chosen version of the command's program. A result without an estimate may still get one from what reads it.
pub fn run(command: &Job, tool: &ExplorerTool, finished: Results) -> Outcome {
    outcome(attempt(command, tool, finished))
}

fn cannot<T>(predicate: impl AsRef<str>) -> Result<T, Stop> {
    Err(Stop::Cannot(format!("Compiler Explorer {}.", predicate.as_ref())))
}

fn attempt(command: &Job, tool: &ExplorerTool, finished: Results) -> Attempt<Finished> {
    if command.argv.first() != Some(&tool.program) {
        return cannot(format!("was chosen for {} only", tool.program));
    }
    let mut line = CommandLine::parse(command)?;
    let (input, is_stand_in) = read(command, &line)?;
    // `llc` would know it by the file's name.
    let is_mir = line.is_llc && input.lines().any(|line| line.starts_with("---"));
    if is_mir && !line.flags.iter().any(|flag| flag.trim_start_matches('-').split('=').next() == Some("x")) {
        line.flags.push("-x=mir".into());
    }
    let mut ask = |source: String| {
        let argv = [&tool.id].into_iter().chain(&line.flags).cloned().collect();
        let result = finished(Job { argv, stdin: Content::Text(source), ..Job::default() });
        result.ok_or(Stop::Waiting)?.map_err(|clause| Stop::Cannot(format!("{clause}.")))
    };
    let mut answer = ask(if is_mir { plain_mir(&input) } else { plain_ir(&input, line.input_name()) })?;
    // A message that gives a place must give it in the text as it is written.
    let has_place = text(&answer.stderr).contains(&format!("{SOURCE}:"));
    if has_place {
        answer = ask(input)?;
    }
    let (result, doubt) = as_in_a_terminal(command, &line, &answer, has_place);
    let of_input = "The module came as irpad's stand-in for bitcode, which loses the order of uses.";
    Ok((result, doubt.or(is_stand_in.then_some(of_input)).map(String::from)))
}

/// The text, and whether it came as a stand-in for bitcode.
fn read(command: &Job, line: &CommandLine) -> Result<(String, bool), Stop> {
    let Some(content) = line.input.as_ref().map_or(Some(&command.stdin), |path| file(command, path)) else {
        return cannot(format!("cannot be sent '{}', as the page has no such file", line.input_name()));
    };
    let input = bytes(content);
    let assembled = stand_in::to_text(&input);
    let is_stand_in = assembled.is_some();
    String::from_utf8(assembled.unwrap_or(input))
        .map_or_else(|_| cannot("reads IR only as text in UTF-8"), |text| Ok((text, is_stand_in)))
}

/// Without comments, so that editing checks sends nothing, and with the name that the module has in a terminal.
fn plain_ir(input: &str, name: &str) -> String {
    let Source { header, body } = Source::new(input.as_bytes(), name);
    header.lines() + &String::from_utf8_lossy(&body) + "\n"
}

fn plain_mir(input: &str) -> String {
    let is_comment = |line: &&str| line.starts_with('#') || line.trim_start().starts_with(';');
    input.lines().filter(|line| !is_comment(line)).flat_map(|line| [line, "\n"]).collect()
}

/// The streams and files that the command would have left, and why they may differ.
fn as_in_a_terminal(
    command: &Job,
    line: &CommandLine,
    answer: &Finished,
    is_input_refused: bool,
) -> (Finished, Option<&'static str>) {
    let restore = |content| text(content).replace(SOURCE, line.input_name());
    let stderr: String = restore(&answer.stderr).split_inclusive('\n').map(without_program_path).collect();
    let mut stdout = restore(&answer.stdout).into_bytes();
    let (mut files, mut doubt) = (Vec::new(), None);
    match (answer.files.first(), &line.output) {
        (_, Output::Nowhere) => {}
        (None, Output::Stdout) if line.is_llc && answer.status != Some(0) && !is_input_refused => {
            doubt = Some("Compiler Explorer drops what llc wrote before it failed.");
        }
        (None, _) => {}
        (Some((_, content)), place) => {
            let whole = text(content).replace(SOURCE_PATH, line.input_name());
            let output = whole.strip_suffix(CUT).unwrap_or(&whole).as_bytes();
            let is_mixed = !stdout.is_empty() || line.is_llc && command.joins_streams && !stderr.is_empty();
            if whole.ends_with(CUT) {
                doubt = Some("Compiler Explorer cut the output short.");
            } else if is_mixed && *place == Output::Stdout {
                doubt = Some(
                    "Compiler Explorer keeps the output apart from the messages, so their order is lost.",
                );
            }
            let output = if line.writes_text { output.into() } else { stand_in::of_text(output) };
            match place {
                Output::File(path) => files.push((resolve(command, path), Content::new(&output))),
                _ => stdout.extend(output),
            }
        }
    }
    if command.joins_streams && !stderr.is_empty() && !bytes(&answer.stdout).is_empty() {
        doubt = doubt.or(Some("Compiler Explorer keeps the two streams apart, so their order is lost."));
    }
    // `opt` prints the module last.
    let [stdout, stderr] = match command.joins_streams {
        true => [[stderr.into_bytes(), stdout].concat(), Vec::new()],
        false => [stdout, stderr.into_bytes()],
    };
    let (stdout, stderr) = (Content::new(&stdout), Content::new(&stderr));
    (Finished { status: answer.status, stdout, stderr, files }, doubt)
}

fn without_program_path(message: &str) -> &str {
    let rest = message.strip_prefix(INSTALLED_AT).and_then(|rest| rest.split_once("/bin/"));
    rest.map_or(message, |(_, rest)| rest)
}
