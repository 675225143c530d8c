//! A function's body: blocks, and what stands around each instruction.

use irpad_ir::{BlockId, DebugRecord, GlobalId, InstId, Origin, TypeId, Value};
use irpad_source::{Diagnostic, Span};

use super::attributes::Holder;
use super::scope::Scope;
use super::{Id, Parser, Result};
use crate::lexer::Kind;

#[derive(Default)]
pub struct Body {
    /// Absent outside a body.
    pub function: Option<GlobalId>,
    pub locals: Scope,
    /// Those that wait for the next instruction.
    records: Vec<DebugRecord>,
}

/// How the last line left the current block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Open(BlockId),
    /// The line had an error, so it may or may not have been a terminator.
    Unknown(BlockId),
    Closed,
}

impl Parser<'_> {
    pub(super) fn function_body(&mut self, function: GlobalId) -> Result {
        self.expect(b'{', "expected '{' in function body")?;
        self.body.function = Some(function);
        self.body.locals.ahead = self.addressed_blocks.remove(&function).unwrap_or_default().ahead;
        let result = self.blocks(function);
        let locals = std::mem::take(&mut self.body).locals;
        if result.is_ok() && !locals.ahead.is_empty() {
            let defined: Vec<Value> = self.module.locals(function).collect();
            self.report_undefined(locals, '%', &defined);
        }
        result
    }

    fn blocks(&mut self, function: GlobalId) -> Result {
        let is_empty = self.at(b'}') || self.at_word("uselistorder");
        self.require(!is_empty, self.token.span, "function body requires at least one basic block")?;
        let mut progress = Progress::Closed;
        loop {
            let start = self.token.span;
            let ends_block = self.at(b'}') || matches!(self.token.kind, Kind::Label | Kind::LabelNumber);
            if let (Progress::Open(block), true) = (progress, ends_block) {
                let note = "the block that starts here does not end with a terminator, such as 'br' or 'ret'";
                self.report(
                    Diagnostic::error(start, "expected instruction opcode")
                        .with_note_at(self.module[block].span, note),
                );
            }
            if self.eat(b'}') {
                return Ok(());
            }
            if self.at_word("uselistorder") && progress == Progress::Closed {
                return self.use_list_orders();
            }
            let block = match progress {
                Progress::Open(block) | Progress::Unknown(block) if !ends_block => block,
                _ => self.block_label(function),
            };
            let line = self.token.span;
            if ends_block {
                progress = Progress::Open(block);
                continue;
            }
            progress = match self.line(block) {
                Ok(true) => Progress::Closed,
                Ok(false) => Progress::Open(block),
                Err(failed) => {
                    let at_entity = self.token.span == line && self.at_entity();
                    if !at_entity {
                        self.recover(line, Self::at_body_line);
                    }
                    if self.token.kind == Kind::End || self.at_entity() {
                        return Err(failed);
                    }
                    Progress::Unknown(block)
                }
            };
        }
    }

    /// They end the body.
    fn use_list_orders(&mut self) -> Result {
        while !self.eat(b'}') {
            self.require(self.at_word("uselistorder"), self.token.span, "expected uselistorder directive")?;
            self.use_list_order()?;
        }
        Ok(())
    }

    fn at_body_line(&self) -> bool {
        match self.token.kind {
            Kind::Label | Kind::LabelNumber | Kind::Punct(b'}' | b'#') => true,
            Kind::Local | Kind::LocalNumber => self.peek().kind == Kind::Punct(b'='),
            _ => self.at_opcode() || self.at_entity(),
        }
    }

    /// Starts a block, with or without a label. One whose label has an error goes on without it.
    fn block_label(&mut self, function: GlobalId) -> BlockId {
        let has_label = matches!(self.token.kind, Kind::Label | Kind::LabelNumber);
        let span = if has_label { self.token.span } else { Span::at(self.token.span.start as usize) };
        let written = has_label.then(|| self.id().inspect_err(|_| _ = self.bump()).ok()).flatten();
        let id = self.id_or_next(written, &self.body.locals);
        let block = match self.body.locals.ahead.remove(&id) {
            Some((Value::Block(block), _)) => block,
            used_as_value => {
                if let Some((_, first_use)) = used_as_value {
                    let error =
                        Diagnostic::error(span, format!("'{}' is not a basic block", self.id_text('%', id)));
                    self.report(error.with_note_at(first_use, "it is first used here, as a value"));
                }
                self.module.new_block(function, span)
            }
        };
        self.module[block].span = span;
        self.module.function_mut(function).blocks.push(block);
        if self.check_number(id, span, "label", "").is_ok() {
            _ = self.bind_local(id, block.into(), span, "redefinition of '%{}' as a label");
        }
        block
    }

    /// An instruction or a debug record. Returns whether it ends the block.
    fn line(&mut self, block: BlockId) -> Result<bool> {
        if self.at(b'#') {
            let record = self.debug_record()?;
            self.body.records.push(record);
            return Ok(false);
        }
        let start = self.token.span;
        let is_named = matches!(self.token.kind, Kind::Local | Kind::LocalNumber);
        let written = if is_named { Some(self.id()?) } else { None };
        let id = self.id_or_next(written, &self.body.locals);
        let inst = self
            .whole_instruction(block, start, is_named)
            .inspect_err(|_| self.body.locals.mark_broken(id))?;
        if self.module[inst].ty == TypeId::VOID {
            self.require(!is_named, start, "instructions returning void cannot have a name")
        } else {
            self.bind_result(id, inst, start)
        }
        .inspect_err(|_| self.body.locals.mark_broken(id))?;
        Ok(self.module[inst].op.is_terminator())
    }

    fn whole_instruction(&mut self, block: BlockId, start: Span, is_named: bool) -> Result<InstId> {
        if is_named {
            self.expect(b'=', "expected '=' after instruction name")?;
        }
        let read = self.instruction()?;
        let inst = self.module.new_inst(read.op, read.ty, &read.operands, Origin::Source(start));
        self.module.append_inst(block, inst);
        self.module[inst].flags = read.flags;
        if !self.body.records.is_empty() {
            self.module[inst].records.extend(self.body.records.drain(..));
        }
        self.groups.refer(Holder::Call(inst), read.groups);
        while self.eat(b',') {
            self.require(
                self.token.kind == Kind::MetadataName,
                self.token.span,
                "expected metadata after comma",
            )?;
            let (kind, node) = self.attachment()?;
            self.module[inst].attachments.set(kind, node);
        }
        self.module.set_origin(inst, Origin::Source(self.since(start)));
        Ok(inst)
    }

    fn bind_result(&mut self, id: Id, inst: InstId, span: Span) -> Result {
        self.check_number(id, span, "instruction", "%")?;
        let ahead = &mut self.body.locals.ahead;
        let used_ahead = if ahead.is_empty() { None } else { ahead.remove(&id) };
        self.bind_local(id, inst.into(), span, "multiple definition of local value named '{}'")?;
        let Some((stand_in, first_use)) = used_ahead else { return Ok(()) };
        let (used, defined) = (self.module.type_of(stand_in), self.module[inst].ty);
        if used != defined {
            let [used, defined] = [used, defined].map(|ty| self.module.type_text(ty));
            let error = Diagnostic::error(span, format!("instruction forward referenced with type '{used}'"));
            return Err(self
                .report(error.with_note_at(first_use, format!("this use needs '{used}', not '{defined}'"))));
        }
        self.module.replace_all_uses(stand_in, inst.into());
        Ok(())
    }
}
