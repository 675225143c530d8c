//! The selected line as a command that runs LLVM's own tools.

use irpad_lit::{self as lit, CommandResult, Memory, PosixScript};
use irpad_protocol::TEST_FILE;
use irpad_protocol::sharing::Reproduction;

use crate::line::Line;
use crate::test::Test;
use crate::{commands, opt};

pub fn reproduction(test: &Test) -> Result<Reproduction, String> {
    let (mut posix, mut not_in_llvm) = (PosixScript::new(TEST_FILE), Vec::new());
    for line in needed_lines(test) {
        if let lit::Verdict::Unavailable(lacks) = &line.result.verdict
            && let Some(unknown) = lacks.iter().find(|lack| lack.starts_with("substitution "))
        {
            return Err(format!("irpad does not know the {unknown}"));
        }
        let mut text = line.run.expanded()?;
        if test.has_nothing_to_check() {
            text.truncate(text.rfind(" | ").unwrap_or(text.len()));
        }
        posix.add(&text, commands::opt_of(line))?;
        not_in_llvm.extend(opt::not_in_llvm(line).unwrap_or_default());
    }
    not_in_llvm.dedup();
    let command = posix.finish();
    let script = is_safe_to_paste(test.text).then(|| script(test.text, &command));
    Ok(Reproduction { command, script, not_in_llvm })
}

/// A line that uses temporary files needs the earlier lines that do. After a `cd`, any word may name one.
fn needed_lines<'a>(test: &'a Test) -> Vec<&'a Line> {
    let scratch = Memory::paths().scratch;
    let names_file = |line: &Line| {
        let written = line.run.expanded().unwrap_or_default();
        written
            .split_whitespace()
            .any(|word| Memory::paths().substitute(word).is_ok_and(|word| word.contains(&scratch)))
    };
    let has = |line: &Line, is_it: fn(&CommandResult) -> bool| line.result.commands.iter().any(is_it);
    let (selected, earlier) = (test.selected_line(), &test.lines[..test.selected]);
    let has_moved = earlier.iter().any(|line| has(line, |command| command.program() == "cd"));
    let needs_files = names_file(selected);
    let is_needed = |line: &&Line| {
        has_moved || (needs_files && names_file(line)) || has(line, |command| command.program() == "export")
    };
    earlier.iter().filter(is_needed).chain([selected]).collect()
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
