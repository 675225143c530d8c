//! Variable names.

use rustc_hash::FxHashMap;

use super::Cursor;
use crate::checks::{Problem, Variable, VariableId};
use crate::numeric::Format;

/// Reads a name, with its `$` (global) or `@` (pseudo).
pub fn variable_name<'a>(text: &mut Cursor<'a>) -> Result<Cursor<'a>, Problem> {
    let mut after = *text;
    let sort = if after.eat("@") {
        "pseudo "
    } else if after.eat("$") {
        "global "
    } else {
        ""
    };
    match after.peek() {
        None => Err(Problem::spaced(after, format!("empty {sort}variable name"))),
        Some(b'_' | b'a'..=b'z' | b'A'..=b'Z') => {
            after.take_while(|byte| byte == b'_' || byte.is_ascii_alphanumeric());
            Ok(text.take(after.at - text.at))
        }
        Some(_) => Err(Problem::spaced(*text, "invalid variable name")),
    }
}

#[derive(Default)]
pub struct Symbols<'a> {
    variables: Vec<Variable>,
    strings: FxHashMap<&'a [u8], StringSymbol>,
    numbers: FxHashMap<&'a [u8], NumberSymbol>,
}

#[derive(Clone, Copy)]
pub struct StringSymbol {
    pub id: VariableId,
    /// Of the latest definition: the index of its directive (none for `-D`) and the number of its group.
    pub definition: Option<(Option<u32>, u32)>,
}

#[derive(Clone, Copy)]
struct NumberSymbol {
    id: VariableId,
    /// The line of its first mention, if that defined it. FileCheck notes no other.
    line: Option<u32>,
}

impl<'a> Symbols<'a> {
    pub fn into_variables(self) -> Vec<Variable> {
        self.variables
    }

    pub fn format(&self, variable: VariableId) -> Option<Format> {
        self.variables[variable.index()].format
    }

    pub fn string(&mut self, name: Cursor<'a>) -> &mut StringSymbol {
        let new = || StringSymbol { id: add(&mut self.variables, name, None), definition: None };
        self.strings.entry(name.rest).or_insert_with(new)
    }

    pub fn define_string(
        &mut self,
        name: Cursor<'a>,
        directive: Option<u32>,
        group: u32,
    ) -> Result<VariableId, Problem> {
        if self.numbers.contains_key(name.rest) {
            return Err(Problem::at(name, format!("numeric variable with name '{name}' already exists")));
        }
        let symbol = self.string(name);
        symbol.definition = Some((directive, group));
        Ok(symbol.id)
    }

    pub fn is_defined_string(&self, name: Cursor) -> bool {
        self.strings.get(name.rest).is_some_and(|symbol| symbol.definition.is_some())
    }

    /// The first mention of a numeric variable fixes its format and its line.
    pub fn number(
        &mut self,
        name: Cursor<'a>,
        format: Format,
        line: Option<u32>,
    ) -> (VariableId, Option<u32>) {
        let new = || NumberSymbol { id: add(&mut self.variables, name, Some(format)), line };
        let symbol = self.numbers.entry(name.rest).or_insert_with(new);
        (symbol.id, symbol.line)
    }
}

fn add(variables: &mut Vec<Variable>, name: Cursor, format: Option<Format>) -> VariableId {
    variables.push(Variable { name: name.into(), format });
    VariableId::new(variables.len() - 1, name.starts_with("$"))
}
