//! Runs the part of each `RUN:` line that comes before its FileCheck.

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
}

/// Any other line.
pub struct Skipped {
    pub name: String,
    /// Those of its FileCheck commands.
    pub prefixes: Vec<String>,
    pub reason: String,
}

/// `new_run_line` stands in for the lines of a test that has none.
pub fn run_all(
    test: &str,
    new_run_line: Option<&str>,
    tool: &str,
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
    let (mut runs, mut skipped) = (Vec::new(), Vec::new());
    for (line, recording) in script.runs.iter().zip(recorded) {
        let name = match new_run_line {
            Some(_) => "the new RUN line".into(),
            None => format!("the RUN line at line {}", line.line),
        };
        let at_line = |cause: String| format!("{name}: {cause}");
        let text = line.definitions.expand(&line.numbered, &|_| true).map_err(at_line)?;
        let reason = match split(&text, tool) {
            Ok((producer, checker)) => {
                let output = output(&producer, recording, &mut runner).map_err(at_line)?;
                if has_ir(&output) {
                    let (prefixes, checker) = (prefixes(&checker), text[checker.range].into());
                    runs.push(Run { name, checker, prefixes, output: output.replace("\r\n", "\n") });
                    continue;
                }
                "its FileCheck is given no IR".into()
            }
            Err(reason) => reason,
        };
        skipped.push(Skipped { name, prefixes: all_prefixes(&text), reason });
    }
    if runs.is_empty() {
        let reasons = skipped.iter().map(|line| format!("\n  {}: {}", line.name, line.reason));
        let none = if skipped.is_empty() {
            "it has no RUN line"
        } else {
            "no RUN line gives IR to write checks for"
        };
        return Err(none.to_owned() + &reasons.collect::<String>());
    }
    Ok((runs, skipped))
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

/// What `producer` sends down its pipe. If irpad cannot run it, the recording serves.
fn output(producer: &str, recording: Option<&Recording>, runner: &mut Runner) -> Result<String, String> {
    let result = runner.run(&RunLine::of_command(format!("{producer} | cat")));
    if let (Verdict::Unavailable(_), Some(Recording { output, failure, .. })) = (&result.verdict, recording) {
        return failure
            .as_ref()
            .map_or_else(|| Ok(output.clone()), |cause| Err(format!("when it was recorded, {cause}")));
    }
    let (Verdict::Pass, [.., tool, pipe]) = (&result.verdict, &result.commands[..]) else {
        return Err(complaint(&result));
    };
    let has_flag = tool.argv.iter().any(|word| word == "-S" || word == "--S");
    match std::str::from_utf8(&pipe.stdout) {
        Ok(text) if pipe.assembled.is_none() => Ok(text.into()),
        Err(_) if has_flag => Err(format!("{} printed bytes that are not UTF-8", tool.program())),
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

/// An analysis or a remark alone is none.
fn has_ir(output: &str) -> bool {
    output
        .lines()
        .any(|line| ["source_filename = ", "define ", "@"].iter().any(|start| line.starts_with(start)))
}

/// The command that prints what FileCheck would read, and FileCheck; or why the line has no such two.
fn split(line: &str, tool: &str) -> Result<(String, Command), String> {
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
    Ok((command, checker.clone()))
}

fn all_prefixes(line: &str) -> Vec<String> {
    let commands = shell::parse(line).into_iter().flatten().flat_map(|pipeline| pipeline.commands);
    let checkers = commands.filter(|command| command.words.iter().any(|word| word.text == "FileCheck"));
    checkers.flat_map(|checker| prefixes(&checker)).collect()
}

fn prefixes(checker: &Command) -> Vec<String> {
    let mut words = checker.words.iter().map(|word| word.text.as_str());
    let mut prefixes = Vec::new();
    while let Some(word) = words.next() {
        let (flag, attached) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
        if ["check-prefix", "check-prefixes"].contains(&flag.trim_start_matches('-')) {
            prefixes
                .extend(attached.or_else(|| words.next()).unwrap_or_default().split(',').map(String::from));
        }
    }
    if prefixes.is_empty() { vec!["CHECK".into()] } else { prefixes }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_test_goes_in_on_standard_input() {
        let (command, checker) =
            split("opt %s -S | FileCheck %s -check-prefix A --check-prefixes=B,C", "opt").unwrap();
        assert_eq!((&*command, &*prefixes(&checker).join(" ")), ("< %s opt  -S", "A B C"));
        assert_eq!(split("sed p %s | opt -S | FileCheck %s", "opt").unwrap().0, "sed p %s | opt -S");
        assert!(split("not opt %s | FileCheck %s", "opt").is_err());
    }
}
