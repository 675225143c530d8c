//! How a `RUN:` line fails: at a directive, with a crash or an error, or with a counterexample.

use irpad_filecheck::{DirectiveReport, Verdict as Outcome};
use irpad_interp::refine::{self, Budget, Side};
use irpad_ir::intrinsics::Catalog;
use irpad_lit::{CommandResult, Exit, LineResult, Script, Verdict};
use irpad_protocol::reduction::Symptom;
use irpad_readers::log::Crash;
use irpad_tools::Record;

/// With the index of its line. An error says in a clause why there is none.
pub fn first(
    script: &Script,
    results: &[LineResult],
    preferred: Option<usize>,
    catalog: &Catalog,
) -> Result<(usize, Symptom), String> {
    let lines = || preferred.into_iter().chain(0..results.len()).filter(|&index| index < results.len());
    let failed = lines().find_map(|index| Some((index, of_failure(&results[index])?)));
    let found = failed
        .or_else(|| lines().find_map(|index| Some((index, of_passes(&results[index], None, catalog)?))));
    let (index, symptom) = found.ok_or_else(|| {
        match results.iter().map(|result| &result.verdict).find(|it| **it != Verdict::Pass) {
            Some(Verdict::Unavailable(lacks)) => {
                format!("no RUN line fails, and one needs {}", lacks.join(", "))
            }
            Some(Verdict::Error(cause) | Verdict::Fail(cause)) => cause.clone(),
            _ => "no RUN line fails, and the search finds no counterexample to its passes".into(),
        }
    })?;
    Ok((index, Symptom { command: script.runs[index].text.clone(), ..symptom }))
}

pub fn recurs(symptom: &Symptom, script: &Script, results: &[LineResult], catalog: &Catalog) -> bool {
    let line = script.runs.iter().zip(results).rfind(|(run, _)| run.text == symptom.command);
    let found = line.and_then(|(_, result)| match &symptom.miscompiled {
        Some(function) => of_passes(result, Some(function), catalog),
        None => of_failure(result),
    });
    found.is_some_and(|found| (&found.summary, &found.evidence) == (&symptom.summary, &symptom.evidence))
}

fn of_failure(result: &LineResult) -> Option<Symptom> {
    let is_failed = matches!(result.verdict, Verdict::Fail(_));
    let command = result.commands.iter().find(|command| is_failed && command.failure.is_some())?;
    let (summary, evidence) = match &command.record {
        _ if command.record.gave_up() => return None,
        Record::FileCheck(checked) if !command.negated => {
            let report = checked.report();
            of_directive(report.directives.iter().find(|it| it.verdict == Outcome::Failed)?, &checked.input)
        }
        _ if command.program() == "FileCheck" && !command.negated => return None,
        _ => of_command(command)?,
    };
    Some(Symptom { summary, evidence, ..Symptom::default() })
}

/// Any directive fails on an empty output, so the line that it found or came nearest to must stay too.
fn of_directive(directive: &DirectiveReport, input: &[u8]) -> (String, String) {
    let explanation = directive.explanation.as_ref();
    let elsewhere = explanation.and_then(|explanation| explanation.elsewhere);
    let nearest = explanation.and_then(|explanation| Some(explanation.nearest.as_ref()?.line));
    let places =
        [("found", directive.matches.first().copied()), ("elsewhere", elsewhere), ("nearest", nearest)];
    let evidence = places.into_iter().find_map(|(how, span)| {
        let (before, after) = input.split_at(span?.start as usize);
        let line = [before.rsplit(|&byte| byte == b'\n').next()?, after.split(|&byte| byte == b'\n').next()?]
            .concat();
        Some(format!("{how} {}", without_printed_numbers(&String::from_utf8_lossy(&line))))
    });
    let variables = explanation.map_or(0, |explanation| explanation.bindings.len());
    let summary = format!("`{}: {}` fails", directive.name, directive.pattern);
    (summary, format!("{} with {variables} variables", evidence.unwrap_or_default()))
}

fn of_command(command: &CommandResult) -> Option<(String, String)> {
    let printed = String::from_utf8_lossy(&command.stderr);
    let lines = Vec::from_iter(printed.lines());
    let general =
        |message: &str| without_printed_numbers(message).replace(|it: char| it.is_ascii_digit(), "");
    Some(match (command.exit, Crash::read(&lines, None)) {
        (_, Some(Crash { message, pass, .. })) => {
            // The message goes on with the nodes or values at fault, whose operands may well go.
            let start = message.as_deref().unwrap_or_default().split([',', '%']).next().unwrap_or_default();
            let place = pass.map(|pass| format!(" in the pass '{pass}'")).unwrap_or_default();
            (format!("{} crashes{place}", command.program()), general(start))
        }
        (Exit::Status(1), _)
            if command.argv.get(1).is_some_and(|word| word == "validate") && !command.negated =>
        {
            let report = String::from_utf8_lossy(&command.stdout);
            let (function, _) = report.lines().find_map(|line| line.split_once(": counterexample"))?;
            (format!("{function} has a counterexample"), String::new())
        }
        _ => {
            let error =
                lines.iter().find_map(|line| Some(line.split_once("error")?.1)).or(lines.first().copied());
            (command.failure.clone()?, general(error.unwrap_or_default()))
        }
    })
}

/// A counterexample to what the line's first `opt` makes, in any function or in the one named.
fn of_passes(result: &LineResult, only: Option<&str>, catalog: &Catalog) -> Option<Symptom> {
    let command = result.commands.iter().find(|command| command.program() == "opt")?;
    let read = |bytes: &[u8]| crate::read(str::from_utf8(bytes).ok()?, catalog);
    let (mut before, after) = (read(&command.input()?.bytes)?, read(command.output())?);
    before.data_layout.clone_from(&after.data_layout);
    refine::counterparts(&before, &after).into_iter().find_map(|(function, namesake)| {
        let name = before.name_text(function.into()).filter(|name| only.is_none_or(|only| only == name))?;
        let sides = (Side { module: &before, function }, Side { module: &after, function: namesake? });
        matches!(refine::check(sides.0, sides.1, Budget::default()), refine::Verdict::Refuted(_)).then(|| {
            Symptom {
                summary: format!("{name} has a counterexample"),
                miscompiled: Some(name),
                ..Symptom::default()
            }
        })
    })
}

/// `%12`, `!3` and `#0` lose their digits. A comment goes, and so does attached metadata.
fn without_printed_numbers(line: &str) -> String {
    let code = line.split("  ; ").next().and_then(|code| code.split(", !").next()).unwrap_or_default();
    let pieces = code.trim().split_inclusive(['%', '!', '#']);
    pieces.map(|piece| piece.trim_start_matches(|it: char| it.is_ascii_digit())).collect()
}
