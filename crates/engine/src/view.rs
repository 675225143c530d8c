//! The selected line in full: its output, its checks, and what it lacks.

use std::fmt::Write;

use irpad_lit::{self as lit, CommandResult, Memory, Obstacle, Ran};
use irpad_protocol::permalink::LaneInputs;
use irpad_protocol::report::{Foreign, Notice, Output, RecordingState, Severity, Variable, Verdict, View};
use irpad_source::lossy_text;

use crate::checks::Checked;
use crate::line::plainly;
use crate::places::Places;
use crate::test::Test;
use crate::{commands, opt, recordings};

/// The log is for messages; the output has a pane of its own.
const MAX_LOGGED_BYTES: usize = 20_000;

/// `untransformed` is what the line would print if its passes did nothing.
pub fn view(test: &Test, untransformed: Option<&str>) -> View {
    let line = test.selected_line();
    let bytes = test.output();
    let mut view = View {
        output: bytes.map(|bytes| compared(bytes, untransformed)),
        notices: notices(test),
        foreign: foreign(test),
        passes: line.run.passes(),
        not_in_llvm: opt::not_in_llvm(line),
        counterexample: line.result.commands.iter().find_map(counterexample),
        log: log(test),
        ..View::default()
    };
    if let Some(run) = line.focus() {
        let output = Places::new(bytes.unwrap_or_default());
        let checked =
            Checked { report: &run.report, test: &test.places, excerpt: run.excerpt, output: &output };
        view.checks = checked.checks();
        if let Some(output) = &mut view.output {
            output.uncovered = checked.uncovered_lines();
        }
    }
    view
}

pub fn variables(test: &Test) -> Vec<Variable> {
    let Some(run) = test.selected_line().focus() else { return Vec::new() };
    let output = Places::new(test.output().unwrap_or_default());
    Checked { report: &run.report, test: &test.places, excerpt: run.excerpt, output: &output }.variables()
}

fn counterexample(command: &CommandResult) -> Option<LaneInputs> {
    let report = str::from_utf8(&command.stdout).ok().filter(|_| command.program() == "irpad")?;
    let (before, after) = report.split_once("\n  inputs: ")?;
    let (function, _) = before.lines().next_back()?.strip_prefix('@')?.split_once(": counterexample")?;
    Some(LaneInputs { function: function.into(), inputs: after.lines().next()?.replace("; ", "\n") })
}

fn compared(bytes: &[u8], untransformed: Option<&str>) -> Output {
    let text = lossy_text(bytes);
    let differs = untransformed.is_some_and(|before| before != text);
    Output { is_ir: opt::is_ir(text.as_bytes()), differs, text: text.into(), uncovered: Vec::new() }
}

fn foreign(test: &Test) -> Option<Foreign> {
    let line = test.selected_line();
    if matches!(line.provenance.obstacle, Some(Obstacle::GaveUp(_))) {
        return None;
    }
    let Some(slot) = line.focus().and_then(|run| line.slot(run)) else {
        let lit::Verdict::Unavailable(lacks) = &line.result.verdict else { return None };
        return Some(Foreign {
            needs: plainly(lacks),
            script: String::new(),
            key: None,
            recording: RecordingState::Missing,
        });
    };
    Some(Foreign {
        needs: plainly(&slot.lacks),
        script: commands::filling(test, slot),
        key: Some((slot.command.clone(), slot.input.clone())),
        recording: recordings::state(slot),
    })
}

fn notices(test: &Test) -> Vec<Notice> {
    let (line, verdict) = (test.selected_line(), test.plain_verdicts[test.selected]);
    let mut notices = opt::notices(line);
    let mut note = |severity, message: String| notices.push(Notice { severity, message, offer: None });
    let is_recorded = line.focus().is_some_and(|run| line.recording(run).is_some());
    match &line.result.verdict {
        lit::Verdict::Fail(cause) if verdict == Verdict::Fail && !line.failed_on_a_directive() => {
            note(Severity::Error, format!("This line fails: {cause}."));
        }
        lit::Verdict::Unavailable(lacks) if is_recorded => {
            note(
                Severity::Warning,
                format!("The rest of this line was not run: it needs {}.", plainly(lacks).join(", ")),
            );
        }
        _ => {}
    }
    match &line.provenance.obstacle {
        Some(Obstacle::GaveUp(cause)) => note(Severity::Error, format!("This line has no result: {cause}.")),
        Some(Obstacle::Cannot(reason)) if line.lacks_something() => note(Severity::Warning, reason.clone()),
        _ => {}
    }
    if verdict != Verdict::Fail && line.focus().is_some_and(|run| line.command(run).negated) {
        note(
            Severity::Remark,
            "This line has 'not' before FileCheck, so it passes when a directive fails.".into(),
        );
    }
    if test.script.should_fail(&Memory::has_feature) {
        note(Severity::Remark, "This test is marked XFAIL, so lit expects one of its lines to fail.".into());
    }
    notices
}

fn log(test: &Test) -> String {
    let (line, mut log) = (test.selected_line(), String::new());
    let is_shown = |command: &CommandResult| !test.has_nothing_to_check() || command.program() != "FileCheck";
    for command in line.result.commands.iter().filter(|command| is_shown(command)) {
        _ = writeln!(log, "$ {}", command.text);
        if let Ran::No(lacks) = &command.ran {
            _ = writeln!(log, "(not run: needs {})", plainly(lacks).join(", "));
        }
        let (shown, rest) = command.stderr.split_at(command.stderr.len().min(MAX_LOGGED_BYTES));
        log += &String::from_utf8_lossy(shown);
        if !rest.is_empty() {
            _ = writeln!(log, "\n(and {} more bytes)", rest.len());
        }
    }
    if let lit::Verdict::Fail(cause) | lit::Verdict::Error(cause) = &line.result.verdict
        && line.culprit().is_none_or(is_shown)
    {
        log += cause;
    }
    log
}
