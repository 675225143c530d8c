use std::ops::{Index, IndexMut};

use cranelift_entity::PrimaryMap;
use irpad_source::Span;

use crate::attributes::AttributeSets;
use crate::metadata::MetadataStore;
use crate::symbols::Symbols;
use crate::uses::Uses;
use crate::{
    ArgId, Argument, Block, BlockId, ComdatKind, Constant, Function, FxIndexMap, FxIndexSet, Global,
    GlobalId, GlobalKind, Inst, InstId, Name, Names, TypeId, Types, Value,
};

/// Everything in one IR file. Index it with an id to reach an instruction, a block, an argument or a global.
#[derive(Clone, Default)]
pub struct Module {
    /// What `; ModuleID` shows: the path that it was read from.
    pub id: String,
    pub source_filename: Vec<u8>,
    pub triple: String,
    pub data_layout: String,
    /// Module-level assembly, each line with its newline.
    pub assembly: Vec<u8>,
    pub comdats: FxIndexMap<Name, ComdatKind>,
    /// Whether debug-info types with one `identifier:` are one type, as in `opt` but not in `llvm-as`.
    pub merges_types: bool,
    pub names: Names,
    pub types: Types,
    pub attributes: AttributeSets,
    pub metadata: MetadataStore,
    pub(crate) constants: FxIndexSet<(TypeId, Constant)>,
    pub(crate) globals: PrimaryMap<GlobalId, Global>,
    pub(crate) arguments: PrimaryMap<ArgId, Argument>,
    pub(crate) blocks: PrimaryMap<BlockId, Block>,
    pub(crate) insts: PrimaryMap<InstId, Inst>,
    pub(crate) uses: Uses,
    pub(crate) symbols: Symbols,
    /// The names that origins refer to by number.
    pub(crate) rules: Vec<&'static str>,
    global_order: Vec<GlobalId>,
}

macro_rules! arenas {
    ($($field:ident: $id:ty => $item:ty,)*) => {$(
        impl Index<$id> for Module {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$field[id]
            }
        }

        impl IndexMut<$id> for Module {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id]
            }
        }
    )*};
}

arenas! {
    globals: GlobalId => Global,
    arguments: ArgId => Argument,
    blocks: BlockId => Block,
    insts: InstId => Inst,
}

impl Module {
    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        match value {
            Value::Inst(id) => self[id].ty,
            Value::Arg(id) => self[id].ty,
            Value::Block(_) => TypeId::LABEL,
            Value::Global(id) => self[id].ty,
            Value::Const(id) => self.constants[id.as_u32() as usize].0,
            Value::Metadata(_) => TypeId::METADATA,
        }
    }

    /// Where a value is defined in the text. Constants and metadata operands have no one place.
    pub fn span_of(&self, value: Value) -> Option<Span> {
        match value {
            Value::Inst(id) => Some(self.source_span(id)),
            Value::Arg(id) => Some(self[id].span),
            Value::Block(id) => Some(self[id].span),
            Value::Global(id) => Some(self[id].span),
            Value::Const(_) | Value::Metadata(_) => None,
        }
    }

    /// An id for a global that is not part of the module until it is [placed](Self::place_global).
    pub fn new_global(&mut self, global: Global) -> GlobalId {
        self.globals.push(global)
    }

    /// Puts a new global after all others.
    pub fn place_global(&mut self, id: GlobalId) {
        self.global_order.push(id);
    }

    /// Puts the last globals in this order.
    pub fn reorder_last_globals(&mut self, order: &[GlobalId]) {
        let start = self.global_order.len() - order.len();
        self.global_order[start..].copy_from_slice(order);
    }

    /// Replaces all that is known of a global but its name, so that what referred to it ahead of time holds.
    pub fn define_global(&mut self, id: GlobalId, global: Global) {
        self[id] = Global { name: self[id].name, ..global };
    }

    /// Appends an external function without attributes. If the name is taken, it gets a number.
    pub fn declare_function(&mut self, name: impl AsRef<[u8]>, signature: TypeId) -> GlobalId {
        let kind = GlobalKind::Function(Box::default());
        let id = self.new_global(Global::new(kind, TypeId::PTR, signature, Span::default()));
        self.place_global(id);
        self.set_name(id.into(), name);
        for (index, ty) in self.types.signature(signature).params.clone().into_iter().enumerate() {
            let argument = self.new_argument(id, index, ty, Span::default());
            self.function_mut(id).arguments.push(argument);
        }
        id
    }

    /// Removes a global that nothing uses any more.
    pub fn erase_global(&mut self, id: GlobalId) {
        self.clear_name(id.into());
        self[id].erased = true;
    }

    /// Globals of all kinds, in the order that they were placed.
    pub fn globals(&self) -> impl DoubleEndedIterator<Item = GlobalId> + Clone {
        self.global_order.iter().copied().filter(|&id| !self[id].erased)
    }

    pub fn functions(&self) -> impl DoubleEndedIterator<Item = GlobalId> + Clone {
        self.globals().filter(|&id| self[id].as_function().is_some())
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl DoubleEndedIterator<Item = GlobalId> + Clone {
        self.functions().filter(|&id| !self[id].is_declaration())
    }

    /// Each `@src` with its `@tgt`, as Alive2's users write them. The two may have any one suffix.
    pub fn sources_and_targets(&self) -> Vec<(GlobalId, Option<GlobalId>)> {
        let pair = |source: GlobalId| {
            let name = [b"tgt", self.name_bytes(source.into()).strip_prefix(b"src")?].concat();
            Some((
                source,
                self.global_named(name)
                    .filter(|&target| self[target].as_function().is_some() && !self[target].is_declaration()),
            ))
        };
        self.definitions().filter_map(pair).collect()
    }

    pub fn variables(&self) -> impl DoubleEndedIterator<Item = GlobalId> + Clone {
        self.globals().filter(|&id| self[id].as_variable().is_some())
    }

    pub fn aliases(&self) -> impl DoubleEndedIterator<Item = GlobalId> + Clone {
        self.globals().filter(|&id| matches!(self[id].kind, GlobalKind::Alias { .. }))
    }

    pub fn ifuncs(&self) -> impl DoubleEndedIterator<Item = GlobalId> + Clone {
        self.globals().filter(|&id| matches!(self[id].kind, GlobalKind::IFunc { .. }))
    }

    /// For a global that is known to be a function.
    pub fn function(&self, id: GlobalId) -> &Function {
        self[id].as_function().expect("a function")
    }

    pub fn function_mut(&mut self, id: GlobalId) -> &mut Function {
        match &mut self[id].kind {
            GlobalKind::Function(function) => function,
            _ => panic!("a function"),
        }
    }
}
