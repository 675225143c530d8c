//! Branches, returns and exception handling.

use irpad_ir::{Op, Type, TypeId, Value};
use rustc_hash::FxHashSet;

use super::instructions::{Operands, Read};
use super::{Failed, Parser, Result};
use crate::lexer::Kind;

impl Parser<'_> {
    /// `label %name`.
    pub(super) fn destination(&mut self) -> Result<Value> {
        let block = self.operand()?;
        self.require(block.value.as_block().is_some(), block.span, "expected a basic block")?;
        Ok(block.value)
    }

    /// `[label %a, label %b]`.
    pub(super) fn destinations(&mut self, operands: &mut Operands) -> Result {
        self.expect(b'[', "expected '[' before the list of blocks")?;
        self.list(b']', "expected ']' at end of block list", |parser| {
            parser.destination().map(|block| operands.push(block))
        })
    }

    pub(super) fn ret(&mut self) -> Result<Read> {
        let (start, ty) = (self.token.span, self.type_or_void()?);
        let value = if ty == TypeId::VOID { None } else { Some(self.value(ty)?) };
        let function = &self.module[self.body.function.ok_or(Failed)?];
        let expected = self.module.types.signature(function.value_type).ret;
        if ty != expected {
            let message =
                format!("value doesn't match function result type '{}'", self.module.type_text(expected));
            let error = irpad_source::Diagnostic::error(self.since(start), message);
            return Err(self.report(error.with_note_at(function.span, "the function is defined here")));
        }
        Ok(Read::new(Op::Ret, TypeId::VOID, value.as_slice()))
    }

    pub(super) fn branch(&mut self) -> Result<Read> {
        let first = self.operand()?;
        if first.value.as_block().is_some() {
            return Ok(Read::new(Op::Br, TypeId::VOID, [first.value]));
        }
        self.require(first.ty == TypeId::I1, first.span, "branch condition must have 'i1' type")?;
        self.expect(b',', "expected ',' after branch condition")?;
        let if_true = self.destination()?;
        self.expect(b',', "expected ',' after true destination")?;
        Ok(Read::new(Op::Br, TypeId::VOID, [first.value, if_true, self.destination()?]))
    }

    pub(super) fn switch(&mut self) -> Result<Read> {
        let condition = self.operand()?;
        self.expect(b',', "expected ',' after switch condition")?;
        let mut operands = vec![condition.value, self.destination()?];
        self.expect(b'[', "expected '[' with switch table")?;
        self.require(
            self.module.types.is_int(condition.ty),
            condition.span,
            "switch condition must have integer type",
        )?;
        let mut seen = FxHashSet::default();
        while !self.eat(b']') {
            let case = self.operand()?;
            self.expect(b',', "expected ',' after case value")?;
            operands.extend([case.value, self.destination()?]);
            self.require(seen.insert(case.value), case.span, "duplicate case value in switch")?;
            self.require(
                self.module.as_int(case.value).is_some(),
                case.span,
                "case value is not a constant integer",
            )?;
        }
        Ok(Read::new(Op::Switch, TypeId::VOID, operands))
    }

    pub(super) fn indirect_branch(&mut self) -> Result<Read> {
        let address = self.operand()?;
        self.expect(b',', "expected ',' after indirectbr address")?;
        self.require(
            self.module.types.is_pointer(address.ty),
            address.span,
            "indirectbr address must have pointer type",
        )?;
        let mut read = Read::new(Op::IndirectBr, TypeId::VOID, [address.value]);
        self.destinations(&mut read.operands)?;
        Ok(read)
    }

    pub(super) fn landing_pad(&mut self) -> Result<Read> {
        let (ty, cleanup) = (self.ty()?, self.eat_word("cleanup"));
        let mut clauses = Operands::new();
        while let word @ ("catch" | "filter") = self.word() {
            self.bump();
            let clause = self.operand()?;
            if matches!(self.module.types[clause.ty], Type::Array { .. }) != (word == "filter") {
                return self.fail_at(clause.span, format!("'{word}' clause has an invalid type"));
            }
            self.require(clause.value.is_constant(), clause.span, "clause argument must be a constant")?;
            clauses.push(clause.value);
        }
        Ok(Read::new(Op::LandingPad { cleanup }, ty, clauses))
    }

    pub(super) fn cleanup_return(&mut self) -> Result<Read> {
        self.expect_word("from", "expected 'from' after cleanupret")?;
        let pad = self.value(TypeId::TOKEN)?;
        self.expect_word("unwind", "expected 'unwind' in cleanupret")?;
        Ok(Read::new(Op::CleanupRet, TypeId::VOID, [&[pad], self.unwind_destination()?.as_slice()].concat()))
    }

    pub(super) fn catch_return(&mut self) -> Result<Read> {
        self.expect_word("from", "expected 'from' after catchret")?;
        let pad = self.value(TypeId::TOKEN)?;
        self.expect_word("to", "expected 'to' in catchret")?;
        Ok(Read::new(Op::CatchRet, TypeId::VOID, [pad, self.destination()?]))
    }

    pub(super) fn catch_switch(&mut self) -> Result<Read> {
        let (parent, mut handlers) = (self.parent_pad("catchswitch")?, Operands::new());
        self.destinations(&mut handlers)?;
        self.require(!handlers.is_empty(), self.previous, "expected a basic block")?;
        self.expect_word("unwind", "expected 'unwind' after catchswitch scope")?;
        let unwind = self.unwind_destination()?;
        let operands = [&[parent], unwind.as_slice(), &handlers].concat();
        Ok(Read::new(Op::CatchSwitch { has_unwind: unwind.is_some() }, TypeId::TOKEN, operands))
    }

    /// `catchpad` or `cleanuppad`.
    pub(super) fn pad(&mut self, op: Op) -> Result<Read> {
        let (parent, mut operands) = (self.parent_pad(op.keyword())?, Operands::new());
        self.expect(b'[', "expected '[' in catchpad/cleanuppad")?;
        self.list(b']', "expected ',' in argument list", |parser| {
            parser.call_operand().map(|value| operands.push(value))
        })?;
        operands.push(parent);
        Ok(Read::new(op, TypeId::TOKEN, operands))
    }

    fn parent_pad(&mut self, opcode: &str) -> Result<Value> {
        self.expect_word("within", &format!("expected 'within' after {opcode}"))?;
        let is_local = matches!(self.token.kind, Kind::Local | Kind::LocalNumber);
        if !is_local && (!self.at_word("none") || opcode == "catchpad") {
            return self.fail(format!("expected scope value for {opcode}"));
        }
        self.value(TypeId::TOKEN)
    }

    /// A block, or `to caller`.
    fn unwind_destination(&mut self) -> Result<Option<Value>> {
        if self.eat_word("to") {
            self.expect_word("caller", "expected 'caller' after 'unwind to'").map(|()| None)
        } else {
            self.destination().map(Some)
        }
    }
}
