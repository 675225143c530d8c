//! Aliases and ifuncs: globals that lead to another.

use cranelift_entity::SecondaryMap;

use super::globals::is_defined_elsewhere;
use super::{Check, OrFail, Verifier};
use crate::{Constant, GlobalId, GlobalKind, Linkage, MdKind, Through, Value};

/// Whether each alias that has been followed ends at definitions. While it is being followed, it is a cycle.
pub type Memory = SecondaryMap<GlobalId, Option<Check>>;

impl Verifier<'_> {
    pub(super) fn alias(&mut self, id: GlobalId, aliasee: Value) -> Check {
        let (module, global) = (self.module, &self.module[id]);
        ensure!(
            global.linkage.suits_alias(),
            "Alias should have private, internal, linkonce, weak, linkonce_odr, weak_odr, external, or \
             available_externally linkage!"
        );
        ensure!(global.ty == module.type_of(aliasee), "Alias and aliasee types should match!");
        ensure!(
            matches!(module.constant(aliasee), None | Some(Constant::Expr(_))),
            "Aliasee should be either GlobalValue or ConstantExpr"
        );
        ensure!(
            !self.is_copy(id) || aliasee.as_global().is_some_and(|target| self.is_copy(target)),
            "available_externally alias must point to available_externally global value"
        );
        self.ends_at_definitions(id)?;
        let is_unsettled = |target: GlobalId| {
            matches!(module[target].kind, GlobalKind::Alias { .. }) && self.is_interposable(target)
        };
        ensure!(
            !aliasee.as_global().is_some_and(is_unsettled),
            "Alias cannot point to an interposable alias"
        );
        Ok(())
    }

    fn is_copy(&self, id: GlobalId) -> bool {
        self.module[id].linkage == Linkage::AvailableExternally
    }

    fn ends_at_definitions(&mut self, alias: GlobalId) -> Check {
        let module = self.module;
        // The aliases being followed, each with the parts of its aliasee that are left.
        let mut path = vec![(alias, vec![Value::Global(alias)])];
        let fault = loop {
            let Some((owner, parts)) = path.last_mut() else { return Ok(()) };
            let target = match parts.pop() {
                Some(Value::Global(target)) => target,
                Some(part) => {
                    parts.extend(module.constant(part).map_or(&[][..], Constant::operands));
                    continue;
                }
                None => {
                    self.aliases[*owner] = Some(Ok(()));
                    path.pop();
                    continue;
                }
            };
            match (&module[target].kind, &self.aliases[target]) {
                _ if is_defined_elsewhere(&module[target]) && !self.is_copy(*owner) => {
                    break fault!("Alias must point to a definition");
                }
                (_, Some(Err(fault))) => break fault.clone(),
                (&GlobalKind::Alias { aliasee }, None) => {
                    self.aliases[target] = Some(Err(fault!("Aliases cannot form a cycle")));
                    path.push((target, vec![aliasee]));
                }
                _ => {}
            }
        };
        path.iter().for_each(|&(alias, _)| self.aliases[alias] = Some(Err(fault.clone())));
        Err(fault)
    }

    pub(super) fn ifunc(&mut self, id: GlobalId, resolver: Value) -> Check {
        let (module, global) = (self.module, &self.module[id]);
        for (kind, node) in global.attachments.iter() {
            if kind == MdKind::DBG {
                return Err(fault!("an ifunc may not have a !dbg attachment").in_debug_info());
            }
            ensure!(kind != MdKind::PROF, "an ifunc may not have a !prof attachment");
            self.node_graph(node, false);
        }
        ensure!(
            global.linkage.suits_alias() && global.linkage != Linkage::AvailableExternally,
            "IFunc should have private, internal, linkonce, weak, linkonce_odr, weak_odr, or external \
             linkage!"
        );
        let function = self.as_function(self.module.base_pointer(resolver, Through::Aliases));
        let function = &module[function.or_fail("IFunc must have a Function resolver")?];
        ensure!(!is_defined_elsewhere(function), "IFunc resolver must be a definition");
        let result = self.types.signature(function.value_type).ret;
        ensure!(self.types.is_pointer(result), "IFunc resolver must return a pointer");
        ensure!(module.type_of(resolver) == global.ty, "IFunc resolver has incorrect type");
        Ok(())
    }
}
