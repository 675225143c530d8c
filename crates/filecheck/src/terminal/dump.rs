//! `--dump-input`: the input, with a row under each line for every annotation that touches it.

use std::ops::Range;

use irpad_source::ColdSort;
use rustc_hash::FxHashMap;

use super::excerpt::Source;
use super::paint::{Painter, Style};
use super::{Presentation, Verbosity};

/// Hidden lines are replaced by this many dots, and so are shown after all if they are no more than that.
const ELLIPSIS_ROWS: usize = 3;

/// Which lines the dump shows, besides their context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DumpFilter {
    All,
    Annotated,
    AnnotationStarts,
    ErrorStarts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Marker {
    lead: u8,
    style: Style,
    note: &'static str,
}

impl Marker {
    pub const MATCH: Self = Self { lead: b'^', style: Style::GREEN, note: "" };
    pub const ABSENT: Self = Self { lead: b'X', style: Style::GREEN, note: "" };
    pub const DISCARDED: Self =
        Self { lead: b'!', style: Style::CYAN, note: "discard: overlaps earlier match" };
    pub const EXCLUDED: Self = Self { lead: b'!', style: Style::RED, note: "error: no match expected" };
    pub const WRONG_LINE: Self = Self { lead: b'!', style: Style::RED, note: "error: match on wrong line" };
    pub const MISSING: Self = Self { lead: b'X', style: Style::RED, note: "error: no match found" };
    pub const INVALID: Self =
        Self { lead: b'X', style: Style::RED, note: "error: match failed for invalid pattern" };
    pub const GAVE_UP: Self = Self { lead: b'X', style: Style::RED, note: "error: gave up" };
    pub const FUZZY: Self = Self { lead: b'?', style: Style::MAGENTA, note: "possible intended match" };

    fn is_error(self) -> bool {
        self.style == Style::RED || self == Self::FUZZY
    }
}

pub struct Annotation {
    pub directive: usize,
    /// Where its pattern starts. The end of the input shares that with a last `EMPTY`, and so its numbering.
    pub place: u32,
    pub marker: Marker,
    pub range: Range<usize>,
    /// Replaces the marker's own.
    pub note: Option<Vec<u8>>,
}

/// The part of an annotation that lies under one line.
struct Row {
    line: usize,
    annotation: usize,
    is_first: bool,
    /// The whole annotation starts and ends at one line and column.
    is_point: bool,
    /// From 0. The end may lie past the line's.
    columns: Range<usize>,
}

pub fn write_dump(
    out: &mut Painter,
    input: &Source,
    annotations: &[Annotation],
    label: impl Fn(usize) -> String,
    presentation: Presentation,
) {
    let Presentation { input_name, check_name, .. } = presentation;
    out.write(format!("\nInput file: {input_name}\nCheck file: {check_name}\n\n"));
    out.write("-dump-input=help explains the following input dump.\n\nInput was:\n<<<<<<\n");
    out.paint(Style::BOLD, "");

    let lines: Vec<&[u8]> = input.text.split_inclusive(|&byte| byte == b'\n').collect();
    let (labels, rows) = (labels(annotations, label), rows(input, annotations));
    let width = labels.iter().map(String::len).fold(lines.len().to_string().len(), usize::max) + 3;
    let count = lines.len().max(rows.last().map_or(0, |row| row.line));
    let dump = Dumper { lines, annotations, labels, rows, width, verbosity: presentation.verbosity };

    let mut next = 1;
    let context = presentation.dump_context as usize;
    for line in dump.filtered(presentation.dump_filter, count) {
        let shown = line.saturating_sub(context).max(next)..line.saturating_add(context).min(count) + 1;
        dump.elide(out, next..shown.start);
        shown.clone().for_each(|line| dump.line(out, line));
        next = shown.end;
    }
    dump.elide(out, next..count + 1);
    out.write(">>>>>>\n");
}

/// A directive with several annotations has them numbered.
fn labels(annotations: &[Annotation], label: impl Fn(usize) -> String) -> Vec<String> {
    let mut counts = FxHashMap::<u32, (usize, usize)>::default();
    for annotation in annotations {
        counts.entry(annotation.place).or_default().0 += 1;
    }
    let labels = annotations.iter().map(|annotation| {
        let (total, seen) = counts.entry(annotation.place).or_default();
        *seen += 1;
        let label = label(annotation.directive);
        if *total > 1 { format!("{label}'{}", *seen - 1) } else { label }
    });
    labels.collect()
}

