//! Runs the part of each `RUN:` line that comes before its FileCheck.

use irpad_tools::Record;

use super::assembly::Target;
use super::options::Options;
use super::style::Style;
use crate::shell::{self, Command};
use crate::{LineResult, Paths, Recorded, Recording, RunLine, Runner, Script, System, Verdict};

/// A line that checks are written for.
pub struct Run {
    /// What messages call it.
    pub name: String,
    /// Its FileCheck command.
    pub checker: String,
    pub prefixes: Vec<String>,
    pub output: String,
    /// One that LLVM lacks: "pass 'expand-vp'".
    pub own_pass: Option<String>,
    /// That of a line that prints assembly.
    pub target: Option<Target>,
}

/// Any other line.
pub struct Skipped {
    pub name: String,
    /// Those of its FileCheck commands.
    pub prefixes: Vec<String>,
    pub reason: String,
}

/// `new_run_line` stands in for the lines of a test that has none. If the test names no script, this sets the style.
pub fn run_all(
    test: &str,
    new_run_line: Option<&str>,
    options: &mut Options,
    paths: Paths,
    system: &mut dyn System,
    recordings: &[Recording],
) -> Result<(Vec<Run>, Vec<Skipped>), String> {
    let script = Script::parse(new_run_line.unwrap_or(test));
    if let Some(error) = script.errors.first() {
        let number = 1 + test.bytes().take(error.span.start as usize).filter(|&byte| byte == b'\n').count();
        return Err(format!("line {number}: {}", error.message));
    }
    // A recording is fresh for the lines as they are written, so those run first, apart from the altered ones.
    let mut as_written = Runner::new(test, &script, paths.clone(), system, recordings);
    let recording_of = |line| fresh_recording(line, &mut as_written, recordings);
    let recorded = Vec::from_iter(script.runs.iter().map(recording_of));
    let mut runner = Runner::new(test, &script, paths, system, &[]);
    let name = |line: &RunLine| match new_run_line {
        Some(_) => "the new RUN line".into(),
        None => format!("the RUN line at line {}", line.line),
    };
    let expand = |line: &RunLine| {
        line.definitions.expand(&line.numbered, &|_| true).map_err(|cause| format!("{}: {cause}", name(line)))
    };
    let texts = script.runs.iter().map(expand).collect::<Result<Vec<_>, _>>()?;
    if !options.has_note {
        let has_line = |style: &Style| texts.iter().any(|text| split(text, style.tool()).is_ok());
        options.style = Style::ALL.into_iter().find(has_line).unwrap_or_default();
    }
    let tool = options.tool.as_deref().unwrap_or(options.style.tool());
    let mut lines = Vec::new();
    for ((line, text), recording) in script.runs.iter().zip(&texts).zip(recorded) {
        let name = name(line);
        lines.push(match split(text, tool) {
            Ok(Pipe { command, producer, checker }) => {
                let at_line = |cause: String| format!("{name}: {cause}");
                let target = (options.style == Style::Assembly)
                    .then(|| Target::of_triple(&triple(&producer, test, options)));
                let target = target.transpose().map_err(at_line)?;
                let result = runner.run(&RunLine::of_command(format!("{command} | cat")));
                let output = output(&result, recording).map_err(at_line)?.replace("\r\n", "\n");
                Ok(Run {
                    name,
                    prefixes: prefixes(&checker),
                    checker: text[checker.range].into(),
                    output,
                    own_pass: own_pass(&result),
                    target,
                })
            }
            Err(reason) => Err(Skipped { name, prefixes: all_prefixes(text), reason }),
        });
    }
    if !options.has_note {
        let is_printed = |style: &Style| {
            style.tool() == tool && lines.iter().flatten().any(|run| style.suits(&run.output))
        };
        options.style = Style::ALL.into_iter().find(is_printed).unwrap_or(options.style);
    }
    partition(lines, &texts, options.style)
}

/// Also skips the lines whose output is of another kind. Some line must be left.
fn partition(
    lines: Vec<Result<Run, Skipped>>,
    texts: &[String],
    style: Style,
) -> Result<(Vec<Run>, Vec<Skipped>), String> {
    let (mut runs, mut skipped, noun) = (Vec::new(), Vec::new(), style.noun());
    for (line, text) in lines.into_iter().zip(texts) {
        match line {
            Ok(run) if style.suits(&run.output) => runs.push(run),
            Ok(Run { name, .. }) => {
                let reason = format!("its FileCheck is given no {noun}");
                skipped.push(Skipped { name, prefixes: all_prefixes(text), reason });
            }
            Err(line) => skipped.push(line),
        }
    }
    let reasons = skipped.iter().map(|line| format!("\n  {}: {}", line.name, line.reason));
    match (runs.is_empty(), skipped.is_empty()) {
        (false, _) => Ok((runs, skipped)),
        (true, true) => Err("it has no RUN line".into()),
        (true, false) => {
            Err(format!("no RUN line gives {noun} to write checks for{}", String::from_iter(reasons)))
        }
    }
}

/// The one for the line's last FileCheck.
fn fresh_recording<'a>(
    line: &RunLine,
    runner: &mut Runner,
    recordings: &'a [Recording],
) -> Option<&'a Recording> {
    let result = (!recordings.is_empty()).then(|| runner.run(line))?;
    let Recorded::Fresh(index) = result.slots().last()?.recorded else { return None };
    Some(&recordings[index])
}

