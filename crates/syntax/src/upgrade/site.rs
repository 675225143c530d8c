//! One old call, and the means to build its replacement.
//!
//! The call is the user's text and may have any types, so each step checks its operands and gives `None` if
//! they do not fit.

use std::slice::SliceIndex;

use irpad_ir::intrinsics::Catalog;
use irpad_ir::{
    Align, Atomic, AttrKind, Attribute, BinaryOp, Builder, CastOp, Flags, FloatKind, GlobalId, InstId,
    IntPredicate, Intrinsic, Lanes, Module, Op, RmwOp, Type, TypeId, Value,
};

use super::fields::int_field;
use super::pattern;
use super::rule::Rewrite;

/// No old intrinsic has more lanes than a 512-bit vector has bytes.
const MOST_LANES: u32 = 64;

/// What all calls of one old declaration share.
pub struct Subject<'a> {
    pub catalog: &'a Catalog,
    /// The old name, then what its pattern captured.
    pub words: Vec<String>,
    pub successor: &'static str,
    pub declared: Option<GlobalId>,
}

impl Subject<'_> {
    /// The intrinsics that a template spells.
    pub fn candidates(&self, template: &str) -> impl Iterator<Item = Intrinsic> + use<'_> {
        let names = pattern::expand(&format!("llvm.{template}"), &self.words);
        names
            .into_iter()
            .filter_map(|name| self.catalog.lookup(&name).found().filter(|found| found.name() == name))
    }
}

pub struct Site<'a> {
    pub old: InstId,
    /// The old call's type.
    pub ty: TypeId,
    pub successor: &'static str,
    subject: &'a Subject<'a>,
    builder: Builder<'a>,
    heir: Option<Value>,
    refusal: Option<&'static str>,
}

impl<'a> Site<'a> {
    /// Replaces a call by what `rewrite` builds. An error may give a reason, and leaves the call in place.
    pub fn replace(
        module: &'a mut Module,
        old: InstId,
        subject: &'a Subject<'a>,
        rewrite: Rewrite,
    ) -> Result<(), Option<&'static str>> {
        let (ty, successor) = (module[old].ty, subject.successor);
        let builder = Builder::before(module, old, "upgrade");
        let mut site = Self { old, ty, successor, subject, builder, heir: None, refusal: None };
        let result = rewrite(&mut site).filter(|&result| site.type_of(result) == ty).ok_or(site.refusal)?;
        if let Some(heir) = site.heir {
            site.builder.take_name(heir, old.into());
        }
        if ty != TypeId::VOID {
            site.builder.replace_all_uses(old.into(), result);
        }
        site.builder.erase_inst(old);
        Ok(())
    }

    pub fn refuse<T>(&mut self, reason: &'static str) -> Option<T> {
        self.refusal = Some(reason);
        None
    }

    pub fn module(&self) -> &Module {
        &self.builder
    }

    pub fn module_mut(&mut self) -> &mut Module {
        &mut self.builder
    }
}

/// The old call.
impl Site<'_> {
    pub fn word(&self, index: usize) -> &str {
        self.subject.words.get(index).map_or("", String::as_str)
    }

    pub fn is(&self, index: usize, word: &str) -> bool {
        self.word(index) == word
    }

    pub fn arg_count(&self) -> usize {
        self.module().call_args(self.old).len()
    }

    pub fn arg(&self, index: usize) -> Option<Value> {
        self.module().call_args(self.old).get(index).copied()
    }

    pub fn args(&self, range: impl SliceIndex<[Value], Output = [Value]>) -> Option<Vec<Value>> {
        self.module().call_args(self.old).get(range).map(<[_]>::to_vec)
    }

    pub fn immediate(&self, index: usize) -> Option<u64> {
        self.module().as_u64(self.arg(index)?)
    }

    /// The width of a lane of the result.
    pub fn lane_bits(&self) -> Option<u32> {
        Some(self.module().types.primitive_bits(self.scalar(self.ty)) as u32).filter(|&bits| bits > 0)
    }
}

/// Types and constants.
impl Site<'_> {
    pub fn type_of(&self, value: Value) -> TypeId {
        self.module().type_of(value)
    }

    pub fn scalar(&self, ty: TypeId) -> TypeId {
        self.module().types.scalar(ty)
    }

    /// Of a fixed vector.
    pub fn lanes(&self, ty: TypeId) -> Option<u32> {
        self.module()
            .types
            .lanes(ty)
            .filter(|lanes| !lanes.scalable && lanes.min <= MOST_LANES)
            .map(|lanes| lanes.min)
    }

    pub fn abi_align(&self, ty: TypeId) -> Align {
        self.builder.layout().abi_align(&self.module().types, ty)
    }

    pub fn vector(&mut self, element: TypeId, min: u32) -> Option<TypeId> {
        (1..=MOST_LANES)
            .contains(&min)
            .then(|| self.builder.types.vector(element, Lanes { min, scalable: false }))
    }

    pub fn float(&mut self, kind: FloatKind) -> TypeId {
        self.builder.types.intern(Type::Float(kind))
    }

    pub fn int(&mut self, ty: TypeId, value: i64) -> Option<Value> {
        self.builder.types.is_int_or_vector(ty).then(|| self.builder.int(ty, value))
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        self.builder.zero(ty)
    }

    pub fn poison(&mut self, ty: TypeId) -> Value {
        self.builder.poison(ty)
    }

    /// The replacement of a call that is only dropped.
    pub fn nothing(&mut self) -> Option<Value> {
        Some(self.poison(TypeId::VOID))
    }
}

