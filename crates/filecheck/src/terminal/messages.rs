//! Each event of a run as messages, and as annotations for the dump.

use std::ops::Range;

use irpad_source::ColdSort;

use super::dump::{Annotation, Marker, write_dump};
use super::excerpt::{Level, Source};
use super::fuzzy::intended_match;
use super::paint::Painter;
use super::{Dump, Presentation, Verbosity};
use crate::checks::{Body, Capture, Directive, Piece};
use crate::numeric::Fault;
use crate::run::{Event, Observer, Outcome, line_breaks};
use crate::search::Searcher;
use crate::{Checks, Kind, Status};

pub struct Messages<'a> {
    checks: &'a Checks,
    sources: Vec<Source<'a>>,
    input: Source<'a>,
    presentation: Presentation<'a>,
    out: Painter,
    annotations: Vec<Annotation>,
}

/// A remark on a place in the input: the value of a substitution, or a capture.
type Note = (Range<usize>, Vec<u8>);

impl Observer for Messages<'_> {
    #[inline]
    fn see(&mut self, event: &Event, searcher: &mut Searcher) {
        let needed = match event.outcome {
            Outcome::Found(_) if self.directive(event).kind != Kind::EndOfInput => Verbosity::Matches,
            Outcome::Found(_) | Outcome::Absent | Outcome::Discarded { .. } => Verbosity::Everything,
            _ => Verbosity::Failures,
        };
        if self.presentation.verbosity >= needed {
            self.describe(event, searcher);
        }
    }
}

impl<'a> Messages<'a> {
    pub fn new(checks: &'a Checks, input: &'a [u8], presentation: Presentation<'a>) -> Self {
        let (input, out) =
            (Source::new(presentation.input_name, input, 0), Painter::new(presentation.has_colour));
        Self { checks, sources: checks.sources(), input, presentation, out, annotations: Vec::new() }
    }

    pub fn finish(mut self, status: Status) -> Vec<u8> {
        let dump = self.presentation.dump;
        if dump == Dump::Always || dump == Dump::OnFailure && status != Status::Passed {
            let (checks, file) = (self.checks, &self.sources[0]);
            let label = |index: usize| {
                let directive = &checks.directives[index];
                let kind = if directive.kind == Kind::Plain {
                    "check".into()
                } else {
                    directive.kind.suffix().to_ascii_lowercase()
                };
                match checks.is_in_file(directive.pattern) {
                    true => format!("{kind}:{}", file.position(directive.pattern.start as usize).0),
                    false => format!("{kind}:imp{}", index + 1),
                }
            };
            write_dump(&mut self.out, &self.input, &self.annotations, label, self.presentation);
        }
        self.out.into_bytes()
    }

