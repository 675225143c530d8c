//! Attribute lists, of functions and of calls alike.

mod function;
mod parameter;
mod strings;
mod vector_variant;

use irpad_source::Span;

use super::calls::CallSite;
use super::{Check, Verifier};
use crate::attributes::{MemoryEffects, MemoryLocation, Places};
use crate::{AttrKind, AttrList, AttrSet, Type, TypeId};

/// What a list belongs to, as far as its rules depend on that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Plain,
    Intrinsic,
    InlineAsm,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Subject<'m> {
    pub list: &'m AttrList,
    pub signature: TypeId,
    pub owner: Owner,
}

impl<'m> Verifier<'m> {
    pub(super) fn attribute_list(&mut self, subject: Subject<'m>, span: Span) -> Check {
        let Subject { list, signature, .. } = subject;
        let is_empty = list.function.is_empty() && list.ret.is_empty() && list.params.is_empty();
        if is_empty || self.sound_attributes.contains(&subject) {
            return Ok(());
        }
        let signature = self.types.signature(signature);
        self.all_belong(list.ret, Places::RETURN, "function return values")?;
        let known_faults = self.faults.len();
        self.report(span, |this| this.value_attributes(list.ret, signature.ret));
        self.parameters(subject, span)?;
        self.function_attributes(list.function, signature)?;
        let effects = self.module.attributes.int(list.function, AttrKind::Memory).map(MemoryEffects);
        ensure!(
            effects.is_none_or(|effects| effects.writes(MemoryLocation::Argument))
                || !list.params.iter().any(|&set| self.has(set, AttrKind::Writable)),
            "Attribute writable and memory without argmem: write are incompatible!"
        );
        if self.faults.len() == known_faults {
            self.sound_attributes.insert(subject);
        }
        Ok(())
    }

    fn parameters(&mut self, Subject { list, signature, owner }: Subject, span: Span) -> Check {
        use AttrKind::*;
        let signature = self.types.signature(signature);
        let mut seen = Vec::new();
        for (index, (&set, &ty)) in list.params.iter().zip(&signature.params).enumerate() {
            ensure!(
                owner == Owner::Intrinsic || !self.has(set, ImmArg),
                "immarg attribute only applies to intrinsics"
            );
            ensure!(
                owner != Owner::Plain || !self.has(set, ElementType),
                "Attribute 'elementtype' can only be applied to intrinsics and inline asm."
            );
            self.report(span, |this| this.parameter_attributes(set, ty));
            self.at_most_once(set, &mut seen)?;
            self.returned_type(set, ty, signature.ret)?;
            ensure!(
                index < 2 || !self.has(set, StructRet),
                "Attribute 'sret' is not on first or second parameter!"
            );
            let is_last = index + 1 == signature.params.len();
            ensure!(is_last || !self.has(set, InAlloca), "inalloca isn't on the last parameter!");
        }
        Ok(())
    }

    /// The attributes of the arguments that `...` stands for.
    pub(super) fn variadic_attributes(&self, site: CallSite) -> Check {
        let (list, fixed) = (&site.call.attributes, site.signature.params.len());
        let mut seen = Vec::new();
        for (index, (&set, &argument)) in list.params.iter().zip(site.args).enumerate() {
            if index < fixed {
                seen.extend(
                    [AttrKind::Nest, AttrKind::Returned].into_iter().filter(|&kind| self.has(set, kind)),
                );
                continue;
            }
            let ty = self.module.type_of(argument);
            self.parameter_attributes(set, ty)?;
            ensure!(
                !self.has(set, AttrKind::StructRet)
                    || self.intrinsic_of(site.inst) == Some("experimental.gc.statepoint"),
                "Attribute 'sret' cannot be used for vararg call arguments!"
            );
            seen.retain(|kind| matches!(kind, AttrKind::Nest | AttrKind::Returned));
            self.at_most_once(set, &mut seen)?;
            self.returned_type(set, ty, site.signature.ret)?;
            let is_last = index + 1 == site.args.len();
            ensure!(is_last || !self.has(set, AttrKind::InAlloca), "inalloca isn't on the last argument!");
        }
        Ok(())
    }

    fn at_most_once(&self, set: AttrSet, seen: &mut Vec<AttrKind>) -> Check {
        use AttrKind::*;
        for kind in self.module.attributes[set].iter().filter_map(|attribute| attribute.kind()) {
            let (is_new, name) = (!seen.contains(&kind), kind.keyword());
            match kind {
                Nest | Returned => ensure!(is_new, "More than one parameter has attribute {name}!"),
                StructRet | SwiftSelf | SwiftAsync | SwiftError => {
                    ensure!(is_new, "Cannot have multiple '{name}' parameters!")
                }
                _ => continue,
            }
            seen.push(kind);
        }
        Ok(())
    }

    fn returned_type(&self, set: AttrSet, argument: TypeId, result: TypeId) -> Check {
        let types = self.types;
        let shape = |ty| match types[ty] {
            Type::Vector { lanes, .. } => Some((types.primitive_bits(ty), lanes.scalable)),
            Type::X86Amx => Some((types.primitive_bits(ty), false)),
            _ => None,
        };
        let converts = argument == result || shape(argument).is_some() && shape(argument) == shape(result);
        ensure!(
            converts || !self.has(set, AttrKind::Returned),
            "Incompatible argument and return types for 'returned' attribute"
        );
        Ok(())
    }

    fn all_belong(&self, set: AttrSet, place: Places, holders: &str) -> Check {
        for attribute in &self.module.attributes[set] {
            let belongs = attribute.kind().is_none_or(|kind| kind.places().contains(place));
            ensure!(
                belongs,
                "Attribute '{}' does not apply to {holders}",
                self.module.attribute_text(attribute)
            );
        }
        Ok(())
    }

    fn none_together(&self, set: AttrSet, pairs: &[(AttrKind, AttrKind)]) -> Check {
        for &(first, second) in pairs {
            // LLVM's message leaves out the quotes for this one.
            let quote = if first == AttrKind::Writable { "" } else { "'" };
            ensure!(
                !(self.has(set, first) && self.has(set, second)),
                "Attributes {quote}{} and {}{quote} are incompatible!",
                first.keyword(),
                second.keyword()
            );
        }
        Ok(())
    }
}