/// Instructions.
impl Site<'_> {
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let (ty, types) = (self.common_type(left, right)?, &self.module().types);
        let fits = if op.is_float() { types.is_float_or_vector(ty) } else { types.is_int_or_vector(ty) };
        fits.then(|| self.builder.binary(op, left, right))
    }

    pub fn not(&mut self, value: Value) -> Option<Value> {
        let ones = self.int(self.type_of(value), -1)?;
        self.binary(BinaryOp::Xor, value, ones)
    }

    pub fn fneg(&mut self, value: Value) -> Option<Value> {
        self.module().types.is_float_or_vector(self.type_of(value)).then(|| self.builder.fneg(value))
    }

    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Option<Value> {
        let fits = self.module().types.is_int_or_vector(self.common_type(left, right)?);
        fits.then(|| self.builder.icmp(predicate, left, right))
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Option<Value> {
        let ty = self.common_type(yes, no)?;
        (self.builder.mask_type(ty) == self.type_of(condition))
            .then(|| self.builder.select(condition, yes, no))
    }

    /// A value that already has the type comes back as it is.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Option<Value> {
        let from = self.type_of(value);
        (from == ty || op.is_valid(&self.module().types, from, ty)).then(|| self.builder.cast(op, value, ty))
    }

    pub fn bitcast(&mut self, value: Value, ty: TypeId) -> Option<Value> {
        self.cast(CastOp::BitCast, value, ty)
    }

    /// Whichever cast applies, with `extension` for an integer that grows.
    pub fn coerce(&mut self, value: Value, ty: TypeId, extension: CastOp) -> Option<Value> {
        let casts = [CastOp::BitCast, CastOp::Trunc, extension, CastOp::AddrSpaceCast];
        casts.into_iter().find_map(|op| self.cast(op, value, ty))
    }

    pub fn extract(&mut self, vector: Value, index_type: TypeId, lane: u32) -> Option<Value> {
        let index = self.int(index_type, lane.into())?;
        self.lanes(self.type_of(vector)).map(|_| self.builder.extract_element(vector, index))
    }

    pub fn insert(&mut self, vector: Value, value: Value, index_type: TypeId, lane: u32) -> Option<Value> {
        let (ty, index) = (self.type_of(vector), self.int(index_type, lane.into())?);
        let fits = self.lanes(ty).is_some() && self.scalar(ty) == self.type_of(value);
        fits.then(|| self.builder.insert_element(vector, value, index))
    }

    pub fn first_lane(&mut self, vector: Value) -> Option<Value> {
        self.extract(vector, TypeId::I64, 0)
    }

    pub fn with_first_lane(&mut self, vector: Value, value: Value) -> Option<Value> {
        self.insert(vector, value, TypeId::I64, 0)
    }

    /// `value` in every lane of the call's type.
    pub fn splat(&mut self, value: Value) -> Option<Value> {
        let lanes = Lanes { min: self.lanes(self.ty)?, scalable: false };
        (self.scalar(self.ty) == self.type_of(value)).then(|| self.builder.broadcast(lanes, value))
    }

    pub fn shuffle(
        &mut self,
        first: Value,
        second: Value,
        sources: impl Iterator<Item = u32>,
    ) -> Option<Value> {
        let available = 2 * self.lanes(self.common_type(first, second)?)?;
        let lane = |source: u32| if source < available { self.int(TypeId::I32, source.into()) } else { None };
        let lanes: Vec<_> = sources.map(lane).collect::<Option<_>>()?;
        let ty = self.vector(TypeId::I32, lanes.len() as u32)?;
        let mask = self.builder.aggregate(ty, &lanes);
        Some(self.builder.shuffle(first, second, mask))
    }

    /// A shuffle whose second vector is poison.
    pub fn permute(&mut self, vector: Value, sources: impl Iterator<Item = u32>) -> Option<Value> {
        let poison = self.poison(self.type_of(vector));
        self.shuffle(vector, poison, sources)
    }

    pub fn extract_value(&mut self, aggregate: Value, index: u32) -> Option<Value> {
        self.module().types.member(self.type_of(aggregate), index.into())?;
        Some(self.builder.extract_value(aggregate, index))
    }

    pub fn insert_value(&mut self, aggregate: Value, member: Value, index: u32) -> Option<Value> {
        let fits = self.module().types.member(self.type_of(aggregate), index.into())? == self.type_of(member);
        fits.then(|| self.builder.insert_value(aggregate, member, index))
    }

    pub fn load(&mut self, ty: TypeId, address: Value, align: Align) -> Option<Value> {
        self.can_access(address, ty).then(|| self.builder.load(ty, address, Some(align)))
    }

    pub fn store(&mut self, value: Value, address: Value, align: Align) -> Option<Value> {
        self.can_access(address, self.type_of(value)).then(|| self.builder.store(value, address, Some(align)))
    }

    /// Aligned to the value's size.
    pub fn atomic_rmw(&mut self, op: RmwOp, address: Value, value: Value, atomic: Atomic) -> Option<Value> {
        let ty = self.type_of(value);
        let align = Align::new(self.builder.layout().store_size(&self.module().types, ty))?;
        let op = Op::AtomicRmw { op, align, atomic };
        self.can_access(address, ty)
            .then(|| self.builder.insert(op, Flags::empty(), ty, &[address, value]).into())
    }

    fn can_access(&self, address: Value, ty: TypeId) -> bool {
        self.module().types.is_pointer(self.type_of(address)) && self.module().types.is_sized(ty)
    }

    fn common_type(&self, left: Value, right: Value) -> Option<TypeId> {
        Some(self.type_of(left)).filter(|&ty| ty == self.type_of(right))
    }
}

