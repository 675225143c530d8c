//! What a function is run on.

pub(crate) mod generate;
mod parse;
mod show;
pub(crate) mod survey;

use std::borrow::Cow;

use irpad_ir::arith::Float;
use irpad_ir::{GlobalId, Int, Module};

use self::survey::{Role, Survey};
use crate::program::vscale_range;
use crate::{Datum, Object, Pointer, Scalar, Stop};

/// [`Inputs::show`] gives their text form, and [`Inputs::parse`] reads it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Inputs {
    pub vscale: u32,
    /// Decides what the IR leaves open, such as `undef`: 0 chooses zeros, 1 ones, and any other at random.
    pub seed: u64,
    /// Whether declarations get stand-ins instead of stopping the run: a variable holds arbitrary bytes, and a
    /// call prints itself on standard error.
    pub stand_ins: bool,
    /// A vector's lanes repeat, or are cut, to fit its type, so the same arguments serve every `vscale`.
    pub arguments: Vec<Datum>,
    /// The objects that pointers among the arguments point to.
    pub buffers: Vec<Buffer>,
    /// What variables hold at the start, in place of their initializers.
    pub variables: Vec<(GlobalId, Buffer)>,
    /// What the stand-ins of functions return, in turn and then again from the first. Any other returns zeros.
    pub results: Vec<(GlobalId, Vec<Datum>)>,
    /// The call of a stand-in that ends the program, counting from 1.
    pub last_call: Option<u64>,
    pub conduct: Conduct,
}

/// What stand-ins do with the pointers that they are given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Conduct {
    #[default]
    Idle,
    /// Each sets the byte that a pointer leads to.
    Write,
    /// Each frees the buffers that it gets the start of.
    Free,
    /// One that returns a pointer returns the last that any was given.
    Return,
}

impl Conduct {
    /// By their words in the text of inputs.
    pub(crate) const NAMED: [(&str, Self); 3] =
        [("write", Self::Write), ("free", Self::Free), ("return", Self::Return)];
}

/// An object that is exactly as large as its values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Buffer {
    pub element: Scalar,
    pub values: Vec<Datum>,
    /// In bytes. Its address is a multiple of this and of nothing greater.
    pub align: u64,
}

impl Buffer {
    /// Enough for any access that a function is likely to make.
    pub const DEFAULT_ALIGN: u64 = 4096;

    pub fn new(element: Scalar, values: Vec<Datum>) -> Self {
        Self { element, values, align: Self::DEFAULT_ALIGN }
    }

    pub fn size(&self) -> u64 {
        self.values.len() as u64 * self.element.size()
    }
}

impl Inputs {
    pub fn new(vscale: u32, arguments: Vec<Datum>) -> Self {
        let (buffers, variables, results, conduct) = Default::default();
        Self {
            vscale,
            seed: 0,
            stand_ins: false,
            arguments,
            buffers,
            variables,
            results,
            last_call: None,
            conduct,
        }
    }

    pub fn add_result(&mut self, function: GlobalId, result: Datum) {
        match self.results.iter_mut().find(|(known, _)| *known == function) {
            _ if result.lanes().is_empty() => {}
            Some((_, results)) => results.push(result),
            None => self.results.push((function, vec![result])),
        }
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &Datum> {
        let buffers = self.buffers.iter().chain(self.variables.iter().map(|(_, buffer)| buffer));
        let results = self.results.iter().flat_map(|(_, results)| results);
        self.arguments.iter().chain(buffers.flat_map(|buffer| &buffer.values)).chain(results)
    }

    pub(crate) fn pointers(&self) -> impl Iterator<Item = Pointer> {
        let may_have_one = |value: &&Datum| matches!(value, Datum::Pointer(_) | Datum::List(_));
        let leaves = self.values().filter(may_have_one).flat_map(Datum::leaves);
        leaves.filter_map(|leaf| if let &Datum::Pointer(pointer) = leaf { Some(pointer) } else { None })
    }

    /// The globals that its pointers lead to.
    pub(crate) fn globals(&self) -> Vec<GlobalId> {
        self.pointers()
            .filter_map(|pointer| if let Object::Global(id) = pointer.object { Some(id) } else { None })
            .collect()
    }

    /// The same inputs for another module, in which `namesake` finds each global. Absent if a pointer has none.
    pub(crate) fn translated(
        &self,
        namesake: impl Fn(GlobalId) -> Option<GlobalId>,
    ) -> Option<Cow<'_, Self>> {
        let globals = self.globals();
        if globals.is_empty() && self.variables.is_empty() && self.results.is_empty() {
            return Some(Cow::Borrowed(self));
        }
        let mut leaf = |leaf: &Datum| match *leaf {
            Datum::Pointer(Pointer { object: Object::Global(id), offset, .. }) => {
                Datum::Pointer(Pointer::new(Object::Global(namesake(id).unwrap_or(id)), offset))
            }
            _ => leaf.clone(),
        };
        let mut all =
            |values: &[Datum]| values.iter().map(|value| value.map_leaves(&mut leaf)).collect::<Vec<_>>();
        let variable = |(id, buffer): &(_, Buffer)| {
            Some((namesake(*id)?, Buffer { values: all(&buffer.values), ..*buffer }))
        };
        let translated = Self {
            variables: self.variables.iter().map(variable).collect::<Option<_>>()?,
            arguments: all(&self.arguments),
            buffers: self
                .buffers
                .iter()
                .map(|buffer| Buffer { values: all(&buffer.values), ..*buffer })
                .collect(),
            results: self
                .results
                .iter()
                .filter_map(|(id, results)| Some((namesake(*id)?, all(results))))
                .collect(),
            ..*self
        };
        globals.into_iter().all(|id| namesake(id).is_some()).then_some(Cow::Owned(translated))
    }

