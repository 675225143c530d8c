//! What variables hold while the checks run.

use irpad_source::Span;

use crate::checks::VariableId;
use crate::numeric::Number;

#[derive(Clone, Debug)]
pub struct Value {
    /// The `[[…]]` or the flag that set it.
    pub definition: Span,
    pub text: Text,
    /// Only a numeric variable has one.
    pub number: Option<Number>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Text {
    /// In the input.
    Captured(Span),
    /// Among the checks' texts.
    Given(Span),
}

#[derive(Clone, Debug, Default)]
pub struct Values {
    values: Vec<Option<Value>>,
    /// The variables that have a value which the end of a scope takes away.
    locals: Vec<VariableId>,
    /// During a trial: what each assignment replaced.
    undo: Option<Vec<(VariableId, Option<Value>)>>,
    /// During a trial: `line` as it was before.
    line_before: Option<u32>,
    /// `@LINE`. An implicit directive sees the line of the last one that substituted anything.
    pub line: Option<u32>,
}

impl Values {
    pub fn get(&self, variable: VariableId) -> Option<&Value> {
        self.values.get(variable.index())?.as_ref()
    }

    pub fn set(&mut self, variable: VariableId, value: Value) {
        let index = variable.index();
        if index >= self.values.len() {
            self.values.resize(index + 1, None);
        }
        let previous = self.values[index].replace(value);
        if previous.is_none() && !variable.is_global() {
            self.locals.push(variable);
        }
        if let Some(undo) = &mut self.undo {
            undo.push((variable, previous));
        }
    }

    pub fn end_scope(&mut self) {
        self.line = None;
        for variable in self.locals.drain(..) {
            self.values[variable.index()] = None;
        }
    }

    /// From here until [`Self::end_trial`], assignments leave no trace.
    pub fn begin_trial(&mut self) {
        if self.undo.is_none() {
            (self.undo, self.line_before) = (Some(Vec::new()), self.line);
        }
    }

    pub fn end_trial(&mut self) {
        let Some(undo) = self.undo.take() else { return };
        self.line = self.line_before;
        for (variable, previous) in undo.into_iter().rev() {
            self.values[variable.index()] = previous;
        }
    }
}