/// Calls. A name is a template, as a rule's successor is.
impl Site<'_> {
    /// Calls the first intrinsic of that name that has these types.
    pub fn call(&mut self, name: &str, ret: TypeId, args: &[Value]) -> Option<Value> {
        let params: Vec<_> = args.iter().map(|&arg| self.type_of(arg)).collect();
        let signature = self.builder.types.function(ret, &params, false);
        let mut candidates = self.subject.candidates(name);
        let function =
            candidates.find_map(|intrinsic| self.builder.declare_intrinsic_as(intrinsic, signature).ok())?;
        Some(self.builder.call(function, args))
    }

    /// Calls an intrinsic that has no overloads, with the arguments converted and any missing ones zero.
    pub fn call_converting(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        let intrinsic = self.subject.candidates(name).next()?;
        let function = self.builder.declare_overload(intrinsic, &[])?;
        self.convert_and_call(function, args)
    }

    /// The same for the successor that is already declared.
    pub fn call_declared(&mut self, args: &[Value]) -> Option<Value> {
        self.convert_and_call(self.subject.declared?, args)
    }

    /// The same, and the new call gets the old one's name.
    pub fn call_successor(&mut self, args: &[Value]) -> Option<Value> {
        let call = self.call_declared(args)?;
        self.inherit_name(call)
    }

    fn convert_and_call(&mut self, function: GlobalId, args: &[Value]) -> Option<Value> {
        let params = self.module().types.signature(self.module()[function].value_type).params.clone();
        let convert = |(index, &ty)| match args.get(index) {
            Some(&arg) => self.coerce(arg, ty, CastOp::ZExt),
            None => Some(self.zero(ty)),
        };
        let converted: Vec<_> = params.iter().enumerate().map(convert).collect::<Option<_>>()?;
        (args.len() <= params.len()).then(|| self.builder.call(function, &converted))
    }

    pub fn set_alignment(&mut self, call: Value, index: usize, align: Option<Align>) -> Option<Value> {
        let module = self.module_mut();
        let set = module[call.as_inst()?].op.as_call()?.attributes.param(index);
        let set = match align {
            Some(align) => module.attributes.with(set, Attribute::Int(AttrKind::Alignment, align.bytes())),
            None => module.attributes.retain(set, |attribute| attribute.kind() != Some(AttrKind::Alignment)),
        };
        module[call.as_inst()?].op.as_call_mut()?.attributes.set_param(index, set);
        Some(call)
    }
}

/// Names and metadata. The old call's name is lost unless a rule passes it on.
impl Site<'_> {
    pub fn named(&mut self, value: Value, name: &str) -> Value {
        self.builder.named(value, name)
    }

    pub fn inherit_name(&mut self, value: Value) -> Option<Value> {
        self.heir = Some(value);
        self.heir
    }

    /// The old name is still taken, so this one gets a number.
    pub fn copy_name(&mut self, value: Value) -> Value {
        let name = self.module().name_bytes(self.old.into()).to_vec();
        self.builder.named(value, name)
    }

    /// Attaches a tuple of `i32`s.
    pub fn attach(&mut self, inst: Value, kind: &str, numbers: &[i64]) -> Option<Value> {
        let span = self.module().source_span(self.old);
        let module = self.module_mut();
        let fields: Vec<_> = numbers.iter().map(|&number| int_field(module, TypeId::I32, number)).collect();
        let (kind, node) = (module.metadata.kind(kind.as_bytes()), module.metadata.add_tuple(fields, span));
        module[inst.as_inst()?].attachments.set(kind, node);
        Some(inst)
    }
}
