//! The selected line as a command that runs LLVM's own tools.

use irpad_lit::Paths;
use irpad_protocol::TEST_FILE;
use irpad_protocol::sharing::Reproduction;

use crate::line::Line;
use crate::opt;
use crate::test::Test;

pub fn reproduction(test: &Test) -> Result<Reproduction, String> {
    let paths = Paths { test: TEST_FILE.into(), scratch: ".".into() };
    let (mut commands, mut not_in_llvm) = (Vec::new(), Vec::new());
    for line in needed_lines(test) {
        let lacks = opt::not_in_llvm(line).unwrap_or_default();
        let mut command =
            line.run.for_posix_shell(&paths, if lacks.is_empty() { "opt" } else { "irpad opt" })?;
        // The line that stands in for a missing one has a FileCheck, which would refuse a test without directives.
        if test.implied_passes.is_some() && line.focus().is_some_and(|run| run.awaits_directives()) {
            command.truncate(command.rfind(" | ").unwrap_or(command.len()));
        }
        commands.push(command);
        not_in_llvm.extend(lacks);
    }
    not_in_llvm.dedup();
    let command = commands.join("\n");
    if !is_safe_to_paste(&command) {
        return Err("the line holds a control character".into());
    }
    let script = is_safe_to_paste(test.text).then(|| script(test.text, &command));
    Ok(Reproduction { command, script, not_in_llvm })
}

/// A line that uses temporary files needs the earlier lines that do.
fn needed_lines<'a>(test: &'a Test) -> impl Iterator<Item = &'a Line> {
    let uses_files = |line: &&Line| line.result.commands.iter().any(|command| command.text.contains("%t"));
    let selected = test.selected_line();
    let earlier = if uses_files(&selected) { &test.lines[..test.selected] } else { &[] };
    earlier.iter().filter(uses_files).chain([selected])
}

/// A terminal takes a control character for a key, and one sequence of them ends the paste itself.
fn is_safe_to_paste(text: &str) -> bool {
    !text.contains(|c: char| c.is_control() && c != '\n' && c != '\t')
}

fn script(text: &str, command: &str) -> String {
    let mut end = String::from("END_OF_TEST");
    while text.contains(&end) {
        end += &end.len().to_string();
    }
    let text = text.strip_suffix('\n').unwrap_or(text);
    format!("(cd \"$(mktemp -d)\" || exit\ncat > {TEST_FILE} <<'{end}'\n{text}\n{end}\n{command})\n")
}