fn own_pass(result: &LineResult) -> Option<String> {
    result.commands.iter().find_map(|command| match &command.record {
        Record::Opt(record) => record.not_in_llvm.iter().find(|lack| lack.starts_with("pass ")).cloned(),
        _ => None,
    })
}

/// What went down the last pipe. If irpad cannot run the command, the recording serves.
fn output(result: &LineResult, recording: Option<&Recording>) -> Result<String, String> {
    if let (Verdict::Unavailable(_), Some(Recording { output, failure, .. })) = (&result.verdict, recording) {
        return failure
            .as_ref()
            .map_or_else(|| Ok(output.clone()), |cause| Err(format!("when it was recorded, {cause}")));
    }
    let (Verdict::Pass, [.., tool, pipe]) = (&result.verdict, &result.commands[..]) else {
        return Err(complaint(result));
    };
    let needs_flag = tool.program() != "llc" && !tool.argv.iter().any(|word| word == "-S" || word == "--S");
    match std::str::from_utf8(&pipe.stdout) {
        Ok(text) if pipe.assembled.is_none() => Ok(text.into()),
        _ if !needs_flag => Err(format!("{} printed bytes that are not UTF-8", tool.program())),
        _ if Style::Analysis.suits(&String::from_utf8_lossy(&pipe.stdout)) => {
            Err(format!("{} printed bitcode after the analysis; it needs -disable-output", tool.program()))
        }
        _ => Err(format!("{} printed bitcode; it needs -S", tool.program())),
    }
}

/// Why a line did not pass.
pub fn complaint(result: &LineResult) -> String {
    match &result.verdict {
        Verdict::Unavailable(lacks) => format!("{} is not available in irpad", lacks.join(", ")),
        Verdict::Fail(cause) | Verdict::Error(cause) => {
            let messages = result.commands.iter().map(|command| String::from_utf8_lossy(&command.stderr));
            format!("{cause}\n{}", messages.collect::<String>()).trim_end().into()
        }
        _ => "it has no command".into(),
    }
}

/// The end of a line that checks can be written for.
struct Pipe {
    /// The line's start, which prints what FileCheck would read.
    command: String,
    producer: Command,
    checker: Command,
}

/// Fails with the reason why the line has another form.
fn split(line: &str, tool: &str) -> Result<Pipe, String> {
    let other_form = || format!("it does not end in '{tool} … | FileCheck %s …'");
    let pipelines = shell::parse(line).map_err(|_| "irpad cannot read it as a pipeline")?;
    let Some([earlier @ .., producer, checker]) = pipelines.last().map(|last| &last.commands[..]) else {
        return Err(other_form());
    };
    let reads_test = checker.words.iter().any(|word| word.text == "%s");
    if producer.words[0].text != tool || checker.words[0].text != "FileCheck" || !reads_test {
        return Err(other_form());
    }
    // The test goes in on standard input, so that no check holds its path.
    let mut command = line[..producer.range.end].to_owned();
    for word in producer.words.iter().rev().filter(|word| word.text == "%s") {
        command.replace_range(word.range.clone(), "");
    }
    if earlier.is_empty() {
        command.insert_str(producer.range.start, "< %s ");
    }
    Ok(Pipe { command, producer: producer.clone(), checker: checker.clone() })
}

fn all_prefixes(line: &str) -> Vec<String> {
    let commands = shell::parse(line).into_iter().flatten().flat_map(|pipeline| pipeline.commands);
    let checkers = commands.filter(|command| command.words.iter().any(|word| word.text == "FileCheck"));
    checkers.flat_map(|checker| prefixes(&checker)).collect()
}

fn prefixes(checker: &Command) -> Vec<String> {
    let lists = flag_values(checker, &["check-prefix", "check-prefixes"]);
    let prefixes = Vec::from_iter(lists.iter().flat_map(|list| list.split(',')).map(String::from));
    if prefixes.is_empty() { vec!["CHECK".into()] } else { prefixes }
}

/// In `llc`, `-march` overrides the triple's architecture. Like the script, this assumes x86 if nothing names one.
fn triple(llc: &Command, test: &str, options: &Options) -> String {
    let flag = |name| flag_values(llc, &[name]).pop();
    let in_test = || {
        let value = test.lines().find_map(|line| line.trim_start().strip_prefix("target triple"))?;
        value.split('"').nth(1)
    };
    let named = flag("march").or(flag("mtriple")).filter(|name| !name.is_empty()).or_else(in_test);
    named.or(options.default_march.as_deref()).unwrap_or("x86").into()
}

fn flag_values<'a>(command: &'a Command, names: &[&str]) -> Vec<&'a str> {
    let mut words = command.words.iter().map(|word| word.text.as_str());
    let mut values = Vec::new();
    while let Some(word) = words.next() {
        let (flag, attached) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
        if names.contains(&flag.trim_start_matches('-')) {
            values.push(attached.or_else(|| words.next()).unwrap_or_default());
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_test_goes_in_on_standard_input() {
        let Pipe { command, checker, .. } =
            split("opt %s -S | FileCheck %s -check-prefix A --check-prefixes=B,C", "opt").unwrap();
        assert_eq!((&*command, &*prefixes(&checker).join(" ")), ("< %s opt  -S", "A B C"));
        assert_eq!(split("sed p %s | opt -S | FileCheck %s", "opt").unwrap().command, "sed p %s | opt -S");
        assert!(split("not opt %s | FileCheck %s", "opt").is_err());
    }
}
