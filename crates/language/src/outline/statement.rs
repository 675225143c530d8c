//! The parts of one statement.

use std::ops::Range;

use irpad_ir::{BinaryOp, TailKind};
use irpad_syntax::lexer::Kind;

use super::{Entity, Outline};
use crate::glossary::Topic;

const TERMINATORS: [&str; 11] = [
    "ret",
    "br",
    "switch",
    "indirectbr",
    "resume",
    "unreachable",
    "cleanupret",
    "catchret",
    // These three can have a result.
    "invoke",
    "callbr",
    "catchswitch",
];

/// `i32`, `ptr` and the like.
fn is_type_word(word: &str) -> bool {
    let is_width = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    word.strip_prefix(['i', 'b']).is_some_and(is_width) || Topic::Type.has(word)
}

impl<'a> Outline<'a> {
    /// The name before the `=`.
    pub(crate) fn result(&self, statement: &Range<usize>) -> Option<usize> {
        (statement.len() > 1 && self.spelling(statement.start + 1) == "=").then_some(statement.start)
    }

    /// Where the opcode is, or would be.
    pub(crate) fn opcode_index(&self, statement: &Range<usize>) -> usize {
        let first = statement.start + if self.result(statement).is_some() { 2 } else { 0 };
        first + usize::from(first < statement.end && TailKind::from_keyword(self.spelling(first)).is_some())
    }

    /// For an entity, this is a word such as `define`.
    pub(crate) fn opcode(&self, statement: &Range<usize>) -> &'a str {
        Some(self.opcode_index(statement)).filter(|&at| at < statement.end).map_or("", |at| self.spelling(at))
    }

    pub(crate) fn is_terminator(&self, statement: &Range<usize>) -> bool {
        TERMINATORS.contains(&self.opcode(statement))
    }

    pub(crate) fn is_call(&self, statement: &Range<usize>) -> bool {
        matches!(self.opcode(statement), "call" | "invoke" | "callbr")
    }

    pub(crate) fn never_has_result(&self, opcode: &str) -> bool {
        TERMINATORS[..8].contains(&opcode) || matches!(opcode, "store" | "fence")
    }

    /// Whether it defines a value, with or without naming it.
    pub(crate) fn has_result(&self, statement: &Range<usize>) -> bool {
        let opcode = self.opcode(statement);
        let is_void = |ty: Range<usize>| self.spelling(ty.start) == "void";
        match self.result(statement) {
            Some(_) => true,
            None if self.is_call(statement) => !self.first_type(statement.clone()).is_none_or(is_void),
            None => Topic::Instruction.has(opcode) && !self.never_has_result(opcode),
        }
    }

    /// Whether operands after the first are written without their type.
    pub(crate) fn shares_type(&self, statement: &Range<usize>) -> bool {
        let opcode = self.opcode(statement);
        matches!(opcode, "icmp" | "fcmp" | "phi") || BinaryOp::from_keyword(opcode).is_some()
    }

    /// The first type among these tokens that no bracket encloses, without any parameters after it.
    pub(crate) fn first_type(&self, tokens: Range<usize>) -> Option<Range<usize>> {
        let limit = tokens.end;
        let start = self.outermost(tokens).find(|&index| match self.kind(index) {
            Kind::Word => is_type_word(self.spelling(index)),
            Kind::Punct(b'<' | b'[' | b'{') => true,
            Kind::Local | Kind::LocalNumber => {
                self.spelling(index + 1) != "=" && !matches!(self.before(index, 1), "within" | "from")
            }
            _ => false,
        })?;
        let last = match (self.spelling(start), self.spelling(start + 1)) {
            ("target", "(") => start + 1,
            ("ptr", "addrspace") if self.spelling(start + 2) == "(" => start + 2,
            _ => start,
        };
        Some(start..self.skip(last, limit))
    }

    /// The innermost bracket that is open at the end of these tokens.
    pub(crate) fn open_bracket(&self, tokens: Range<usize>) -> Option<usize> {
        let mut depth = 0;
        tokens.rev().find(|&index| {
            depth += self.nesting(index);
            depth > 0
        })
    }

    /// The tokens since the last comma or open bracket.
    pub(crate) fn last_operand(&self, tokens: Range<usize>) -> Range<usize> {
        let start = self.open_bracket(tokens.clone()).map_or(tokens.start, |open| open + 1);
        let comma = self.outermost(start..tokens.end).filter(|&index| self.spelling(index) == ",").last();
        comma.map_or(start, |comma| comma + 1)..tokens.end
    }

    /// Whether a `%name` that follows these tokens, which start a statement, names a type and not a value.
    pub(crate) fn expects_type(&self, so_far: Range<usize>) -> bool {
        let bracket = self.open_bracket(so_far.clone()).map(|open| self.spelling(open));
        let has_type = |tokens| self.first_type(tokens).is_some();
        match self.before(so_far.end, 1) {
            "label" | "within" | "from" => false,
            "x" | "to" | "metadata" | "catch" | "filter" => true,
            "," if bracket.is_none() => !self.shares_type(&so_far),
            "," | "[" if bracket == Some("[") && self.opcode(&so_far) == "phi" => false,
            _ => !has_type(self.last_operand(so_far)),
        }
    }

    /// Each parameter of a function, without `...`.
    pub(crate) fn parameters(&self, function: &Entity) -> Vec<Range<usize>> {
        let Some(open) = function.name.map(|name| name + 1).filter(|&open| self.spelling(open) == "(") else {
            return Vec::new();
        };
        let inside = open + 1..self.skip(open, function.head().end) - 1;
        let commas = self.outermost(inside.clone()).filter(|&index| self.spelling(index) == ",");
        let mut start = inside.start;
        let all = commas.chain([inside.end]).map(|end| std::mem::replace(&mut start, end + 1)..end);
        all.filter(|tokens| !tokens.is_empty() && self.kind(tokens.start) != Kind::Ellipsis).collect()
    }
}
