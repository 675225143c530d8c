//! Which definition each use of a variable goes back to.

use irpad_source::{ColdSort, Span};
use rustc_hash::FxHashMap;

use super::Places;
use crate::checks::{Body, Capture, Directive, VariableId};
use crate::search::Searcher;
use crate::values::{Text, Value};
use crate::{Binding, Use};

#[derive(Default)]
pub(super) struct Bindings {
    list: Vec<Binding>,
    /// A value is known by what defined it and what that captured.
    indices: FxHashMap<(Span, Text), usize>,
    /// The uses in the latest match, with the values that they had before it set any.
    pending: Vec<(VariableId, Value, Use)>,
}

impl Bindings {
    pub fn into_list(self) -> Vec<Binding> {
        self.list
    }

    pub fn note_uses(&mut self, searcher: &Searcher) {
        self.pending.clear();
        for (piece, matched) in searcher.located() {
            let usage = Use { span: piece.span, matched: Some(matched) };
            for (variable, _) in searcher.checks.reads(piece) {
                self.pending
                    .extend(searcher.values.get(variable).map(|value| (variable, value.clone(), usage)));
            }
        }
    }

    /// Gives the values that the match used from earlier directives.
    pub fn record_match(&mut self, searcher: &Searcher, places: &Places, is_provisional: bool) -> Vec<usize> {
        let mut used = Vec::new();
        for (variable, value, usage) in std::mem::take(&mut self.pending) {
            used.push(self.record_use(variable, &value, usage, searcher, places));
        }
        for (piece, matched) in searcher.located() {
            if let Capture::Variable(variable) = piece.capture {
                self.record_definition(variable, searcher, places, is_provisional);
            } else if let Body::BackReference(variable, _) = piece.body
                && let Some(value) = searcher.values.get(variable)
            {
                self.record_use(
                    variable,
                    value,
                    Use { span: piece.span, matched: Some(matched) },
                    searcher,
                    places,
                );
            }
        }
        without_repeats(used)
    }

    pub fn record_miss(&mut self, directive: &Directive, searcher: &Searcher, places: &Places) -> Vec<usize> {
        let mut used = Vec::new();
        for piece in searcher.checks.pieces_of(directive) {
            for (variable, _) in searcher.checks.reads(piece) {
                if let Some(value) = searcher.values.get(variable) {
                    used.push(self.record_use(
                        variable,
                        value,
                        Use { span: piece.span, matched: None },
                        searcher,
                        places,
                    ));
                }
            }
        }
        without_repeats(used)
    }

    pub fn record_definition(
        &mut self,
        variable: VariableId,
        searcher: &Searcher,
        places: &Places,
        is_provisional: bool,
    ) {
        if let Some(value) = searcher.values.get(variable) {
            let index = self.index(variable, value, searcher, places);
            self.list[index].is_provisional = is_provisional;
        }
    }

    fn record_use(
        &mut self,
        variable: VariableId,
        value: &Value,
        usage: Use,
        searcher: &Searcher,
        places: &Places,
    ) -> usize {
        let index = self.index(variable, value, searcher, places);
        let matched = usage.matched.map(|span| places.input.span(span));
        self.list[index].uses.extend(places.in_file(usage.span).map(|span| Use { span, matched }));
        index
    }

    fn index(&mut self, variable: VariableId, value: &Value, searcher: &Searcher, places: &Places) -> usize {
        *self.indices.entry((value.definition, value.text)).or_insert_with(|| {
            let written = || irpad_source::lossy_text(searcher.bytes(value.text)).into_owned();
            let (value_text, captured) = match (value.text, &value.number) {
                (Text::Captured(span), _) => (written(), Some(places.input.span(span))),
                (Text::Given(_), Some(number)) => (number.to_string(), None),
                (Text::Given(_), None) => (written(), None),
            };
            self.list.push(Binding {
                name: searcher.checks.variable_name(variable),
                value: value_text,
                definition: places.in_file(value.definition),
                captured,
                uses: Vec::new(),
                is_provisional: false,
            });
            self.list.len() - 1
        })
    }
}

fn without_repeats(mut indices: Vec<usize>) -> Vec<usize> {
    indices.cold_sort();
    indices.dedup();
    indices
}
