//! Where a test's checks matched, which tells the function that each is about.

use irpad_filecheck::{Kind, Verdict};
use irpad_language::{Matches, parts, written_commands};

use crate::line::{FileCheckRun, Line};
use crate::test::Test;

pub fn matches(test: &Test) -> Vec<Matches> {
    let parts = parts(test.text, &written_commands(&test.script));
    let mut all = Vec::new();
    for line in &test.lines {
        let commands = line.run.written_commands();
        let source =
            parts[1..].iter().find(|part| commands.first().is_some_and(|first| part.is_read_by(first)));
        let of_run = |run| Matches { source: source.map(|part| part.range()), ..of_run(line, run) };
        all.extend(line.filechecks.iter().map(of_run));
    }
    all
}

fn of_run(line: &Line, run: &FileCheckRun) -> Matches {
    let mut matches = Matches { prefixes: run.prefixes.clone(), ..Matches::default() };
    let (Some(input), Some(excerpt)) = (line.input(run).filter(|_| run.had_input), run.excerpt) else {
        return matches;
    };
    // One byte for each that is not UTF-8, so that the spans stay true.
    for chunk in input.bytes.utf8_chunks() {
        matches.output.extend([chunk.valid(), &"?".repeat(chunk.invalid().len())]);
    }
    for directive in &run.report.directives {
        let Some(span) = directive.span else { continue };
        let offset = excerpt.span(span).start as usize;
        let holds = directive.provisional.unwrap_or(directive.verdict) == Verdict::Matched;
        match (directive.kind, holds) {
            (Kind::Not, true) => matches.absent.extend(directive.searched.map(|searched| (offset, searched))),
            (Kind::Not, false) | (_, true) => {
                matches.found.extend(directive.matches.iter().map(|&found| (offset, found)));
            }
            // A `NEXT` that is found on the wrong line may be found in the wrong function.
            (_, false) => {}
        }
    }
    matches
}
