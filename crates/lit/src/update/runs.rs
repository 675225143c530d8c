//! Runs the part of each `RUN:` line that comes before its FileCheck.

use crate::shell::{self, Command};
use crate::{LineResult, Paths, Recorded, Recording, RunLine, Runner, Script, System, Verdict};

pub struct Run {
    pub prefixes: Vec<String>,
    pub output: String,
}

pub fn run_all(
    test: &str,
    tool: &str,
    paths: Paths,
    system: &mut dyn System,
    recordings: &[Recording],
    warnings: &mut Vec<String>,
) -> Result<Vec<Run>, String> {
    let script = Script::parse(test);
    if let Some(error) = script.errors.first() {
        return Err(error.message.clone());
    }
    let (mut runner, mut runs) = (Runner::new(test, &script, paths, system, recordings), Vec::new());
    for line in &script.runs {
        let at_line = |cause: String| format!("the RUN line at line {}: {cause}", line.line);
        let text = line.definitions.expand(&line.numbered, &|_| true).map_err(at_line)?;
        let Some((producer, prefixes)) = split(&text, tool) else {
            warnings.push(at_line(format!("skipped, as it does not end in '{tool} … | FileCheck …'")));
            continue;
        };
        let result = runner.run(&RunLine::of_command(producer));
        let recorded = matches!(result.verdict, Verdict::Unavailable(_)).then(|| runner.run(line));
        let output = match recorded.iter().flat_map(LineResult::slots).last().map(|slot| slot.recorded) {
            Some(Recorded::Fresh(index)) => recordings[index].output.clone(),
            _ => output(result).map_err(at_line)?,
        };
        runs.push(Run { prefixes, output: output.replace("\r\n", "\n") });
    }
    if runs.is_empty() {
        Err(format!("no RUN line has the form '{tool} … | FileCheck …'"))
    } else {
        Ok(runs)
    }
}

fn output(result: LineResult) -> Result<String, String> {
    match (result.verdict, result.commands.last()) {
        (Verdict::Pass, Some(last)) => match std::str::from_utf8(&last.stdout) {
            Ok(text) if !text.is_empty() => Ok(text.into()),
            _ => Err(format!("{} printed no IR; it needs -S", last.program())),
        },
        (Verdict::Unavailable(lacks), _) => Err(format!("{} is not available in irpad", lacks.join(", "))),
        (Verdict::Fail(cause) | Verdict::Error(cause), _) => {
            let messages = result.commands.iter().map(|command| String::from_utf8_lossy(&command.stderr));
            Err(format!("{cause}\n{}", messages.collect::<String>()).trim_end().into())
        }
        _ => Err("it has no command".into()),
    }
}

/// The command that prints what FileCheck would read, and FileCheck's prefixes.
fn split(line: &str, tool: &str) -> Option<(String, Vec<String>)> {
    let commands = shell::parse(line).ok()?.pop()?.commands;
    let [earlier @ .., producer, checker] = &commands[..] else { return None };
    if producer.words[0].text != tool || checker.words[0].text != "FileCheck" {
        return None;
    }
    // The test goes in on standard input, so that no check holds its path.
    let mut command = line[..producer.range.end].to_owned();
    for word in producer.words.iter().rev().filter(|word| word.text == "%s") {
        command.replace_range(word.range.clone(), "");
    }
    if earlier.is_empty() {
        command.insert_str(producer.range.start, "< %s ");
    }
    Some((command, prefixes(checker)))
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
        let (command, prefixes) =
            split("opt %s -S | FileCheck %s -check-prefix A --check-prefixes=B,C", "opt").unwrap();
        assert_eq!((&*command, &*prefixes.join(" ")), ("< %s opt  -S", "A B C"));
        assert_eq!(split("sed p %s | opt -S | FileCheck %s", "opt").unwrap().0, "sed p %s | opt -S");
        assert_eq!(split("not opt %s | FileCheck %s", "opt"), None);
    }
}
