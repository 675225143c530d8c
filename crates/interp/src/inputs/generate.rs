//! Inputs that are likely to tell two functions apart.

use fastrand::Rng;
use irpad_ir::arith::Float;
use irpad_ir::{BinaryOp, Flags, FloatKind, Int};

use super::survey::{Parameter, Role, Survey};
use super::{Buffer, Conduct, Inputs, into_buffer, number};
use crate::{Datum, Object, Pointer, Scalar, limits};

/// It draws no `usize`, whose values would differ between hosts.
pub struct Generator<'a> {
    pub survey: &'a Survey,
    pub random: &'a mut Rng,
    /// How many inputs of this survey came before.
    pub round: usize,
    pub with_poison: bool,
}

/// How the lanes of one argument or buffer are drawn. With wild values in every lane, a wide division or
/// reduction would hardly ever have a telling result, so most styles keep to small numbers.
#[derive(Clone, Copy)]
enum Style {
    Tame,
    /// Small numbers of either sign, or only negative ones.
    Signed {
        all_negative: bool,
    },
    /// Tame, but for about one in this many lanes, which is an edge value.
    Spiked(u64),
    Edges,
    Random,
}

impl Generator<'_> {
    pub fn inputs(&mut self, vscale: u32) -> Inputs {
        let survey = self.survey;
        let total: usize = survey.buffers.iter().map(|plan| plan.len).sum();
        let growth = if self.round % 32 == 7 { 256 } else { 2 }
            .min((limits::INPUT_LANES as usize / 16 / total.max(1)).max(1));
        let buffers: Vec<_> =
            survey.buffers.iter().map(|plan| self.buffer(plan.element, plan.len * growth)).collect();
        let arguments =
            survey.parameters.iter().map(|parameter| self.argument(parameter, &buffers)).collect();
        let seed = [0, 1, self.random.u64(2..1000)][self.round % 3];
        let mut inputs = Inputs { seed, stand_ins: true, ..Inputs::new(vscale, arguments) };
        for (function, result) in &survey.results {
            (0..3).for_each(|_| inputs.add_result(*function, self.argument(result, &buffers)));
        }
        for (variable, plan) in survey.variables.iter().filter(|_| self.round % 2 == 1).collect::<Vec<_>>() {
            inputs.variables.push((
                *variable,
                Buffer { align: Buffer::DEFAULT_ALIGN, ..self.buffer(plan.element, plan.len) },
            ));
        }
        inputs.last_call = (survey.calls_out && self.one_in(6)).then(|| self.random.u64(1..=3));
        if survey.calls_out && survey.has_free_callees && self.round % 4 == 3 {
            inputs.conduct = self.pick(&Conduct::NAMED).1;
        }
        Inputs { buffers, ..inputs }
    }

    fn one_in(&mut self, count: u64) -> bool {
        self.random.u64(..count.max(1)) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize].clone()
    }

    fn style(&mut self, lanes: u64) -> Style {
        use Style::*;
        match lanes {
            _ if self.round < 4 => Tame,
            1 => self.pick(&[Tame, Tame, Signed { all_negative: false }, Edges, Edges, Edges, Random]),
            _ => {
                let all_negative = self.random.bool();
                self.pick(&[
                    Tame,
                    Tame,
                    Signed { all_negative },
                    Spiked(lanes),
                    Spiked(lanes),
                    Spiked(3),
                    Edges,
                    Random,
                ])
            }
        }
    }

    fn buffer(&mut self, element: Scalar, len: usize) -> Buffer {
        let style = self.style(16);
        let value = |_| match element {
            Scalar::Pointer(_) if self.one_in(8) => Datum::Pointer(Pointer::NULL),
            Scalar::Pointer(_) => into_buffer(self.survey.buffers.len() - 1, 16 * self.random.i64(0..4)),
            _ if self.with_poison && self.one_in(64) => Datum::Poison,
            _ => self.lane(element, style),
        };
        let buffer = Buffer::new(element, (0..len).map(value).collect());
        if self.one_in(4) { Buffer { align: 1 << self.random.u32(0..7), ..buffer } } else { buffer }
    }

    fn argument(&mut self, parameter: &Parameter, buffers: &[Buffer]) -> Datum {
        let weight = parameter.shape.weight;
        let style = self.style(weight);
        let poisons =
            self.with_poison && parameter.may_be_poison && self.one_in(if weight == 1 { 4 } else { 2 });
        let (mask, splat, rarity) = (self.mask(weight), self.one_in(6), self.pick(&[weight.min(4), weight]));
        let (mut lane, mut first) = (0, None);
        parameter.shape.build(&mut |scalar| {
            lane += 1;
            let datum = match (parameter.role, scalar) {
                _ if poisons && self.one_in(rarity) => return Datum::Poison,
                (_, Scalar::Int(1)) if weight > 1 => return Datum::bool(mask[(lane - 1) % mask.len()]),
                (Role::Pointer(buffer), Scalar::Pointer(_)) => self.pointer(buffer, buffers, weight),
                (Role::Evl(lanes), _) if !self.one_in(16) => {
                    number(scalar, self.vector_length(lanes as u64) as i64)
                }
                (Role::Stride(size), _) => number(scalar, self.pick(&[1, 1, 2, 2, 3, 0, -1]) * size as i64),
                (Role::Index, _) if !matches!(style, Style::Edges) => number(scalar, self.random.i64(0..8)),
                _ => self.lane(scalar, style),
            };
            // A struct's members may differ in type.
            let repeated =
                splat.then(|| first.get_or_insert_with(|| datum.clone())).filter(|first| scalar.holds(first));
            repeated.map_or(datum, |first| first.clone())
        })
    }

    fn mask(&mut self, lanes: u64) -> Vec<bool> {
        let (pattern, special) = (self.random.u32(0..10), self.random.u64(..lanes));
        let bit = |lane| match pattern {
            0 | 1 => true,
            2 => false,
            3 => lane == special,
            4 => lane != special,
            5 => lane % 2 == special % 2,
            _ => self.random.bool(),
        };
        (0..lanes).map(bit).collect()
    }

    fn vector_length(&mut self, lanes: u64) -> u64 {
        match self.random.u32(0..8) {
            0 | 1 => lanes,
            2 => self.random.u64(0..=lanes.min(3)),
            3 => self.random.u64(0..=lanes),
            // In time this goes through them all.
            _ => self.round as u64 % (lanes + 1),
        }
    }

    fn pointer(&mut self, own: usize, buffers: &[Buffer], lanes: u64) -> Datum {
        let shared = self.survey.may_alias && self.one_in(6);
        let index = if shared { self.random.u32(..buffers.len() as u32) as usize } else { own };
        let (len, size) = (buffers[index].values.len() as i64, buffers[index].element.size() as i64);
        match self.random.u64(0..16) {
            _ if self.one_in(24 * lanes) => Datum::Pointer(Pointer::NULL),
            3 | 4 if self.survey.may_alias && !self.survey.variables.is_empty() => {
                let at = self.random.u32(..self.survey.variables.len() as u32);
                Datum::Pointer(Pointer::new(Object::Global(self.survey.variables[at as usize].0), 0))
            }
            _ if lanes > 1 => into_buffer(index, self.random.i64(0..len.min(2 * lanes as i64)) * size),
            0 => into_buffer(index, self.random.i64(1..4) * size),
            1 | 2 => into_buffer(index, len / 2 * size),
            _ => into_buffer(index, 0),
        }
    }

    fn lane(&mut self, scalar: Scalar, style: Style) -> Datum {
        match style {
            _ if scalar == Scalar::Int(1) => Datum::bool(self.random.bool()),
            Style::Spiked(rarity) if self.one_in(rarity) => self.edge(scalar),
            Style::Tame | Style::Spiked(_) => number(scalar, self.random.i64(1..=12)),
            Style::Signed { all_negative } => {
                number(scalar, self.random.i64(-12..if all_negative { 0 } else { 40 }))
            }
            Style::Edges => self.edge(scalar),
            Style::Random => match scalar {
                Scalar::Float(kind) if kind.bits() > 64 || self.random.bool() => {
                    Datum::Float(Float::from(f64::from(self.random.i32(..)) / 1e7).convert(kind))
                }
                _ => scalar.with_bits(self.random.u128(..)),
            },
        }
    }

    fn edge(&mut self, scalar: Scalar) -> Datum {
        let own =
            (!self.survey.constants.is_empty() && self.one_in(3)).then(|| self.pick(&self.survey.constants));
        match (scalar, own) {
            _ if self.one_in(8) => number(scalar, 0),
            (Scalar::Int(bits), Some(Datum::Int(own))) => self.beside(own.resize(bits, true)),
            (Scalar::Int(bits), _) => {
                let shift = Int::new(bits, self.random.u64(..u64::from(bits)));
                let power = Int::new(bits, 1).binary(BinaryOp::Shl, Flags::empty(), &shift).unwrap_or(shift);
                let edge = self.pick(&[
                    Int::new(bits, 0),
                    Int::signed_min(bits),
                    Int::new(bits, bits.into()),
                    power,
                ]);
                self.beside(edge)
            }
            (Scalar::Float(kind), Some(Datum::Float(own))) => {
                let step = if kind.bits() > 64 { 0 } else { self.pick(&[0, 0, 1, -1]) };
                scalar.with_bits(own.convert(kind).bits.saturating_add_signed(step))
            }
            (Scalar::Float(kind), _) => Datum::Float(self.float_edge(kind).with_sign(self.random.bool())),
            (Scalar::Pointer(_), _) => number(scalar, 0),
        }
    }

    /// It, or one of its neighbours.
    fn beside(&mut self, int: Int) -> Datum {
        let step = Int::from_signed(int.bits(), self.pick(&[0, 0, -1, -1, 1]));
        Datum::Int(int.wrapping(BinaryOp::Add, &step))
    }

    fn float_edge(&mut self, kind: FloatKind) -> Float {
        const NUMBERS: [f64; 10] = [1.0, 0.5, 1.5, 2.5, 0.1, 3.0, 255.5, 2147483648.0, 4294967296.0, 1e19];
        match self.random.u32(0..10) {
            0 | 1 => Float::zero(kind),
            2 => Float::infinity(kind),
            3 => Float::quiet_nan(kind),
            4 => Float::largest(kind),
            5 => self.pick(&[Float::smallest_normal(kind), Float::new(kind, 1)]),
            _ => Float::from(self.pick(&NUMBERS)).convert(kind),
        }
    }
}