    /// Inputs that show a function at work: distinct small numbers, a mask with a gap, an EVL one short of
    /// the lanes, and a buffer for each pointer. Without a `vscale` it is 2, or the nearest that is allowed.
    pub fn sensible(module: &Module, function: GlobalId, vscale: Option<u32>) -> Result<Self, Stop> {
        let allowed = vscale_range(module, function);
        let vscale = vscale.unwrap_or(2.clamp(*allowed.start(), *allowed.end()));
        let survey = Survey::of(module, function, vscale)?;
        let arguments = (0..).zip(&survey.parameters).map(|(position, parameter)| {
            let mut lanes = 0..;
            parameter.shape.build(&mut |scalar| {
                let lane = lanes.next().unwrap_or(0);
                match (parameter.role, scalar) {
                    (Role::Pointer(buffer), Scalar::Pointer(_)) => {
                        into_buffer(buffer, lane * survey.buffers[buffer].element.size() as i64)
                    }
                    (_, Scalar::Int(1)) => Datum::bool(lane % 4 != 1),
                    (Role::Evl(lanes), _) => number(scalar, (lanes as i64 - 1).max(1)),
                    (Role::Stride(size), _) => number(scalar, 2 * size as i64),
                    (Role::Index, _) => number(scalar, lane + 1),
                    _ if parameter.shape.weight == 1 => number(scalar, 7 - position % 5),
                    _ => number(scalar, 10 * (position % 9) + lane + 1),
                }
            })
        });
        let buffers = (0..).zip(&survey.buffers).map(|(position, plan)| {
            let value = |index| match plan.element {
                Scalar::Pointer(_) => into_buffer(survey.buffers.len() - 1, 0),
                // These may be a string, so they end in a zero.
                Scalar::Int(..=8) => number(plan.element, (index + 1) % plan.len as i64),
                element => number(element, 100 * position + index + 1),
            };
            Buffer::new(plan.element, (0..plan.len as i64).map(value).collect())
        });
        Ok(Self { buffers: buffers.collect(), ..Self::new(vscale, arguments.collect()) })
    }

    /// For each argument that is the EVL of some call, that call's number of lanes.
    pub fn length_limits(&self, module: &Module, function: GlobalId) -> Vec<Option<usize>> {
        let parameters = Survey::of(module, function, self.vscale).map(|survey| survey.parameters);
        let limit = |parameter: survey::Parameter| {
            if let Role::Evl(lanes) = parameter.role { Some(lanes) } else { None }
        };
        parameters.into_iter().flatten().map(limit).collect()
    }

    /// `argc` and `argv`, and an empty environment, for a `main` that takes them.
    pub fn for_main(
        module: &Module,
        main: GlobalId,
        vscale: Option<u32>,
        words: &[String],
    ) -> Result<Self, Stop> {
        let string = |word: &String| word.bytes().chain([0]).map(|byte| Datum::int(8, byte.into())).collect();
        let mut buffers: Vec<_> =
            words.iter().map(|word| Buffer::new(Scalar::Int(8), string(word))).collect();
        let pointers =
            (0..words.len()).map(|index| into_buffer(index, 0)).chain([Datum::Pointer(Pointer::NULL)]);
        let list = Buffer::new(Scalar::Pointer(module.layout().pointer_bits(0).min(64)), pointers.collect());
        let no_variables = into_buffer(words.len(), (list.size() - list.element.size()) as i64);
        buffers.push(list);
        let arguments = vec![Datum::int(32, words.len() as u64), into_buffer(words.len(), 0), no_variables];
        Ok(Self { arguments, buffers, ..Self::sensible(module, main, vscale)? })
    }
}

fn into_buffer(buffer: usize, offset: i64) -> Datum {
    Datum::Pointer(Pointer::new(Object::Buffer(buffer as u32), offset))
}

pub(crate) fn number(scalar: Scalar, value: i64) -> Datum {
    match scalar {
        Scalar::Int(bits) => Datum::Int(Int::from_signed(bits, value)),
        Scalar::Float(kind) => Datum::Float(Float::from(value as f64).convert(kind)),
        Scalar::Pointer(_) => Datum::Pointer(Pointer::NULL),
    }
}
