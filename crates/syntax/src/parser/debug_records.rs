//! `#dbg_` records, and the `llvm.dbg.*` calls that came before them.

use irpad_ir::metadata::{Field, Node, NodeKind};
use irpad_ir::{DebugRecord, InstId, MdKind, RecordKind};
use smallvec::SmallVec;

use super::{Parser, Result};

const OP_DEREF: u64 = 0x06;
const INTRINSICS: [&str; 6] = ["value", "declare", "declare_value", "assign", "label", "addr"];

pub fn is_debug_intrinsic(name: &str) -> bool {
    name.strip_prefix("llvm.dbg.").is_some_and(|rest| INTRINSICS.contains(&rest))
}

/// A module uses one or the other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DebugStyle {
    Records,
    Intrinsics,
}

/// Which of a record's operands may be values; the others are nodes.
fn operand_shapes(kind: RecordKind) -> &'static [bool] {
    match kind {
        RecordKind::Label => &[false],
        RecordKind::Assign => &[true, false, false, false, true, false],
        _ => &[true, false, false],
    }
}

impl Parser<'_> {
    fn keep_to(&mut self, style: DebugStyle, message: &str) -> Result {
        let first = *self.debug_style.get_or_insert(style);
        self.require(first == style, self.token.span, message)
    }

    pub(super) fn note_debug_intrinsic(&mut self) -> Result {
        if !is_debug_intrinsic(&self.token_text()[1..]) {
            return Ok(());
        }
        self.keep_to(
            DebugStyle::Intrinsics,
            "llvm.dbg intrinsic should not appear in a module using non-intrinsic debug info",
        )
    }

    pub(super) fn debug_record(&mut self) -> Result<DebugRecord> {
        self.keep_to(
            DebugStyle::Records,
            "debug record should not appear in a module containing debug info intrinsics",
        )?;
        let start = self.bump();
        let kind = |word: &str| RecordKind::from_keyword(word.strip_prefix("dbg_")?);
        let kind = self.keyword(kind, "expected debug record type here")?;
        self.expect(b'(', "Expected '(' here")?;
        let mut operands = SmallVec::new();
        for &may_be_value in operand_shapes(kind) {
            operands.push(if may_be_value { self.metadata_argument()? } else { self.node()? });
            self.expect(b',', "Expected ',' here")?;
        }
        let location = Some(self.node()?);
        self.expect(b')', "Expected ')' here")?;
        Ok(DebugRecord { kind, operands, location, span: self.since(start) })
    }

    /// Turns each call into a record, and drops the declarations. A malformed call gives a malformed record.
    pub(super) fn convert_debug_intrinsics(&mut self) {
        let declared =
            INTRINSICS.map(|name| Some((self.module.global_named(format!("llvm.dbg.{name}"))?, name)));
        let declared: Vec<_> = declared.into_iter().flatten().collect();
        if declared.is_empty() {
            return;
        }
        for function in self.module.functions().collect::<Vec<_>>() {
            let mut waiting = Vec::new();
            for inst in self.module.function_insts(function).collect::<Vec<_>>() {
                let callee = self.module.callee(inst).filter(|_| !self.module[inst].op.is_terminator());
                let name = declared.iter().find(|&&(function, _)| callee == Some(function.into()));
                match name.and_then(|&(_, name)| self.record_for_call(inst, name)) {
                    Some(record) => {
                        waiting.extend(record);
                        self.module.erase_inst(inst);
                    }
                    None => self.module[inst].records.extend(waiting.drain(..)),
                }
            }
        }
        for (function, _) in declared {
            if self.module[function].is_declaration() && !self.module.is_used(function.into()) {
                self.module.erase_global(function);
            }
        }
    }

    /// `Some(None)` for a call that is dropped without a record.
    fn record_for_call(&mut self, call: InstId, name: &str) -> Option<Option<DebugRecord>> {
        let mut arguments = self.module.call_args(call).to_vec();
        // Up to LLVM 5 there was an offset, which nothing could use unless it was zero.
        if name == "value" && arguments.len() == 4 && !self.module.is_zero(arguments.remove(1)) {
            return Some(None);
        }
        let kind = RecordKind::from_keyword(name).unwrap_or(RecordKind::Value);
        let count = operand_shapes(kind).len();
        // That one is newer than records, and LLVM holds it to its signature.
        if self.module.is_used(call.into()) || (name == "declare_value" && arguments.len() != count) {
            return None;
        }
        // A string is invalid in every place, so the verifier takes it for broken debug info, which is then dropped.
        let operand = |index: usize| {
            arguments
                .get(index)
                .and_then(|argument| argument.as_metadata())
                .unwrap_or_else(|| self.module.add_metadata_string(""))
        };
        let mut operands: SmallVec<[_; 4]> = (0..count).map(operand).collect();
        let span = self.module.source_span(call);
        if name == "addr"
            && let Some(expression) =
                self.module.metadata.node(operands[2]).filter(|node| node.kind == NodeKind::Expression)
        {
            let tail = |name| matches!(name, "stack_value" | "LLVM_fragment");
            let before_tail =
                expression.operations()?.into_iter().take_while(|operation| !tail(operation.name));
            let mut fields = expression.fields.to_vec();
            fields.insert(
                before_tail.map(|operation| 1 + operation.arguments.len()).sum(),
                Field::Int(OP_DEREF),
            );
            operands[2] = self.module.metadata.add_node(Node { fields: fields.into(), ..*expression }, span);
        }
        Some(Some(DebugRecord {
            kind,
            operands,
            location: self.module[call].attachments.get(MdKind::DBG),
            span,
        }))
    }
}
