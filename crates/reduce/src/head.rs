//! The comments that a reduced test starts with: its `RUN:` lines, and the directives of the FileCheck that fails.

use irpad_filecheck::{Kind, Verdict};
use irpad_lit::{LineResult, Script};
use irpad_tools::Record;

/// Each line, and whether it must stay. The label above the failed directive does, as it names the function.
pub fn of(test: &str, script: &Script, failing: usize, result: &LineResult) -> Vec<(String, bool)> {
    let mut head = Vec::new();
    let mut definitions = test.match_indices("DEFINE:").map(|(at, _)| at).peekable();
    for (index, run) in script.runs[..=failing].iter().enumerate() {
        while let Some(at) = definitions.next_if(|&at| at < run.span.start as usize) {
            let start = if test[..at].ends_with("RE") { at - 2 } else { at };
            head.push((format!("; {}", test[start..].lines().next().unwrap_or_default()), true));
        }
        head.push((format!("; RUN: {}", run.text), index == failing));
    }
    for command in
        result.commands.iter().filter(|command| command.inputs.first().is_some_and(|it| it.is_test))
    {
        let Record::FileCheck(checked) = &command.record else { continue };
        let directives = &checked.report().directives;
        let failed = directives.iter().position(|directive| directive.verdict == Verdict::Failed);
        let label =
            failed.and_then(|failed| directives[..failed].iter().rposition(|it| it.kind == Kind::Label));
        for (index, directive) in directives.iter().enumerate() {
            let Some(written) = directive.span.and_then(|span| test.get(span.range())) else { continue };
            head.push((format!("; {written}"), [failed, label].contains(&Some(index))));
        }
    }
    head
}