/// By line, and within a line in the order of the run.
fn rows(input: &Source, annotations: &[Annotation]) -> Vec<Row> {
    let mut rows = Vec::new();
    for (annotation, Annotation { range, .. }) in annotations.iter().enumerate() {
        let ((first, start), (last, end)) = (input.position(range.start), input.position(range.end));
        let columns = start..if first == last { end.max(start + 1) } else { usize::MAX };
        rows.push(Row {
            line: first,
            annotation,
            is_first: true,
            is_point: (first, start) == (last, end),
            columns,
        });
        for line in first + 1..last + usize::from(end > 0) {
            rows.push(Row {
                line,
                annotation,
                is_first: false,
                is_point: false,
                columns: 0..if line == last { end } else { usize::MAX },
            });
        }
    }
    rows.cold_sort_by_key(|row| row.line);
    rows
}

struct Dumper<'a> {
    lines: Vec<&'a [u8]>,
    annotations: &'a [Annotation],
    labels: Vec<String>,
    rows: Vec<Row>,
    width: usize,
    verbosity: Verbosity,
}

impl Dumper<'_> {
    fn filtered(&self, filter: DumpFilter, count: usize) -> Vec<usize> {
        let passes = |row: &&Row| match filter {
            DumpFilter::All | DumpFilter::Annotated => true,
            DumpFilter::AnnotationStarts => row.is_first,
            DumpFilter::ErrorStarts => row.is_first && self.annotations[row.annotation].marker.is_error(),
        };
        match filter {
            DumpFilter::All => (1..=count).collect(),
            _ => self.rows.iter().filter(passes).map(|row| row.line).collect(),
        }
    }

    fn rows_under(&self, lines: Range<usize>) -> &[Row] {
        let [start, end] =
            [lines.start, lines.end].map(|line| self.rows.partition_point(|row| row.line < line));
        &self.rows[start..end]
    }

    fn elide(&self, out: &mut Painter, lines: Range<usize>) {
        if lines.len() + self.rows_under(lines.clone()).len() <= ELLIPSIS_ROWS {
            return lines.for_each(|line| self.line(out, line));
        }
        for _ in 0..ELLIPSIS_ROWS {
            out.paint(Style::GREY, format!("{:>1$}", '.', self.width));
            out.write("\n");
        }
    }

    fn line(&self, out: &mut Painter, line: usize) {
        let (text, rows) =
            (self.lines.get(line - 1).copied().unwrap_or_default(), self.rows_under(line..line + 1));
        out.paint(Style::GREY, format!("{line:>0$}: ", self.width));
        out.switch(Style::BOLD);
        // With `-v`, text that no directive matched is shaded.
        let shades = self.verbosity >= Verbosity::Matches;
        let mut is_matched = vec![false; text.len()];
        if shades {
            out.switch(Style::ON_CYAN);
            for row in rows.iter().filter(|row| self.annotations[row.annotation].marker == Marker::MATCH) {
                is_matched[row.columns.start.min(text.len())..row.columns.end.min(text.len())].fill(true);
            }
        }
        let mut was_matched = false;
        for (&byte, is_matched) in text.iter().zip(is_matched) {
            if is_matched != std::mem::replace(&mut was_matched, is_matched) {
                out.switch(if is_matched { Style::RESET } else { Style::ON_CYAN });
            }
            out.write([if byte == b'\n' { b' ' } else { byte }]);
        }
        out.switch(Style::RESET);
        out.write("\n");
        rows.iter().for_each(|row| self.row(out, row, text.len()));
    }

    fn row(&self, out: &mut Painter, row: &Row, line_length: usize) {
        let Annotation { marker, note, .. } = &self.annotations[row.annotation];
        let (lead, note) = match note {
            _ if !row.is_first => (b'~', &b""[..]),
            Some(note) => (if row.is_point { b' ' } else { marker.lead }, &note[..]),
            None => (marker.lead, marker.note.as_bytes()),
        };
        let end = row.columns.end.min(line_length).max(row.columns.start + 1);
        out.switch(marker.style);
        out.write(format!("{:<1$}  ", self.labels[row.annotation], self.width));
        out.repeat(b' ', row.columns.start);
        out.write([lead]);
        out.repeat(b'~', end - row.columns.start - 1);
        if !note.is_empty() {
            out.repeat(b' ', line_length.saturating_sub(end) + 1);
            out.write(note);
        }
        out.write("\n");
        out.switch(Style::RESET);
    }
}

/// What `--dump-input=help` prints. Scripts and tests match on these words, so they are FileCheck's.
pub fn dump_help(has_colour: bool) -> Vec<u8> {
    let mut out = Painter::new(has_colour);
    for (index, part) in include_str!("dump_help.txt").split('`').enumerate() {
        let style = match part {
            "success" => Style::GREEN,
            "error" => Style::RED,
            "fuzzy match" => Style::MAGENTA,
            "discarded match" => Style::CYAN,
            "unmatched input" => Style::ON_CYAN,
            _ => Style::BOLD,
        };
        if index % 2 == 0 { out.write(part) } else { out.paint(style, part) }
    }
    out.into_bytes()
}
