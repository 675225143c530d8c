//! Constants, each visited once, from the first instruction or global that holds it.

use super::{Check, Verifier};
use crate::{CastOp, Constant, Op, TypeId, Value};

impl Verifier<'_> {
    /// A constant, or a global that another global holds.
    pub(super) fn constant(&mut self, root: Value) -> Check {
        let module = self.module;
        let mut pending = smallvec::SmallVec::<[Value; 8]>::from_slice(&[root]);
        while let Some(value) = pending.pop() {
            match value {
                Value::Global(global) if self.held_globals.insert(global) => {
                    ensure!(!self.is_reserved(global), "Invalid user of intrinsic instruction!");
                }
                Value::Const(id) if self.visited_constants.insert(id) => {
                    self.one_constant(&module[id], module.type_of(value))?;
                    pending.extend_from_slice(module[id].operands());
                    if let Constant::DsoLocalEquivalent(global) | Constant::NoCfi(global) = module[id] {
                        pending.push(global.into());
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn one_constant(&self, constant: &Constant, ty: TypeId) -> Check {
        let module = self.module;
        match constant {
            Constant::Expr(expr) => {
                if let (&Op::Cast(op @ (CastOp::BitCast | CastOp::PtrToAddr)), &[source]) =
                    (&expr.op, &*expr.operands)
                {
                    self.cast(op, module.type_of(source), ty)?;
                }
            }
            &Constant::BlockAddress(block) => {
                let entry =
                    module[module[block].function].as_function().and_then(|owner| owner.blocks.first());
                ensure!(entry != Some(&block), "blockaddress may not be used with the entry block!");
            }
            Constant::PtrAuth(operands) => {
                let [.., symbol] = **operands;
                ensure!(
                    symbol.as_global().is_some() || module.is_zero(symbol),
                    "signed ptrauth constant deactivation symbol must be a global value or null"
                );
            }
            _ => {}
        }
        Ok(())
    }
}
