//! Makes instructions as LLVM's `IRBuilder` does, and records why each exists.

use std::cell::OnceCell;
use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::intrinsics::Overloads;
use crate::{
    Align, AttrKind, Attribute, BinaryOp, Call, CastOp, DataLayout, Flags, FloatPredicate, GlobalId, InstId,
    IntPredicate, Lanes, MdKind, Module, Op, Origin, TypeId, Value,
};

/// Inserts before one instruction, which gives each new one its origin and its debug location. An operation on
/// constants gives a constant instead. The module's own methods are at hand through the builder.
pub struct Builder<'m> {
    module: &'m mut Module,
    anchor: InstId,
    /// What new instructions are made for: the anchor, unless a pass builds their replacement elsewhere.
    pub source: InstId,
    /// Names the step of a pass or an upgrade that is making instructions now.
    pub rule: &'static str,
    /// Given to each new instruction that can have fast-math flags.
    pub fast_math: Flags,
    /// Marks each new call `strictfp`, as all calls in such a function must be.
    pub strict_fp: bool,
    newest: Option<InstId>,
    intrinsics: FxHashMap<(&'static str, Overloads), GlobalId>,
    counting_vectors: FxHashMap<TypeId, Value>,
    layout: OnceCell<DataLayout>,
}

impl Deref for Builder<'_> {
    type Target = Module;

    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}

impl<'m> Builder<'m> {
    pub fn before(module: &'m mut Module, anchor: InstId, rule: &'static str) -> Self {
        let (intrinsics, counting_vectors, layout) = Default::default();
        Self {
            module,
            anchor,
            source: anchor,
            rule,
            fast_math: Flags::empty(),
            strict_fp: false,
            newest: None,
            intrinsics,
            counting_vectors,
            layout,
        }
    }

    /// Goes on elsewhere, without fast-math flags. Cheaper than a new builder.
    pub fn move_before(&mut self, anchor: InstId) {
        (self.anchor, self.source, self.fast_math, self.newest) = (anchor, anchor, Flags::empty(), None);
    }

    pub fn anchor(&self) -> InstId {
        self.anchor
    }

    pub fn layout(&self) -> &DataLayout {
        self.layout.get_or_init(|| self.module.layout())
    }

    /// Any instruction, or the constant that it folds to.
    pub fn make(&mut self, op: Op, flags: Flags, ty: TypeId, operands: &[Value]) -> Value {
        self.fold(&op, flags, ty, operands).unwrap_or_else(|| self.insert(op, flags, ty, operands).into())
    }

    /// Any instruction, even of constants.
    pub fn insert(&mut self, op: Op, mut flags: Flags, ty: TypeId, operands: &[Value]) -> InstId {
        if !self.fast_math.is_empty() && op.takes_fast_math(&self.types, ty) {
            flags |= self.fast_math;
        }
        let (anchor, source) = (self.anchor, self.source);
        let inst = self.module.new_inst(op, ty, operands, Origin::Made { from: source, rule: self.rule });
        self[inst].flags = flags;
        if let Some(location) = self[source].attachments.get(MdKind::DBG) {
            self[inst].attachments.set(MdKind::DBG, location);
        }
        self.insert_before(anchor, inst);
        self.newest = Some(inst);
        inst
    }

    /// Names the instruction just made. What folded to another value keeps that value's name.
    pub fn named(&mut self, value: Value, name: impl AsRef<[u8]>) -> Value {
        if self.newest.map(Value::Inst) == Some(value) {
            self.set_name(value, name);
        }
        value
    }

    /// Erases the anchor. Its uses go to `result`, and so does its name if `result` is new and has none.
    /// Nothing more can be made until the builder has moved.
    pub fn replace_anchor(&mut self, result: Value) {
        let anchor = self.anchor;
        let is_new = |inst: InstId| matches!(self.origin(inst), Origin::Made { from, .. } if from == anchor);
        if result.as_inst().is_some_and(is_new) && self.name(result).is_none() {
            self.take_name(result, anchor.into());
        }
        if self[anchor].ty != TypeId::VOID {
            self.replace_all_uses(anchor.into(), result);
        }
        self.erase_inst(anchor);
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.make(Op::Binary(op), Flags::empty(), self.type_of(left), &[left, right])
    }

    pub fn fneg(&mut self, value: Value) -> Value {
        self.make(Op::FNeg, Flags::empty(), self.type_of(value), &[value])
    }

