//! What stands in a `[[#%fmt,NAME:expression]]`. Each of the three parts is optional.

use super::symbols::{Symbols, variable_name};
use super::{Cursor, Parsed};
use crate::checks::{Problem, VariableId};
use crate::numeric::{Expression, Format, Notation, Number, Operator, Term, Terms};

const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Full,
    /// `[[@LINE+1]]`, without a `#`: at most one decimal offset.
    Line,
}

/// The expression, which may have no terms, and the variable that the block defines.
pub fn block<'a>(
    mut text: Cursor<'a>,
    dialect: Dialect,
    line: Option<u32>,
    symbols: &mut Symbols<'a>,
) -> Parsed<(Expression, Option<VariableId>)> {
    let has_format = text.rest.iter().find(|byte| matches!(byte, b',' | b'(')) == Some(&b',');
    let (explicit, precision) = match has_format.then(|| text.take_through(b',')).flatten() {
        Some(specifier) => format(specifier)?,
        None => (None, 0),
    };
    let name = text.take_through(b':');
    let mut parser =
        ExpressionParser { text, line, symbols, terms: Terms::new(), conflicts: Vec::new(), depth: 0 };
    let implicit = parser.constrained_expression(dialect)?;
    let ExpressionParser { terms, conflicts, .. } = parser;
    let format = match (explicit, implicit) {
        (Some(format), _) | (None, Implicit::Format(format)) => format,
        (None, Implicit::Free) => Format { precision, ..Format::default() },
        (None, Implicit::Conflict) => return Err(conflicts),
    };
    let defined = name.map(|name| definition(name, format, line, symbols)).transpose()?;
    Ok((Expression { terms, format }, defined))
}

/// The format, if the specifier has a letter, and the precision in any case.
fn format(mut text: Cursor) -> Result<(Option<Format>, u16), Problem> {
    let invalid = |text: Cursor| Problem::spaced(text, "invalid matching format specification in expression");
    text.skip_blanks().trim_end();
    if !text.eat("%") {
        return Err(invalid(text));
    }
    let (flag, has_0x) = (text, text.eat("#"));
    let precision = match text.eat(".") {
        true => precision(&mut text)?,
        false => 0,
    };
    let notation = Notation::ALL.into_iter().find(|notation| text.peek() == Some(notation.letter() as u8));
    if notation.is_some() {
        text.take(1);
    } else if !text.is_empty() {
        return Err(Problem::spaced(text, "invalid format specifier in expression"));
    }
    if has_0x && notation.is_none_or(|notation| notation.radix() != 16) {
        return Err(Problem::spaced(flag, "alternate form only supported for hex values"));
    }
    if !text.skip_blanks().is_empty() {
        return Err(invalid(text));
    }
    Ok((notation.map(|notation| Format { notation, precision, has_0x }), precision))
}

fn precision(text: &mut Cursor) -> Result<u16, Problem> {
    let start = *text;
    let digits: u32 =
        text.take_number().ok_or_else(|| Problem::spaced(start, "invalid precision in format specifier"))?;
    let too_high =
        |_| Problem::spaced(start, format!("the precision is higher than the limit of {}", u16::MAX));
    digits.try_into().map_err(too_high)
}

fn definition<'a>(
    mut text: Cursor<'a>,
    format: Format,
    line: Option<u32>,
    symbols: &mut Symbols<'a>,
) -> Result<VariableId, Problem> {
    let name = variable_name(text.skip_blanks())?;
    if name.starts_with("@") {
        return Err(Problem::spaced(name, "definition of pseudo numeric variable unsupported"));
    }
    if symbols.is_defined_string(name) {
        return Err(Problem::spaced(name, format!("string variable with name '{name}' already exists")));
    }
    if !text.skip_blanks().is_empty() {
        return Err(Problem::spaced(text, "unexpected characters after numeric variable name"));
    }
    let (variable, _) = symbols.number(name, format, line);
    if symbols.format(variable) != Some(format) {
        return Err(Problem::spaced(text, "format different from previous variable definition"));
    }
    Ok(variable)
}

/// The format that an expression takes from its variables.
#[derive(Clone, Copy)]
enum Implicit {
    Free,
    Format(Format),
    Conflict,
}

