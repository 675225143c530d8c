//! Which named structs are printed, and in what order: that in which LLVM's walk of the module meets them.

use cranelift_entity::EntitySet;
use irpad_ir::metadata::NodeKind;
use irpad_ir::{
    AttrList, Attribute, ConstId, Constant, GlobalId, InstId, MdKind, Metadata, MetadataId, Module, Op, Type,
    TypeId, Value,
};
use irpad_source::ColdSort;

/// Those without a name come first.
pub fn named_structs(module: &Module) -> Vec<TypeId> {
    if module.types.named.is_empty() {
        return Vec::new();
    }
    let mut walk = Walk {
        module,
        found: Vec::new(),
        types: EntitySet::new(),
        constants: EntitySet::new(),
        nodes: EntitySet::new(),
    };
    for global in module.variables().chain(module.aliases()).chain(module.ifuncs()) {
        walk.ty(module[global].value_type);
        module[global].operands().for_each(|operand| walk.value(operand));
    }
    module.functions().for_each(|function| walk.function(function));
    module.metadata.named.values().flat_map(|named| &named.nodes).for_each(|&node| walk.value(node.into()));
    walk.found.cold_sort_by_key(
        |&ty| matches!(module.types[ty], Type::Named(id) if module.types.named[id].name.is_some()),
    );
    walk.found
}

struct Walk<'a> {
    module: &'a Module,
    found: Vec<TypeId>,
    types: EntitySet<TypeId>,
    constants: EntitySet<ConstId>,
    nodes: EntitySet<MetadataId>,
}

impl Walk<'_> {
    fn function(&mut self, id: GlobalId) {
        let module = self.module;
        self.ty(module[id].value_type);
        self.attributes(&module.function(id).attributes);
        module[id].operands().for_each(|operand| self.value(operand));
        module.function_insts(id).for_each(|inst| self.inst(inst));
    }

    fn inst(&mut self, id: InstId) {
        let (module, inst) = (self.module, &self.module[id]);
        self.ty(inst.ty);
        module.operands(id).iter().for_each(|&operand| self.value(operand));
        match &inst.op {
            &Op::GetElementPtr { source: ty } | &Op::Alloca { allocated: ty, .. } => self.ty(ty),
            op => op.as_call().into_iter().for_each(|call| self.attributes(&call.attributes)),
        }
        inst.attachments
            .iter()
            .filter(|&(kind, _)| kind != MdKind::DBG)
            .for_each(|(_, node)| self.value(node.into()));
        for &operand in inst.records.iter().flat_map(|record| &record.operands) {
            if matches!(module.metadata.kind_of(operand), None | Some(NodeKind::ArgList)) {
                self.value(operand.into());
            }
        }
    }

    fn attributes(&mut self, list: &AttrList) {
        let module = self.module;
        for attribute in
            [list.function, list.ret].iter().chain(&list.params).flat_map(|&set| &module.attributes[set])
        {
            if let &Attribute::Type(_, ty) = attribute {
                self.ty(ty);
            }
        }
    }

    fn value(&mut self, root: Value) {
        let module = self.module;
        let mut pending = smallvec::SmallVec::<[Value; 8]>::from_slice(&[root]);
        while let Some(value) = pending.pop() {
            match value {
                Value::Const(id) if self.constants.insert(id) => {
                    self.ty(module.type_of(value));
                    if let Constant::Expr(expr) = &module[id]
                        && let Op::GetElementPtr { source } = expr.op
                    {
                        self.ty(source);
                    }
                    pending.extend(module[id].operands().iter().rev().copied());
                }
                Value::Metadata(id) if self.nodes.insert(id) => match &module.metadata[id] {
                    &Metadata::Value(value) => pending.push(value),
                    Metadata::Node(node) => pending.extend(node.references().rev().map(Value::from)),
                    Metadata::String(_) => {}
                },
                _ => {}
            }
        }
    }

    /// A type counts as met when it joins the work list, not when it leaves it.
    fn ty(&mut self, root: TypeId) {
        if !self.types.insert(root) {
            return;
        }
        let mut pending = vec![root];
        while let Some(ty) = pending.pop() {
            if let Type::Named(_) = self.module.types[ty] {
                self.found.push(ty);
            }
            pending.extend(self.module.types.parts(ty).rev().filter(|&part| self.types.insert(part)));
        }
    }
}