    /// A value that already has the type comes back as it is.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        if self.type_of(value) == ty { value } else { self.make(Op::Cast(op), Flags::empty(), ty, &[value]) }
    }

    /// Integers, truncated or extended with zeros.
    pub fn resize(&mut self, value: Value, ty: TypeId) -> Value {
        let grows = self.types.primitive_bits(ty) > self.types.primitive_bits(self.type_of(value));
        self.cast(if grows { CastOp::ZExt } else { CastOp::Trunc }, value, ty)
    }

    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        let ty = self.mask_type(self.type_of(left));
        self.make(Op::ICmp(predicate), Flags::empty(), ty, &[left, right])
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        let ty = self.mask_type(self.type_of(left));
        self.make(Op::FCmp(predicate), Flags::empty(), ty, &[left, right])
    }

    /// `i1`, in as many lanes as `ty` has.
    pub fn mask_type(&mut self, ty: TypeId) -> TypeId {
        self.types.with_shape_of(ty, TypeId::I1)
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.make(Op::Select, Flags::empty(), self.type_of(yes), &[condition, yes, no])
    }

    pub fn extract_element(&mut self, vector: Value, index: Value) -> Value {
        let ty = self.types.scalar(self.type_of(vector));
        self.make(Op::ExtractElement, Flags::empty(), ty, &[vector, index])
    }

    pub fn insert_element(&mut self, vector: Value, lane: Value, index: Value) -> Value {
        self.make(Op::InsertElement, Flags::empty(), self.type_of(vector), &[vector, lane, index])
    }

    pub fn shuffle(&mut self, first: Value, second: Value, mask: Value) -> Value {
        let (shape, scalar) = (self.type_of(mask), self.types.scalar(self.type_of(first)));
        let ty = self.types.with_shape_of(shape, scalar);
        self.make(Op::ShuffleVector, Flags::empty(), ty, &[first, second, mask])
    }

    /// A vector with `lane`, which need not be a constant, in every lane.
    pub fn broadcast(&mut self, lanes: Lanes, lane: Value) -> Value {
        let [ty, mask_type] = [self.type_of(lane), TypeId::I32].map(|ty| self.types.vector(ty, lanes));
        if lane.is_constant() {
            return self.splat(ty, lane);
        }
        let (blank, first, mask) = (self.poison(ty), self.zero(TypeId::I64), self.zero(mask_type));
        let inserted = self.insert_element(blank, lane, first);
        self.named(inserted, ".splatinsert");
        let shuffled = self.shuffle(inserted, blank, mask);
        self.named(shuffled, ".splat")
    }

    /// `<0, 1, 2, …>`, in lanes of type `scalar`. LLVM's `CreateStepVector`.
    pub fn lane_indices(&mut self, lanes: Lanes, scalar: TypeId) -> Value {
        let ty = self.types.vector(scalar, lanes);
        if lanes.scalable {
            return self.intrinsic("llvm.stepvector", &[ty], &[]);
        }
        *self.counting_vectors.entry(ty).or_insert_with(|| {
            let indices = Vec::from_iter((0..lanes.min).map(|index| self.module.int(scalar, index.into())));
            self.module.aggregate(ty, &indices)
        })
    }

    pub fn extract_value(&mut self, aggregate: Value, index: u32) -> Value {
        let ty = self.types.member(self.type_of(aggregate), index.into()).expect("a member's index");
        self.make(Op::ExtractValue([index].into()), Flags::empty(), ty, &[aggregate])
    }

    pub fn insert_value(&mut self, aggregate: Value, member: Value, index: u32) -> Value {
        self.make(
            Op::InsertValue([index].into()),
            Flags::empty(),
            self.type_of(aggregate),
            &[aggregate, member],
        )
    }

    /// `base` plus `index` elements of type `source`; a vector of addresses if either is a vector.
    pub fn offset(&mut self, source: TypeId, base: Value, index: Value) -> Value {
        let (base_type, shape) = (self.type_of(base), self.type_of(index));
        let ty = if self.types.is_vector(base_type) {
            base_type
        } else {
            self.types.with_shape_of(shape, base_type)
        };
        self.make(Op::GetElementPtr { source }, Flags::empty(), ty, &[base, index])
    }

    /// Without an alignment, the type's own.
    pub fn load(&mut self, ty: TypeId, address: Value, align: Option<Align>) -> Value {
        let align = align.unwrap_or_else(|| self.layout().abi_align(&self.types, ty));
        self.insert(Op::Load { align, atomic: None }, Flags::empty(), ty, &[address]).into()
    }

    /// Without an alignment, the type's own.
    pub fn store(&mut self, value: Value, address: Value, align: Option<Align>) -> Value {
        let align = align.unwrap_or_else(|| self.layout().abi_align(&self.types, self.type_of(value)));
        self.insert(Op::Store { align, atomic: None }, Flags::empty(), TypeId::VOID, &[value, address]).into()
    }

    pub fn call(&mut self, function: GlobalId, args: &[Value]) -> Value {
        let signature = self[function].value_type;
        let mut operands = SmallVec::<[Value; 8]>::from_slice(args);
        operands.push(function.into());
        let mut call = Call::new(signature, args.len());
        if self.strict_fp {
            call.attributes.function = self.attributes.intern([Attribute::Flag(AttrKind::StrictFp)]);
        }
        let op = Op::Call(Box::new(call));
        self.insert(op, Flags::empty(), self.types.signature(signature).ret, &operands).into()
    }

    /// Calls a target-independent intrinsic such as `llvm.smax`, and declares it if it is new.
    pub fn intrinsic(&mut self, name: &'static str, overloads: &[TypeId], args: &[Value]) -> Value {
        let known = self.intrinsics.entry((name, Overloads::from_slice(overloads)));
        let function = *known.or_insert_with(|| self.module.declare_intrinsic(name, overloads));
        self.call(function, args)
    }

    /// Promises the alignment of an argument of the call just made.
    pub fn align_argument(&mut self, index: usize, align: Align) {
        let set = self.attributes.intern([Attribute::Int(AttrKind::Alignment, align.bytes())]);
        self.newest_call().attributes.set_param(index, set);
    }

    /// The call just made, for its attributes.
    pub fn newest_call(&mut self) -> &mut Call {
        self.newest.and_then(|inst| self.module[inst].op.as_call_mut()).expect("a call was just made")
    }
}
