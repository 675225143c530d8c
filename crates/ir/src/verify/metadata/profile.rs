//! Profiles: `!prof`, `!memprof` and `!callsite`.

use crate::metadata::Field;
use crate::verify::{Check, OrFail, Verifier};
use crate::{InstId, Int, MetadataId, Op};

const TOO_SHORT: &str = "!prof annotations should have no less than 2 operands";
const NULL_DATUM: &str = "second operand should not be null";

impl<'m> Verifier<'m> {
    fn profile_name(&self, first: Field) -> Check<&'m [u8]> {
        ensure!(first != Field::Null, "first operand should not be null");
        self.field_string(first).or_fail("expected string with name of the !prof annotation")
    }

    pub(super) fn function_profile(&self, node: MetadataId) -> Check {
        let [first, data @ ..] = self.node_operands(node) else { return Err(fault!("{TOO_SHORT}")) };
        ensure!(!data.is_empty(), "{TOO_SHORT}");
        match self.profile_name(*first)? {
            b"unknown" => self.unknown_profile(data),
            b"function_entry_count" | b"synthetic_function_entry_count" => {
                ensure!(data[0] != Field::Null, "{NULL_DATUM}");
                ensure!(
                    self.field_value(data[0]).is_some(),
                    "expected integer argument to function_entry_count"
                );
                Ok(())
            }
            _ => Err(fault!(
                "first operand should be 'function_entry_count' or 'synthetic_function_entry_count'"
            )),
        }
    }

    fn unknown_profile(&self, data: &[Field]) -> Check {
        let &[pass] = data else {
            return Err(fault!("'unknown' !prof should have a single additional operand"));
        };
        let pass = self
            .field_string(pass)
            .or_fail("'unknown' !prof should have an additional operand of type string")?;
        ensure!(!pass.is_empty(), "the 'unknown' !prof operand should not be an empty string");
        Ok(())
    }

    pub(super) fn instruction_profile(&self, inst: InstId, node: MetadataId) -> Check {
        let (&first, data) = self
            .node_operands(node)
            .split_first()
            .or_fail("!prof annotations should have at least 1 operand")?;
        let name = self.profile_name(first)?;
        let ways = match (&self.module[inst].op, self.module[inst].block()) {
            (Op::Call(_), _) => 1,
            (Op::Select, _) => 2,
            (Op::Br | Op::Switch | Op::IndirectBr | Op::CallBr(_) | Op::Invoke(_), Some(block)) => {
                self.module.successors(block).count()
            }
            _ => 0,
        };
        if name == b"unknown" {
            ensure!(
                ways > 0,
                "'unknown' !prof should only appear on instructions on which 'branch_weights' would"
            );
            return self.unknown_profile(data);
        }
        ensure!(!data.is_empty(), "{TOO_SHORT}");
        match name {
            b"branch_weights" => self.branch_weights(inst, data, ways),
            b"VP" => self.value_profile(inst, data),
            _ => Err(fault!("expected either branch_weights or VP profile name")),
        }
    }

    fn branch_weights(&self, inst: InstId, data: &[Field], ways: usize) -> Check {
        let names_origin = data.len() > 1 && self.field_string(data[0]).is_some();
        let weights = &data[usize::from(names_origin)..];
        if let Op::Invoke(_) = self.module[inst].op {
            ensure!(weights.len() <= ways, "Wrong number of InvokeInst branch_weights operands");
        } else if weights.len() != ways {
            ensure!(ways > 0, "!prof branch_weights are not allowed for this instruction");
            let note = format!("the number of weights must be {ways}, not {}", weights.len());
            return Err(fault!("Wrong number of operands").note(note));
        }
        for &weight in weights {
            ensure!(weight != Field::Null, "{NULL_DATUM}");
            ensure!(self.field_int(weight).is_some(), "!prof brunch_weights operand is not a const int");
        }
        Ok(())
    }

    fn value_profile(&self, inst: InstId, data: &[Field]) -> Check {
        const VIRTUAL_TABLES: u64 = 2;
        ensure!(data.len() >= 4, "invalid value profiling metadata");
        let kind = self.field_int(data[0]).map(Int::to_u64).or_fail("VP !prof missing kind argument")?;
        ensure!(matches!(kind, Some(..=VIRTUAL_TABLES)), "Invalid VP !prof kind");
        ensure!(data.len().is_multiple_of(2), "VP !prof should have an even number of arguments after 'VP'");
        ensure!(
            kind == Some(VIRTUAL_TABLES) || self.module[inst].op.as_call().is_some(),
            "VP !prof indirect call or memop size expected to be applied to CallBase instructions only"
        );
        Ok(())
    }

    pub(super) fn call_stack(&self, node: MetadataId) -> Check {
        let frames = self.node_operands(node);
        ensure!(!frames.is_empty(), "call stack metadata should have at least 1 operand");
        let are_ids = frames.iter().all(|&frame| self.field_int(frame).is_some());
        ensure!(are_ids, "call stack metadata operand should be constant integer");
        Ok(())
    }

    pub(super) fn memory_profile(&mut self, node: MetadataId) -> Check {
        let blocks = self.node_operands(node);
        ensure!(
            !blocks.is_empty(),
            "!memprof annotations should have at least 1 metadata operand (MemInfoBlock)"
        );
        for block in blocks {
            let [stack, kind, sizes @ ..] = block.as_ref().map_or(&[][..], |block| self.node_operands(block))
            else {
                return Err(fault!("Each !memprof MemInfoBlock should have at least 2 operands"));
            };
            ensure!(*stack != Field::Null, "!memprof MemInfoBlock first operand should not be null");
            let stack =
                self.field_node(*stack).or_fail("!memprof MemInfoBlock first operand should be an MDNode")?;
            self.report(self.module.metadata.span(stack), |this| this.call_stack(stack));
            ensure!(
                self.field_string(*kind).is_some(),
                "!memprof MemInfoBlock second operand should be an MDString"
            );
            for &size in sizes {
                const FAULT: &str = "Not all !memprof MemInfoBlock operands 2 to N are MDNode";
                let pair = self.node_operands(self.field_node(size).or_fail(FAULT)?);
                ensure!(pair.len() == 2, "{FAULT} with 2 operands");
                ensure!(
                    pair.iter().all(|&field| self.field_int(field).is_some()),
                    "{FAULT} with ConstantInt operands"
                );
            }
        }
        Ok(())
    }
}
