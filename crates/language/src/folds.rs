//! What can be folded away. Each fold starts at the end of a line, which stays in sight.

use irpad_protocol::editing::FoldKind;
use irpad_source::Span;

use crate::directives::{Directives, Head};
use crate::outline::{Entity, Outline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    pub span: Span,
    pub kind: FoldKind,
}

/// In the order of their starts.
pub fn folds(outline: &Outline) -> Vec<Fold> {
    let mut folds = Vec::new();
    let mut add = |kind, first: usize, end: usize| {
        let start = outline.line(first).end;
        folds.extend((start < end).then(|| Fold { span: Span::new(start, end), kind }));
    };
    for function in outline.functions() {
        if let Some((open, close)) = function.body.as_ref().and_then(|body| Some((body.open, body.close?))) {
            add(FoldKind::Function, outline.span(open).end as usize, outline.span(close).start as usize);
        }
        blocks(outline, function)
            .for_each(|block| add(FoldKind::Block, block.start as usize, block.end as usize));
    }
    runs(outline).into_iter().for_each(|run| add(FoldKind::Directives, run.start as usize, run.end as usize));
    folds.sort_by_key(|fold| fold.span.start);
    folds
}

/// Those that have a label.
fn blocks(outline: &Outline, function: &Entity) -> impl Iterator<Item = Span> {
    let blocks = function.statements().chunk_by(|_, next| !outline.is_label(next.start));
    blocks
        .filter(|block| outline.is_label(block[0].start))
        .map(|block| outline.extent(&(block[0].start..block[block.len() - 1].end)))
}

/// Checks, or lit's directives, with nothing between them but bare `;` lines.
fn runs(outline: &Outline) -> Vec<Span> {
    let mut runs: Vec<(Span, bool)> = Vec::new();
    for directive in Directives::new(outline.text).all() {
        let line = Span::from(outline.line(directive.name.start));
        let is_check = matches!(directive.head, Head::Check { .. });
        let adjoins = |run: Span| {
            let between = &outline.text[run.end as usize..line.start as usize];
            between.lines().skip(1).all(|line| line.trim() == ";")
        };
        match runs.last_mut() {
            _ if !outline.text[line.range()].trim_start().starts_with(';') => {}
            Some((run, of_checks)) if *of_checks == is_check && adjoins(*run) => run.end = line.end,
            _ => runs.push((line, is_check)),
        }
    }
    runs.into_iter().map(|(run, _)| run).collect()
}
