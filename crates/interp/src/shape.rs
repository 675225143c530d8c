//! Types as a run sees them: with `vscale` and the data layout applied.

use std::rc::Rc;

use irpad_ir::arith::Float;
use irpad_ir::{DataLayout, FloatKind, Int, Module, Type, TypeId};
use rustc_hash::FxHashMap;

use crate::stop::{Result, past_limit, unsupported};
use crate::{Datum, Object, Pointer, Stop, limits};

/// The type of one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Int(u32),
    Float(FloatKind),
    /// With its width in bits.
    Pointer(u32),
}

impl Scalar {
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) | Self::Pointer(bits) => bits,
            Self::Float(kind) => kind.bits(),
        }
    }

    /// The bytes that a store writes.
    #[inline]
    pub fn size(self) -> u64 {
        self.bits().div_ceil(8).into()
    }

    pub fn fills_bytes(self) -> bool {
        self.bits().is_multiple_of(8)
    }

    /// The value with these low bits.
    #[inline]
    pub(crate) fn with_bits(self, bits: u128) -> Datum {
        match self {
            Self::Int(width @ ..=64) => Datum::int(width, bits as u64),
            Self::Int(width) => Datum::Int(Int::from_big(width, &bits.into())),
            Self::Float(kind) => Datum::Float(Float::new(kind, bits & u128::MAX >> (128 - kind.bits()))),
            Self::Pointer(width) => Datum::Pointer(Pointer::new(
                Object::None,
                irpad_ir::arith::narrow::truncate(width, bits as u64) as i64,
            )),
        }
    }

    pub fn holds(self, lane: &Datum) -> bool {
        match (self, lane) {
            (_, Datum::Poison | Datum::Undef) | (Self::Pointer(_), Datum::Pointer(_)) => true,
            (Self::Int(bits), Datum::Int(int)) => int.bits() == bits,
            (Self::Float(kind), Datum::Float(float)) => float.kind == kind,
            _ => false,
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Shape {
    pub form: Form,
    /// The bytes that a store covers.
    pub size: u64,
    pub align: u64,
    /// How many lanes and members a value has, at all depths.
    pub weight: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Form {
    Scalar(Scalar),
    Vector(Scalar, usize),
    Array(Rc<Shape>, u64),
    /// Each field with its offset. `void` has none.
    Struct(Vec<(u64, Rc<Shape>)>),
}

impl Shape {
    /// The bytes from one array element to the next.
    pub fn stride(&self) -> u64 {
        round_up(self.size, self.align)
    }

    /// The type of the lanes of a vector, or of a scalar's one lane.
    pub fn scalar(&self) -> Result<Scalar> {
        match self.form {
            Form::Scalar(scalar) | Form::Vector(scalar, _) => Ok(scalar),
            _ => unsupported("an aggregate in place of a scalar or a vector"),
        }
    }

    pub fn lanes(&self) -> Option<usize> {
        if let Form::Vector(_, lanes) = self.form { Some(lanes) } else { None }
    }

    /// The members of an array or a struct, each with its offset.
    pub fn members(&self) -> impl Iterator<Item = (u64, &Shape)> {
        (0..).map_while(|index| match &self.form {
            Form::Array(element, len) => (index < *len).then(|| (index * element.stride(), &**element)),
            Form::Struct(fields) => fields.get(index as usize).map(|(offset, field)| (*offset, &**field)),
            _ => None,
        })
    }

    /// Whether they have the same values, however each is laid out.
    pub fn holds_the_same_as(&self, other: &Self) -> bool {
        match (&self.form, &other.form) {
            (Form::Array(..), Form::Array(..)) | (Form::Struct(_), Form::Struct(_)) => {
                let mut pairs = self.members().zip(other.members());
                self.members().count() == other.members().count()
                    && pairs.all(|(a, b)| a.1.holds_the_same_as(b.1))
            }
            (a, b) => a == b,
        }
    }

    /// A value of this shape, made lane by lane in order.
    pub fn build(&self, lane: &mut impl FnMut(Scalar) -> Datum) -> Datum {
        match self.form {
            Form::Scalar(scalar) => lane(scalar),
            Form::Vector(scalar, lanes) => Datum::list((0..lanes).map(|_| lane(scalar))),
            _ => Datum::list(self.members().map(|(_, member)| member.build(lane))),
        }
    }

    /// A value of this shape from one that may have the wrong number of lanes: they repeat, or are cut.
    pub fn fit(&self, datum: &Datum) -> Option<Datum> {
        let mut given = datum.lanes().iter().cycle();
        match self.form {
            Form::Scalar(scalar) => scalar.holds(datum).then(|| datum.clone()),
            Form::Vector(scalar, lanes) => {
                let lanes = (0..lanes).map(|_| given.next().filter(|lane| scalar.holds(lane)).cloned());
                lanes.collect::<Option<_>>().map(Datum::List)
            }
            _ => self
                .members()
                .map(|(_, member)| member.fit(given.next()?))
                .collect::<Option<_>>()
                .map(Datum::List),
        }
    }
}

fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

/// The shapes of one module's types at one `vscale`.
pub(crate) struct Shapes<'m> {
    pub module: &'m Module,
    pub layout: DataLayout,
    pub vscale: u32,
    /// Whether anything so far has depended on `vscale`.
    pub scalable: bool,
    /// Each with the depth of its nesting.
    known: FxHashMap<TypeId, (Rc<Shape>, u32)>,
}

impl<'m> Shapes<'m> {
    pub fn new(module: &'m Module, vscale: u32) -> Result<Self> {
        if vscale > limits::VSCALE {
            return past_limit(limits::VSCALE, "for vscale");
        } else if vscale == 0 {
            return Err(Stop::BadInput("vscale must be at least 1".into()));
        }
        Ok(Self { module, layout: module.layout(), vscale, scalable: false, known: FxHashMap::default() })
    }

    /// For a type that is only laid out in memory, which may be of any size.
    pub fn in_memory(&mut self, ty: TypeId) -> Result<Rc<Shape>> {
        self.nested(ty, 0).map(|(shape, _)| shape)
    }

    pub fn of_value(&mut self, ty: TypeId) -> Result<Rc<Shape>> {
        let shape = self.in_memory(ty)?;
        if shape.weight > limits::VALUE_LANES {
            return past_limit(limits::VALUE_LANES, "lanes in one value");
        }
        Ok(shape)
    }

    /// The type of the lanes of `ty`.
    pub fn scalar(&self, ty: TypeId) -> Result<Scalar> {
        match self.module.types[self.module.types.scalar(ty)] {
            Type::Int(bits) if bits > limits::INT_BITS => past_limit(limits::INT_BITS, "bits in an integer"),
            Type::Int(bits) => Ok(Scalar::Int(bits)),
            Type::Float(kind) => Ok(Scalar::Float(kind)),
            Type::Pointer { address_space } if self.layout.pointer_bits(address_space) <= 64 => {
                Ok(Scalar::Pointer(self.layout.pointer_bits(address_space)))
            }
            _ => unsupported(format!("values of type {}", self.module.type_text(ty))),
        }
    }

    fn nested(&mut self, ty: TypeId, depth: u32) -> Result<(Rc<Shape>, u32)> {
        let known = self.known.get(&ty).cloned();
        if depth + known.as_ref().map_or(0, |known| known.1) > limits::NESTING {
            return past_limit(limits::NESTING, "levels in a type");
        }
        if let Some(known) = known {
            return Ok(known);
        }
        let types = &self.module.types;
        let (mut parts, mut height) = (Vec::new(), 0);
        for part in types.parts(ty).filter(|_| types.is_aggregate(ty)) {
            let (shape, below) = self.nested(part, depth + 1)?;
            parts.push(shape);
            height = height.max(below + 1);
        }
        let shape = Rc::new(self.lay_out(ty, parts)?);
        self.known.insert(ty, (shape.clone(), height));
        Ok((shape, height))
    }

    fn lay_out(&mut self, ty: TypeId, mut parts: Vec<Rc<Shape>>) -> Result<Shape> {
        let types = &self.module.types;
        let (form, size, weight) = match (&types[ty], types.structure(ty)) {
            (Type::Void, _) => {
                return Ok(Shape { form: Form::Struct(Vec::new()), size: 0, align: 1, weight: 1 });
            }
            (&Type::Vector { lanes, .. }, _) => {
                self.scalable |= lanes.scalable;
                let count = u64::from(lanes.min) * u64::from(if lanes.scalable { self.vscale } else { 1 });
                let scalar = self.scalar(ty)?;
                let size = (count * u64::from(scalar.bits())).div_ceil(8);
                (Form::Vector(scalar, count as usize), size, count * u64::from(scalar.bits().div_ceil(256)))
            }
            (&Type::Array { len, .. }, _) => {
                let element = parts.remove(0);
                let (size, weight) =
                    (element.stride().saturating_mul(len), element.weight.saturating_mul(len));
                (Form::Array(element, len), size, weight)
            }
            (_, Some(body)) => {
                let (mut end, mut weight) = (0, 0u64);
                let place = |field: Rc<Shape>| {
                    let offset = round_up(end, if body.packed { 1 } else { field.align });
                    end = offset.saturating_add(field.stride());
                    weight = weight.saturating_add(field.weight);
                    (offset, field)
                };
                let fields = parts.into_iter().map(place).collect();
                (Form::Struct(fields), round_up(end, self.layout.abi_align(types, ty).bytes()), weight)
            }
            _ => {
                let scalar = self.scalar(ty)?;
                (Form::Scalar(scalar), scalar.size(), scalar.bits().div_ceil(256).into())
            }
        };
        Ok(Shape { form, size, align: self.layout.abi_align(types, ty).bytes(), weight: weight.max(1) })
    }
}