/// A parsed part of an expression. Its terms are already in the list.
#[derive(Clone, Copy)]
struct Operand<'a> {
    /// What FileCheck quotes for it in a conflict, which for a call or inside parentheses is not quite its
    /// text.
    quote: Cursor<'a>,
    format: Implicit,
}

struct ExpressionParser<'a, 's> {
    text: Cursor<'a>,
    line: Option<u32>,
    symbols: &'s mut Symbols<'a>,
    terms: Terms,
    /// They are errors only if the block has no format of its own.
    conflicts: Vec<Problem>,
    depth: usize,
}

impl<'a> ExpressionParser<'a, '_> {
    fn fail<T>(&self, message: impl Into<String>) -> Result<T, Problem> {
        Err(Problem::spaced(self.text, message))
    }

    fn constrained_expression(&mut self, dialect: Dialect) -> Result<Implicit, Problem> {
        let has_constraint = self.text.skip_blanks().eat("==");
        self.text.skip_blanks().trim_end();
        if self.text.is_empty() {
            return match has_constraint {
                true => self.fail("empty numeric expression should not have a constraint"),
                false => Ok(Implicit::Free),
            };
        }
        let start = self.text;
        let mut left = self.operand(dialect, if has_constraint { "" } else { "matching constraint or " })?;
        while !self.text.is_empty() {
            left = self.operation(start, left, dialect)?;
            if dialect == Dialect::Line && !self.text.is_empty() {
                return self.fail(format!("unexpected characters at end of expression '{}'", self.text));
            }
        }
        Ok(left.format)
    }

    /// A `+` or `-` and its right operand. There is no precedence.
    fn operation(
        &mut self,
        start: Cursor<'a>,
        left: Operand<'a>,
        dialect: Dialect,
    ) -> Result<Operand<'a>, Problem> {
        let operator = match self.text.skip_blanks().peek() {
            None => return Ok(left),
            Some(b'+') => Operator::Add,
            Some(b'-') => Operator::Sub,
            Some(_) => return self.fail(format!("unsupported operation '{}'", { self.text }.take(1))),
        };
        self.text.take(1);
        self.expect_more()?;
        let right = match dialect {
            Dialect::Full => self.operand(dialect, "")?,
            Dialect::Line if self.text.starts_with("(") => {
                return self.fail("parenthesized expression not permitted here");
            }
            Dialect::Line => self.literal(dialect, "")?,
        };
        Ok(self.apply(operator, start.up_to(self.text), left, right))
    }

    fn expect_more(&mut self) -> Result<(), Problem> {
        if self.text.skip_blanks().is_empty() { self.fail("missing operand in expression") } else { Ok(()) }
    }

    fn apply(&mut self, operator: Operator, quote: Cursor<'a>, left: Operand, right: Operand) -> Operand<'a> {
        self.terms.push(Term::Apply(operator));
        let format = match (left.format, right.format) {
            (Implicit::Conflict, _) | (_, Implicit::Conflict) => Implicit::Conflict,
            (Implicit::Format(a), Implicit::Format(b)) if a != b => {
                let (a, b) = (a.notation.letter(), b.notation.letter());
                let between = format!("'{}' (%{a}) and '{}' (%{b})", left.quote, right.quote);
                let message =
                    format!("implicit format conflict between {between}, need an explicit format specifier");
                self.conflicts.push(Problem::spaced(quote, message));
                Implicit::Conflict
            }
            (Implicit::Free, format) | (format, _) => format,
        };
        Operand { quote, format }
    }

    /// `alternative` names what else an invalid operand may have been meant as.
    fn operand(&mut self, dialect: Dialect, alternative: &str) -> Result<Operand<'a>, Problem> {
        if self.text.starts_with("(") {
            return self.nested(Self::parenthesized);
        }
        let Ok(name) = variable_name(&mut self.text) else { return self.literal(dialect, alternative) };
        match ({ self.text }.skip_blanks().starts_with("("), dialect) {
            (true, Dialect::Full) => self.nested(|this| this.call(name)),
            (true, Dialect::Line) => Err(Problem::spaced(name, "unexpected function call")),
            (false, _) => self.variable(name),
        }
    }

    fn nested(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<Operand<'a>, Problem>,
    ) -> Result<Operand<'a>, Problem> {
        if self.depth == MAX_DEPTH {
            return self.fail(format!("expression nests deeper than the limit of {MAX_DEPTH}"));
        }
        self.depth += 1;
        let operand = parse(self);
        self.depth -= 1;
        operand
    }

    fn parenthesized(&mut self) -> Result<Operand<'a>, Problem> {
        self.text.eat("(");
        self.expect_more()?;
        let mut left = self.operand(Dialect::Full, "")?;
        while !self.text.skip_blanks().eat(")") {
            if self.text.is_empty() {
                return self.fail("missing ')' at end of nested expression");
            }
            left = self.operation(self.text, left, Dialect::Full)?;
        }
        Ok(left)
    }

    fn call(&mut self, name: Cursor<'a>) -> Result<Operand<'a>, Problem> {
        let Some(operator) = Operator::named(name.rest) else {
            return Err(Problem::spaced(name, format!("call to undefined function '{name}'")));
        };
        self.text.skip_blanks().eat("(");
        let mut arguments = Vec::new();
        while !matches!(self.text.skip_blanks().peek(), None | Some(b')')) {
            arguments.push(self.argument()?);
            if self.text.eat(",") && self.text.skip_blanks().starts_with(")") {
                return self.fail("missing argument");
            }
        }
        if !self.text.eat(")") {
            return self.fail("missing ')' at end of call expression");
        }
        match arguments[..] {
            [left, right] => Ok(self.apply(operator, self.text, left, right)),
            _ => Err(Problem::spaced(
                name,
                format!("function '{name}' takes 2 arguments but {} given", arguments.len()),
            )),
        }
    }

    fn argument(&mut self) -> Result<Operand<'a>, Problem> {
        if self.text.starts_with(",") {
            return self.fail("missing argument");
        }
        let start = self.text;
        let mut left = self.operand(Dialect::Full, "")?;
        while !matches!(self.text.skip_blanks().peek(), None | Some(b',' | b')')) {
            left = self.operation(start, left, Dialect::Full)?;
        }
        Ok(left)
    }

    fn variable(&mut self, name: Cursor<'a>) -> Result<Operand<'a>, Problem> {
        let format = if name.rest == b"@LINE" {
            self.terms.push(Term::Line(name.into()));
            None
        } else if name.starts_with("@") {
            return Err(Problem::spaced(name, format!("invalid pseudo numeric variable '{name}'")));
        } else {
            let (variable, defined_on) = self.symbols.number(name, Format::default(), None);
            if defined_on.is_some() && defined_on == self.line {
                let message =
                    format!("numeric variable '{name}' defined earlier in the same CHECK directive");
                return Err(Problem::spaced(name, message));
            }
            self.terms.push(Term::Variable(variable, name.into()));
            self.symbols.format(variable)
        };
        Ok(Operand { quote: name, format: Implicit::Format(format.unwrap_or_default()) })
    }

    fn literal(&mut self, dialect: Dialect, alternative: &str) -> Result<Operand<'a>, Problem> {
        let mut text = self.text;
        let is_negative = text.eat("-");
        let (skipped, radix) = match text.rest {
            _ if dialect == Dialect::Line => (0, 10),
            [b'0', b'x' | b'X', ..] => (2, 16),
            [b'0', b'b' | b'B', ..] => (2, 2),
            [b'0', b'o', ..] => (2, 8),
            [b'0', b'0'..=b'9', ..] => (1, 8),
            _ => (0, 10),
        };
        text.take(skipped);
        // FileCheck reads a radix prefix that something other than a digit follows as zero.
        let zero = (skipped > 0 && !text.is_empty()).then_some(Number::Small(0));
        let digits = text.take_while(|byte| char::from(byte).is_digit(radix));
        let Some(number) = Number::parse(is_negative, digits.rest, radix).or(zero) else {
            return self.fail(format!("invalid {alternative}operand format"));
        };
        self.terms.push(Term::Literal(number));
        Ok(Operand { quote: self.text.take(text.at - self.text.at), format: Implicit::Free })
    }
}
