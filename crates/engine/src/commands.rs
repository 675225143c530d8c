//! A test's commands for the user's own shell.

use irpad_lit::{CommandResult, PosixScript, Slot};
use irpad_protocol::TEST_FILE;

use crate::line::Line;
use crate::opt;
use crate::test::Test;

/// Later commands rely on these without reading anything that they wrote.
fn sets_the_scene(command: &CommandResult) -> bool {
    matches!(command.program(), "cd" | "export" | "mkdir")
}

/// What the user has to call for the line's `opt`.
pub fn opt_of(line: &Line) -> &'static str {
    if opt::not_in_llvm(line).is_none_or(|lacks| lacks.is_empty()) { "opt" } else { "irpad opt" }
}

/// The commands that print what belongs in a slot of the selected line.
pub fn filling(test: &Test, slot: &Slot) -> String {
    let lines = &test.lines[..=test.selected];
    let (mut commands, mut rest) = (String::new(), slot.command.as_str());
    let mut opt = "opt";
    for line in lines {
        for command in &line.result.commands {
            let follows = |separator| rest.strip_prefix(&command.text)?.strip_prefix(separator);
            if let Some(after) = follows(" && ").or_else(|| follows(" | ")) {
                commands += &rest[..rest.len() - after.len()];
                rest = after;
            } else if rest == command.text {
                commands += std::mem::take(&mut rest);
            } else {
                if sets_the_scene(command) && !rest.is_empty() {
                    commands.extend([&command.text, " && "]);
                }
                continue;
            }
            if command.program() == "opt" && opt == "opt" {
                opt = opt_of(line);
            }
        }
    }
    let mut script = PosixScript::new(TEST_FILE);
    match script.add(&(commands + rest), opt) {
        Ok(()) => script.finish(),
        Err(cause) => format!("# There is no command: {cause}."),
    }
}