    fn directive(&self, event: &Event) -> &'a Directive {
        &self.checks.directives[event.directive]
    }

    /// Good news goes into the dump instead, when there may be one.
    fn prints_remarks(&self) -> bool {
        self.presentation.dump == Dump::Never
    }

    fn describe(&mut self, event: &Event, searcher: &Searcher) {
        match &event.outcome {
            Outcome::Found(found) => self.found(event, found, Marker::MATCH, searcher),
            Outcome::Excluded(found) => self.found(event, found, Marker::EXCLUDED, searcher),
            Outcome::Discarded { found, taken, .. } => {
                self.found(event, found, Marker::DISCARDED, searcher);
                if self.prints_remarks() {
                    let message = "match discarded, overlaps earlier DAG match here";
                    self.input.underline(&mut self.out, taken.clone(), Level::Note, message);
                }
            }
            Outcome::WrongLine(found) => {
                match self.presentation.verbosity {
                    Verbosity::Failures => self.annotate(event, Marker::WRONG_LINE, found, &[]),
                    _ => self.found(event, found, Marker::WRONG_LINE, searcher),
                }
                self.wrong_line(event, event.searched.start..found.start);
            }
            Outcome::Absent => self.not_found(event, Marker::ABSENT, &[], searcher),
            Outcome::Missing => self.not_found(event, Marker::MISSING, &[], searcher),
            Outcome::Invalid(faults) => self.not_found(event, Marker::INVALID, faults, searcher),
            Outcome::GaveUp => {
                self.annotate(event, Marker::GAVE_UP, &event.searched, &[]);
                let name = self.checks.name(self.directive(event));
                self.at_pattern(
                    event,
                    Level::Error,
                    format!("{name}: gave up: this pattern needs more than the limit on matching steps"),
                );
                self.input.point(&mut self.out, event.searched.start, Level::Note, "scanning from here");
            }
        }
    }

    fn found(&mut self, event: &Event, found: &Range<usize>, marker: Marker, searcher: &Searcher) {
        let mut notes = self.substitutions(event, found.start, searcher);
        notes.extend(self.captures(searcher));
        self.annotate(event, marker, found, &notes);
        let is_error = matches!(event.outcome, Outcome::Excluded(_));
        if is_error || self.prints_remarks() {
            self.headline(event, is_error, "found");
            self.input.underline(&mut self.out, found.clone(), Level::Note, "found here");
            self.print_notes(&notes);
        }
    }

    fn not_found(&mut self, event: &Event, marker: Marker, faults: &[(Piece, Fault)], searcher: &Searcher) {
        let (start, directive) = (event.searched.start, self.directive(event));
        let mut notes = Vec::new();
        for (piece, fault) in faults {
            let (span, message) = self.checks.describe_fault(piece, *fault);
            Source::holding(&self.sources, span).point(
                &mut self.out,
                span.start as usize,
                Level::Error,
                &message,
            );
            notes.push((start..start, message.into_bytes()));
        }
        notes.extend(self.substitutions(event, start, searcher));
        self.annotate(event, marker, &event.searched, &notes);
        let is_error = !matches!(event.outcome, Outcome::Absent);
        if !is_error && !self.prints_remarks() {
            return;
        }
        if faults.is_empty() {
            self.headline(event, is_error, "not found");
            self.input.point(&mut self.out, start, Level::Note, "scanning from here");
        }
        self.print_notes(&notes[faults.len()..]);
        if directive.kind != Kind::Not
            && let Some(offset) =
                intended_match(self.checks, directive, &self.input.text[event.searched.clone()])
        {
            self.annotate(event, Marker::FUZZY, &(start + offset..start + offset), &[]);
            self.input.point(&mut self.out, start + offset, Level::Note, "possible intended match here");
        }
    }

    fn wrong_line(&mut self, event: &Event, skipped: Range<usize>) {
        let directive = self.directive(event);
        let first_break = line_breaks(&self.input.text[skipped.clone()]).next();
        let (complaint, between) = match first_break {
            _ if directive.kind == Kind::Same => ("is not on the same line as the previous match", None),
            None => ("is on the same line as previous match", None),
            Some(end) => ("is not on the line after the previous match", Some(skipped.start + end)),
        };
        let prefix = self.checks.string(directive.prefix);
        self.at_pattern(event, Level::Error, format!("{prefix}-{}: {complaint}", directive.kind.suffix()));
        self.input.point(&mut self.out, skipped.end, Level::Note, "'next' match was here");
        self.input.point(&mut self.out, skipped.start, Level::Note, "previous match ended here");
        if let Some(at) = between {
            self.input.point(
                &mut self.out,
                at,
                Level::Note,
                "non-matching line after previous match is here",
            );
        }
    }

    fn headline(&mut self, event: &Event, is_error: bool, result: &str) {
        let directive = self.directive(event);
        let role = if directive.kind == Kind::Not { "excluded" } else { "expected" };
        let mut message = format!("{}: {role} string {result} in input", self.checks.name(directive));
        if let Kind::Count(count) = directive.kind {
            message += &format!(" ({} out of {count})", event.repetition);
        }
        self.at_pattern(event, if is_error { Level::Error } else { Level::Remark }, message);
    }

    fn at_pattern(&mut self, event: &Event, level: Level, message: String) {
        let span = self.directive(event).pattern;
        Source::holding(&self.sources, span).point(&mut self.out, span.start as usize, level, message);
    }

    fn print_notes(&mut self, notes: &[Note]) {
        for (range, note) in notes {
            self.input.underline(&mut self.out, range.clone(), Level::Note, note);
        }
    }

    fn annotate(&mut self, event: &Event, marker: Marker, range: &Range<usize>, notes: &[Note]) {
        if self.presentation.dump != Dump::Never {
            let place = self.directive(event).pattern.start;
            let annotation = |range: &Range<usize>, note| Annotation {
                directive: event.directive,
                place,
                marker,
                range: range.clone(),
                note,
            };
            self.annotations.push(annotation(range, None));
            self.annotations.extend(notes.iter().map(|(range, note)| annotation(range, Some(note.clone()))));
        }
    }

    fn substitutions(&self, event: &Event, at: usize, searcher: &Searcher) -> Vec<Note> {
        let pieces =
            self.checks.pieces_of(self.directive(event)).iter().filter(|piece| piece.is_substitution());
        let notes = pieces.filter_map(|piece| {
            let (name, value) =
                (self.checks.bytes(self.checks.substituted(piece)), searcher.text_of(piece).ok()?);
            let is_plain = matches!(piece.body, Body::Expression(_))
                || value.iter().all(|&byte| is_printable(byte) && byte != b'"');
            let (value, remark) =
                if is_plain { (value.into_owned(), "") } else { (escaped(&value), " (escaped value)") };
            Some((
                at..at,
                [b"with \"", &escaped(name)[..], b"\" equal to \"", &value, b"\"", remark.as_bytes()]
                    .concat(),
            ))
        });
        notes.collect()
    }

    /// Of a variable that the pattern defines twice, only the last capture.
    fn captures(&self, searcher: &Searcher) -> Vec<Note> {
        let mut captures = Vec::new();
        for (piece, span) in searcher.located() {
            if let Capture::Variable(id) = piece.capture
                && searcher.values.get(id).is_some_and(|value| value.definition == piece.span)
            {
                captures.push((
                    span.start,
                    self.checks.variable(id).format.is_some(),
                    self.checks.variable_name(id),
                    span,
                ));
            }
        }
        captures.cold_sort();
        captures
            .into_iter()
            .map(|(_, _, name, span)| (span.range(), format!("captured var \"{name}\"").into_bytes()))
            .collect()
    }
}

fn is_printable(byte: u8) -> bool {
    matches!(byte, b' '..=b'~')
}

fn escaped(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    for &byte in text {
        match byte {
            b'\\' | b'"' | b'\t' | b'\n' => out.extend(byte.escape_ascii()),
            _ if is_printable(byte) => out.push(byte),
            _ => out.extend(format!("\\{byte:03o}").bytes()),
        }
    }
    out
}
