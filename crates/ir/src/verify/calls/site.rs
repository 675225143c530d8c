//! A call, with its parts at hand.

use crate::verify::Verifier;
use crate::{
    AttrKind, AttrList, AttrSet, Attribute, Call, FunctionType, GlobalId, InstId, Module, TypeId, Value,
};

#[derive(Clone, Copy)]
pub struct CallSite<'m> {
    module: &'m Module,
    pub inst: InstId,
    pub call: &'m Call,
    pub signature: &'m FunctionType,
    pub args: &'m [Value],
    pub callee: Value,
    /// The callee, if it is a function of the call's own signature.
    pub direct: Option<GlobalId>,
}

impl<'m> Verifier<'m> {
    pub(in crate::verify) fn call_site(&self, inst: InstId) -> Option<CallSite<'m>> {
        let (module, call) = (self.module, self.module[inst].op.as_call()?);
        Some(CallSite {
            module,
            inst,
            call,
            signature: self.types.as_function(call.signature)?,
            args: module.call_args(inst),
            callee: module.callee(inst)?,
            direct: module.called_function(inst),
        })
    }
}

impl<'m> CallSite<'m> {
    /// An attribute of the call, or else of the function that it calls.
    fn attribute(self, set: impl Fn(&AttrList) -> AttrSet, kind: AttrKind) -> Option<&'m Attribute> {
        let find = |list| self.module.attributes.get(set(list), kind);
        find(&self.call.attributes).or_else(|| find(&self.module.function(self.direct?).attributes))
    }

    pub fn param_attribute(self, index: usize, kind: AttrKind) -> Option<&'m Attribute> {
        self.attribute(|list| list.param(index), kind)
    }

    pub fn function_has(self, kind: AttrKind) -> bool {
        self.attribute(|list| list.function, kind).is_some()
    }

    pub fn param_has(self, index: usize, kind: AttrKind) -> bool {
        self.param_attribute(index, kind).is_some()
    }

    pub fn element_type(self, index: usize) -> Option<TypeId> {
        self.module.attributes.ty(self.call.attributes.param(index), AttrKind::ElementType)
    }

    /// Each bundle's tag and operands.
    pub fn bundles(self) -> impl Iterator<Item = (&'m str, &'m [Value])> {
        let text = move |tag| std::str::from_utf8(&self.module.names[tag]).unwrap_or_default();
        self.call
            .bundle_ranges()
            .map(move |(tag, range)| (text(tag), &self.module.operands(self.inst)[range]))
    }

    pub fn bundle(self, tag: &str) -> Option<&'m [Value]> {
        self.bundles().find(|bundle| bundle.0 == tag).map(|bundle| bundle.1)
    }

    pub fn bundle_count(self, tag: &str) -> usize {
        self.bundles().filter(|bundle| bundle.0 == tag).count()
    }

    /// For an argument that the signature has.
    pub fn arg_type(self, index: usize) -> TypeId {
        self.signature.params[index]
    }

    /// A constant argument's unsigned value, or the greatest if it does not fit.
    pub fn constant_arg(self, index: usize) -> Option<u64> {
        Some(self.module.as_int(*self.args.get(index)?)?.to_u64().unwrap_or(u64::MAX))
    }

    /// For an argument that `immarg` makes a constant.
    pub fn immediate(self, index: usize) -> u64 {
        self.constant_arg(index).unwrap_or(0)
    }

    pub fn signed_immediate(self, index: usize) -> i64 {
        self.module.as_int(self.args[index]).and_then(|int| int.to_i64()).unwrap_or(0)
    }

    /// An argument such as `metadata !"text"`.
    pub fn string_arg(self, index: usize) -> Option<&'m str> {
        let bytes = self.module.metadata_string(self.args.get(index)?.as_metadata()?)?;
        Some(std::str::from_utf8(bytes).unwrap_or_default())
    }
}
