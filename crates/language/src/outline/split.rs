//! Where entities and statements start. An unfinished line must not swallow the lines after it.

use std::ops::Range;

use irpad_ir::TailKind;
use irpad_syntax::lexer::Kind;

use super::{Body, Entity, Outline};
use crate::glossary::{Topic, is_opcode};

/// What the later lines of an `invoke`, a `callbr` or a `landingpad` start with.
const CONTINUATIONS: [&str; 5] = ["to", "unwind", "cleanup", "catch", "filter"];

impl Outline<'_> {
    pub(super) fn split(&self) -> Vec<Entity> {
        let starts: Vec<_> = (0..self.tokens.len()).filter(|&index| self.starts_entity(index)).collect();
        let ends = starts.iter().skip(1).copied().chain([self.tokens.len()]);
        starts.iter().zip(ends).map(|(&start, end)| self.entity(start..end)).collect()
    }

    fn starts_entity(&self, index: usize) -> bool {
        let is_defined = || self.kind(index + 1) == Kind::Punct(b'=');
        match self.kind(index) {
            Kind::Global | Kind::GlobalNumber | Kind::Comdat | Kind::MetadataName | Kind::SummaryNumber => {
                is_defined()
            }
            Kind::Local | Kind::LocalNumber => is_defined() && self.spelling(index + 2) == "type",
            Kind::Word => match self.spelling(index) {
                "define" | "declare" | "attributes" | "source_filename" => true,
                "target" => matches!(self.spelling(index + 1), "triple" | "datalayout"),
                "module" => self.spelling(index + 1) == "asm",
                _ => false,
            },
            _ => false,
        }
    }

    fn entity(&self, tokens: Range<usize>) -> Entity {
        let first = self.spelling(tokens.start);
        let name = match first {
            "define" | "declare" => {
                tokens.clone().find(|&index| matches!(self.kind(index), Kind::Global | Kind::GlobalNumber))
            }
            "attributes" => Some(tokens.start + 1).filter(|&next| self.kind(next) == Kind::AttributeGroup),
            _ => Some(tokens.start).filter(|&first| self.kind(first) != Kind::Word),
        };
        let opens_body = |&index: &usize| {
            self.kind(index) == Kind::Punct(b'{')
                && self.before(index, 1) != "!"
                && (self.starts_line(index + 1)
                    || self.starts_statement(index + 1, 0)
                    || index + 1 == tokens.end)
        };
        let header = name.filter(|_| first == "define");
        let open = header.and_then(|name| (name..tokens.end).find(opens_body));
        Entity { body: open.map(|open| self.body(open, tokens.end)), tokens, name }
    }

    fn body(&self, open: usize, limit: usize) -> Body {
        let mut body = Body { open, statements: Vec::new(), close: None };
        let (mut depth, mut braces) = (0, 0);
        for index in open + 1..limit {
            if self.kind(index) == Kind::Punct(b'}') && braces == 0 {
                body.close = Some(index);
                break;
            }
            let follows_label = |last: &Range<usize>| self.is_label(last.start);
            match body.statements.last_mut() {
                Some(last) if !follows_label(last) && !self.starts_statement(index, depth) => last.end += 1,
                _ => {
                    body.statements.push(index..index + 1);
                    (depth, braces) = (0, 0);
                }
            }
            depth += self.nesting(index);
            if let Kind::Punct(b'{' | b'}') = self.kind(index) {
                braces += self.nesting(index);
            }
        }
        body
    }

    /// `depth` counts the brackets that the statement before has left open.
    fn starts_statement(&self, index: usize, depth: i32) -> bool {
        match self.kind(index) {
            Kind::Local | Kind::LocalNumber => self.kind(index + 1) == Kind::Punct(b'='),
            Kind::Label | Kind::LabelNumber => {
                depth <= 0 || self.starts_line(index) && self.starts_line(index + 1)
            }
            Kind::Word => {
                let word = self.spelling(index);
                word.starts_with('#')
                    || word == "uselistorder"
                    || is_opcode(word) && self.is_instruction(index)
            }
            _ => false,
        }
    }

    /// An opcode can also follow a result's name, name an `atomicrmw`'s operation or start a constant expression.
    fn is_instruction(&self, opcode: usize) -> bool {
        let previous = self.before(opcode, 1);
        let continues = match previous {
            "atomicrmw" => true,
            "volatile" => self.before(opcode, 2) == "atomicrmw",
            // A line that ends in `=` is being typed, unless the next has no result of its own.
            "=" => !self.starts_line(opcode) || !self.never_has_result(self.spelling(opcode)),
            _ => TailKind::from_keyword(previous).is_some(),
        };
        let is_option = |&index: &usize| Topic::Flag.has(self.spelling(index));
        let operand = (opcode + 1..).find(|index| !is_option(index)).unwrap_or(opcode);
        !continues && !matches!(self.spelling(operand), "(" | "inrange")
    }

    pub(crate) fn is_label(&self, index: usize) -> bool {
        matches!(self.kind(index), Kind::Label | Kind::LabelNumber)
    }

    pub(crate) fn is_continuation(&self, index: usize) -> bool {
        CONTINUATIONS.contains(&self.spelling(index))
    }
}