/// Every value that the arguments can have, poison among them, one after another.
pub struct Enumeration<'a> {
    survey: &'a Survey,
    pub count: u64,
}

impl<'a> Enumeration<'a> {
    /// Absent if there are more than `most`, or an argument is a pointer.
    pub fn new(survey: &'a Survey, most: u64) -> Option<Self> {
        let mut count = 1u64;
        for parameter in &survey.parameters {
            parameter.shape.build(&mut |scalar| {
                count = count.saturating_mul(Self::values(scalar, parameter));
                Datum::Poison
            });
        }
        (count <= most).then_some(Self { survey, count })
    }

    fn values(scalar: Scalar, parameter: &Parameter) -> u64 {
        if let Scalar::Pointer(_) = scalar {
            u64::MAX
        } else {
            (1 << scalar.bits().min(63)) + u64::from(parameter.may_be_poison)
        }
    }

    pub fn inputs(&self, mut index: u64, vscale: u32) -> Inputs {
        let argument = |parameter: &Parameter| {
            parameter.shape.build(&mut |scalar| {
                let digit = index % Self::values(scalar, parameter);
                index /= Self::values(scalar, parameter);
                if digit >> scalar.bits() != 0 { Datum::Poison } else { scalar.with_bits(digit.into()) }
            })
        };
        Inputs {
            stand_ins: true,
            ..Inputs::new(vscale, self.survey.parameters.iter().map(argument).collect())
        }
    }
}
