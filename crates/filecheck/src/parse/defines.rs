//! Variables given with `-D`.

use std::fmt::Write;
use std::ops::Range;

use super::numeric::{self, Dialect};
use super::symbols::variable_name;
use super::{Cursor, Parsed, Parser};
use crate::checks::Problem;
use crate::numeric::{Fault, Number};
use crate::values::{Text, Value};

/// A line for each definition that lacks a name or an `=`.
pub fn complaint(defines: &[String]) -> Option<String> {
    let lines = defines.iter().filter_map(|define| {
        let missing = match define.find('=') {
            None => "equal sign",
            Some(0) => "variable name",
            Some(_) => return None,
        };
        Some(format!("Missing {missing} in command-line definition '-D{define}'"))
    });
    lines.reduce(|first, second| format!("{first}\n{second}"))
}

/// The text that messages about definitions point into, and the part of it to parse for each.
pub fn listing(defines: &[String]) -> (String, Vec<Range<usize>>) {
    let mut text = String::new();
    let ranges = (1..).zip(defines).map(|(number, define)| {
        _ = write!(text, "Global define #{number}: {define}");
        let mut end = text.len();
        if define.starts_with('#') {
            _ = write!(text, " (parsed as: [[{}]])", define.replacen('=', ":", 1));
            end = text.len() - "]])".len();
        }
        text.push('\n');
        end - define.len()..end
    });
    let ranges = ranges.collect();
    (text, ranges)
}

impl<'a> Parser<'a> {
    pub(super) fn define(&mut self, mut text: Cursor<'a>) {
        let defined = if text.eat("#") { self.define_number(text) } else { self.define_string(text) };
        let problems = defined.err().into_iter().flatten();
        self.tables.errors.extend(problems.map(|problem| Problem { is_spaced: true, ..problem }));
    }

    fn define_string(&mut self, whole: Cursor<'a>) -> Parsed<()> {
        let mut text = whole;
        let written = text.take_through(b'=').unwrap_or(whole);
        let name = variable_name(&mut { written })?;
        if name.starts_with("@") || name.rest != written.rest {
            return Err(Problem::at(
                written,
                format!("invalid name in string variable definition '{written}'"),
            )
            .into());
        }
        let variable = self.tables.symbols.define_string(name, None, 0)?;
        // Of two string definitions the first holds; of two numeric ones, the last.
        if self.tables.predefined.get(variable).is_none() {
            let value = Value { definition: whole.into(), text: Text::Given(text.into()), number: None };
            self.tables.predefined.set(variable, value);
        }
        Ok(())
    }

    fn define_number(&mut self, text: Cursor<'a>) -> Parsed<()> {
        let (expression, variable) = numeric::block(text, Dialect::Full, None, &mut self.tables.symbols)?;
        let Some(variable) = variable.filter(|_| !expression.terms.is_empty()) else {
            return Err(Problem::at(text, "missing expression in numeric variable definition").into());
        };
        let part = |range: Range<usize>| {
            String::from_utf8_lossy(&text.rest[range.start - text.at..range.end - text.at])
        };
        let problem = |fault| match fault {
            Fault::Undefined(name) => Problem::new(format!("undefined variable: {}", part(name.range()))),
            Fault::TooWide => Problem::new(format!("this expression has {}", Number::TooWide)),
            Fault::Overflow => Problem::new("overflow error"),
        };
        let evaluated = expression.evaluate(&self.tables.predefined);
        let number = evaluated.map_err(|faults| faults.into_iter().map(problem).collect::<Vec<_>>())?;
        let value = Value { definition: text.into(), text: Text::Given(text.into()), number: Some(number) };
        self.tables.predefined.set(variable, value);
        Ok(())
    }
}
