//! `uselistorder` directives.

use irpad_ir::{Op, Use, Value};
use irpad_source::{ColdSort, Span};

use super::{Id, Parser, Result};
use crate::lexer::Kind;

impl Parser<'_> {
    pub(super) fn use_list_order(&mut self) -> Result {
        let start = self.bump();
        let value = self.operand()?.value;
        self.reorder(value, start)
    }

    /// `uselistorder_bb @function, %block, {…}`.
    pub(super) fn block_use_list_order(&mut self) -> Result {
        let start = self.bump();
        let is_global = matches!(self.token.kind, Kind::Global | Kind::GlobalNumber);
        self.require(is_global, self.token.span, "expected function name in uselistorder_bb")?;
        let id = self.id()?;
        let Some(function) = self.find_global(id) else {
            return self.fail_at(self.previous, "invalid function forward reference in uselistorder_bb");
        };
        self.require(
            self.module[function].as_function().is_some(),
            self.previous,
            "expected function name in uselistorder_bb",
        )?;
        self.require(
            !self.module[function].is_declaration(),
            self.previous,
            "invalid declaration in uselistorder_bb",
        )?;
        self.expect(b',', "expected comma in uselistorder_bb directive")?;
        let is_local = matches!(self.token.kind, Kind::Local | Kind::LocalNumber);
        self.require(is_local, self.token.span, "expected basic block name in uselistorder_bb")?;
        let Id::Name(name) = self.id()? else {
            return self.fail_at(self.previous, "invalid numeric label in uselistorder_bb");
        };
        match self.module.find_local(function, name) {
            Some(block @ Value::Block(_)) => self.reorder(block, start),
            Some(_) => self.fail_at(self.previous, "expected basic block in uselistorder_bb"),
            None => self.fail_at(self.previous, "invalid basic block in uselistorder_bb"),
        }
    }

    /// `, { 1, 0 }`: for each use, its new position.
    fn new_positions(&mut self) -> Result<Vec<u32>> {
        self.expect(b',', "expected comma in uselistorder directive")?;
        let (start, mut positions) = (self.token.span, Vec::new());
        self.expect(b'{', "expected '{' here")?;
        self.require(!self.at(b'}'), self.token.span, "expected non-empty list of uselistorder indexes")?;
        self.list(b'}', "expected '}' here", |parser| parser.u32().map(|position| positions.push(position)))?;
        self.require(positions.len() >= 2, start, "expected >= 2 uselistorder indexes")?;
        let mut sorted = positions.clone();
        sorted.cold_sort();
        let is_permutation = sorted.iter().copied().eq(0..sorted.len() as u32);
        self.require(is_permutation, start, "expected distinct uselistorder indexes in range [0, size)")?;
        self.require(sorted != positions, start, "expected uselistorder indexes to change the order")?;
        Ok(positions)
    }

    fn reorder(&mut self, value: Value, directive: Span) -> Result {
        let positions = self.new_positions()?;
        // LLVM does not count a phi's blocks as uses.
        let counts = |edge: &Use| !(value.as_block().is_some() && self.module[edge.user].op == Op::Phi);
        let uses: Vec<Use> = self.module.uses(value).filter(counts).collect();
        let count = if uses.len() == positions.len() {
            uses.len()
        } else {
            uses.len() + self.uses_by_constants(value)
        };
        match count {
            _ if value.as_const().is_some() => Ok(()),
            0 => self.fail_at(directive, "value has no uses"),
            1 => self.fail_at(directive, "value only has one use"),
            _ if count != positions.len() => {
                self.fail_at(directive, format!("wrong number of indexes, expected {count}"))
            }
            _ => {
                // Uses by constants are in no list, and count as the oldest.
                let mut ordered: Vec<_> = positions.into_iter().zip(uses).collect();
                ordered.cold_sort_by_key(|&(position, _)| position);
                self.module.reorder_uses(&ordered.into_iter().map(|(_, edge)| edge).collect::<Vec<_>>());
                Ok(())
            }
        }
    }

    fn uses_by_constants(&self, value: Value) -> usize {
        use irpad_ir::Constant::{BlockAddress, DsoLocalEquivalent, NoCfi};
        let by_constants = self.module.constant_ids().map(|id| match &self.module[id] {
            &BlockAddress(block) => usize::from(value == block.into()),
            &DsoLocalEquivalent(global) | &NoCfi(global) => usize::from(value == global.into()),
            constant => constant.operands().iter().filter(|&&operand| operand == value).count(),
        });
        let by_globals = self.module.globals().flat_map(|global| self.module[global].operands());
        by_constants.sum::<usize>() + by_globals.filter(|&operand| operand == value).count()
    }
}
