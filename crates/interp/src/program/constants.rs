//! Constants, as values and as the first contents of memory.

use irpad_ir::{BlockId, Constant, GlobalId, GlobalKind, TypeId, Value};

use super::Loader;
use super::code::Operand;
use crate::choice::Choices;
use crate::memory::state;
use crate::stop::{Result, past_limit, unsupported};
use crate::{Datum, Object, Pointer, limits};

/// What `blockaddress` stands for. It need only differ from null and from other blocks'.
pub fn block_address(block: BlockId) -> u64 {
    u64::from(block.as_u32()) + 1
}

impl Loader<'_> {
    pub fn constant(&mut self, value: Value) -> Result<Operand> {
        if let Some(&operand) = self.pooled.get(&value) {
            return Ok(operand);
        }
        let datum = self.evaluate(value, 0)?;
        let operand = self.pool(datum, self.program.module.type_of(value))?;
        self.pooled.insert(value, operand);
        Ok(operand)
    }

    pub fn pool(&mut self, datum: Datum, ty: TypeId) -> Result<Operand> {
        self.pool_weight += datum.leaves().len() as u64;
        if self.pool_weight > limits::LIVE_LANES {
            return past_limit(limits::LIVE_LANES, "lanes in constants");
        }
        self.program.constant_shapes.push(self.shapes.of_value(ty)?);
        self.program.constants.push(datum);
        Ok(Operand::Constant(self.program.constants.len() as u32 - 1))
    }

    fn evaluate(&mut self, value: Value, depth: u32) -> Result<Datum> {
        if depth > limits::NESTING {
            return past_limit(limits::NESTING, "levels in a constant");
        }
        let module = self.program.module;
        let shape = self.shapes.of_value(module.type_of(value))?;
        let constant = match value {
            Value::Global(id) => return self.address(id, depth),
            Value::Const(id) => &module[id],
            _ => return unsupported("this kind of operand"),
        };
        let operands = constant.operands().iter().map(|&operand| self.evaluate(operand, depth + 1));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        Ok(match constant {
            Constant::Int(int) => Datum::Int(int.clone()),
            &Constant::Float(bits) => shape.scalar()?.with_bits(bits),
            Constant::Zero => shape.build(&mut |scalar| scalar.with_bits(0)),
            Constant::Undef => shape.build(&mut |_| Datum::Undef),
            Constant::Poison => shape.build(&mut |_| Datum::Poison),
            Constant::Aggregate(_) => Datum::list(operands),
            Constant::Bytes(bytes) => Datum::list(bytes.iter().map(|&byte| Datum::int(8, byte.into()))),
            Constant::Splat(_) => shape.build(&mut |_| operands[0].clone()),
            Constant::Expr(expr) => {
                let pure = self.pure(&expr.op, expr.flags, module.type_of(value), &expr.operands)?;
                pure.apply(
                    &operands.iter().collect::<Vec<_>>(),
                    &self.program.memory,
                    &mut Choices::sample(0),
                )?
            }
            &Constant::BlockAddress(block) => {
                Datum::Pointer(Pointer::new(Object::None, block_address(block) as i64))
            }
            &Constant::DsoLocalEquivalent(id) | &Constant::NoCfi(id) => self.address(id, depth)?,
            Constant::PtrAuth(_) => return unsupported("ptrauth"),
            Constant::InlineAsm(_) => return unsupported("inline assembly"),
        })
    }

    fn address(&mut self, global: GlobalId, depth: u32) -> Result<Datum> {
        match self.program.module[global].kind {
            GlobalKind::Alias { aliasee } => self.evaluate(aliasee, depth + 1),
            GlobalKind::IFunc { .. } => unsupported("ifunc"),
            _ => Ok(Datum::Pointer(self.program.addresses[&global])),
        }
    }

    /// Writes into zeroed memory, member by member, so that a large array is never a value.
    pub fn write_constant(&mut self, at: Pointer, value: Value) -> Result<()> {
        let module = self.program.module;
        let shape = self.shapes.in_memory(module.type_of(value))?;
        let memory = &mut self.program.memory;
        match module.constant(value) {
            Some(Constant::Zero) => Ok(()),
            Some(Constant::Undef) => memory.fill(at, shape.size, 0, state::UNDEF),
            Some(Constant::Poison) => memory.fill(at, shape.size, 0, state::POISON),
            Some(Constant::Bytes(bytes)) => memory.write(at, bytes),
            Some(Constant::Aggregate(members)) if shape.lanes().is_none() => shape
                .members()
                .zip(members)
                .try_for_each(|((offset, _), &member)| self.write_constant(at.plus(offset), member)),
            _ => {
                let datum = self.evaluate(value, 0)?;
                self.program.memory.store(at, &shape, &datum, &mut Choices::sample(0))
            }
        }
    }
}
