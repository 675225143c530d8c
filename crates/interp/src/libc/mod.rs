//! Enough of the C library for a classroom. Where C leaves room, it does as glibc does.

mod decimal;
mod known;
mod math;
mod printf;
mod scanf;
mod search;
mod stdio;
mod stdlib;
mod string;

use irpad_ir::{Int, Module};
pub use known::is_known_to_llvm;
pub use search::Search;
pub use stdio::stream_named;

use crate::machine::World;
use crate::shape::{Form, Shape};
use crate::stop::{Result, undefined, unsupported};
use crate::{Datum, Pointer, Scalar};

/// What the library keeps between calls.
#[derive(Default)]
pub struct Library<'a> {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Asked for standard input when the program first reads it.
    read_stdin: Option<&'a mut dyn FnMut() -> Vec<u8>>,
    stdin: Vec<u8>,
    /// How much of `stdin` has been read.
    consumed: usize,
    random: Vec<u32>,
    next_token: Option<Pointer>,
    /// Objects that the library owns, by the function that returns them.
    tables: Vec<(&'static str, Pointer)>,
}

impl<'a> Library<'a> {
    pub fn reading(stdin: &'a mut dyn FnMut() -> Vec<u8>) -> Self {
        Self { read_stdin: Some(stdin), ..Self::default() }
    }
}

/// A function that may stop early reads this many bytes at first, and then twice as many each time. So its time grows
/// with the bytes that matter, and a short string is still checked to its end.
const FIRST_PIECE: u64 = 32;

type Handler = fn(&mut Call) -> Result<Datum>;

pub enum Function {
    Plain(Handler),
    Math(math::Function),
    /// `qsort`, or with `true` `bsearch`.
    Search(bool),
}

pub enum Reply {
    Done(Datum),
    /// The machine must run a comparator first.
    Search(Box<Search>),
}

impl Function {
    pub fn named(name: &[u8]) -> Option<Self> {
        let name = str::from_utf8(name).ok()?;
        let name =
            ["__isoc99_", "__isoc23_"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
        if matches!(name, "qsort" | "bsearch") {
            return Some(Self::Search(name == "bsearch"));
        }
        let plain = [stdio::handler, stdlib::handler, string::handler].iter().find_map(|find| find(name));
        plain.map(Self::Plain).or_else(|| math::Function::named(name).map(Self::Math))
    }

    pub fn call(&self, world: &mut World, args: &[Datum], result: &Shape, module: &Module) -> Result<Reply> {
        // An unwritten byte may be any, and so may one of a NaN or of an address.
        world.memory.read_open_bytes = false;
        let mut call = Call { world, args, result, module };
        let datum = match self {
            Self::Plain(handler) => handler(&mut call)?,
            Self::Math(function) => function.call(&mut call)?,
            &Self::Search(finds) => return Ok(Reply::Search(Box::new(Search::new(&mut call, finds)?))),
        };
        if call.world.memory.read_open_bytes && call.world.choices.leave_open() {
            return unsupported("a library function that reads bytes whose value is open");
        }
        Ok(Reply::Done(match (&result.form, datum) {
            (&Form::Scalar(Scalar::Int(bits)), Datum::Int(int)) => Datum::Int(int.resize(bits, true)),
            (Form::Struct(fields), datum) if fields.is_empty() => datum,
            (_, datum) => result
                .fit(&datum)
                .map_or_else(|| unsupported("a call whose type is not the library function's"), Ok)?,
        }))
    }
}

/// One call of a library function.
pub struct Call<'a, 'p> {
    world: &'a mut World<'p>,
    args: &'a [Datum],
    result: &'a Shape,
    module: &'a Module,
}

/// A result that is cut to the call's type.
fn int(value: impl TryInto<i64>) -> Result<Datum> {
    Ok(Datum::Int(Int::from_signed(64, value.try_into().unwrap_or(-1))))
}

fn pointer(pointer: impl Into<Option<Pointer>>) -> Result<Datum> {
    Ok(Datum::Pointer(pointer.into().unwrap_or(Pointer::NULL)))
}

fn bad_argument<T>(index: usize, argument: Option<&Datum>) -> Result<T> {
    match argument {
        Some(flawed @ (Datum::Poison | Datum::Undef)) => {
            undefined(format!("argument {} of a library function is {}", index + 1, flawed.flaw()))
        }
        _ => unsupported("a call whose type is not the library function's"),
    }
}

impl Call<'_, '_> {
    /// A result of which C fixes no more than the sign.
    fn loosely(&mut self, result: Datum) -> Datum {
        if result.count() != Some(0) && self.world.choices.leave_open() { Datum::Undef } else { result }
    }

    fn signed(&self, index: usize) -> Result<i64> {
        match self.args.get(index) {
            Some(Datum::Int(int)) if let Some(value) = int.to_i64() => Ok(value),
            other => bad_argument(index, other),
        }
    }

    fn size(&self, index: usize) -> Result<u64> {
        self.args
            .get(index)
            .and_then(Datum::count)
            .map_or_else(|| bad_argument(index, self.args.get(index)), Ok)
    }

    fn pointer(&self, index: usize) -> Result<Pointer> {
        match self.args.get(index) {
            Some(&Datum::Pointer(pointer)) => Ok(pointer),
            other => bad_argument(index, other),
        }
    }

    /// The string that an argument points to, without its zero byte.
    fn string(&mut self, index: usize) -> Result<Vec<u8>> {
        self.bytes_until(self.pointer(index)?, 0, u64::MAX)
    }

    /// The string at `start`, or as much of its front as `is_enough` asks for.
    fn front(&mut self, start: Pointer, is_enough: impl Fn(&Self, &[u8]) -> bool) -> Result<Vec<u8>> {
        let mut length = FIRST_PIECE;
        loop {
            let text = self.bytes_until(start, 0, length)?;
            if (text.len() as u64) < length || is_enough(self, &text) {
                return Ok(text);
            }
            length *= 2;
        }
    }

    /// The bytes before the first `end`, or `most` bytes if that is fewer.
    fn bytes_until(&mut self, start: Pointer, end: u8, most: u64) -> Result<Vec<u8>> {
        let start = self.world.memory.resolve(start);
        let rest = self
            .world
            .memory
            .object(start)
            .and_then(|object| object.bytes.get(usize::try_from(start.offset).ok()?..));
        let rest = rest.unwrap_or_default();
        let window = &rest[..rest.len().min(most.try_into().unwrap_or(usize::MAX))];
        let len = memchr::memchr(end, window).unwrap_or(window.len());
        self.world.fuel.burn(len as u64 / 8)?;
        // Reading the end too is what refuses a string that runs off its object.
        Ok(self.world.memory.read(start, most.min(len as u64 + 1))?[..len].to_vec())
    }

    fn write_string(&mut self, at: Pointer, text: &[u8]) -> Result<()> {
        self.world.memory.write(at, &[text, &[0]].concat())
    }

    fn store(&mut self, at: Pointer, scalar: Scalar, datum: &Datum) -> Result<()> {
        self.world.memory.store_scalar(at, scalar, datum, &mut self.world.choices)
    }

    fn pointer_type(&self) -> Scalar {
        Scalar::Pointer(self.world.memory.pointer_bits)
    }

    /// The width of the integer that a length modifier of `printf` or `scanf` names.
    fn modifier_bits(&self, modifier: &[u8]) -> u32 {
        match modifier {
            b"" => 32,
            b"hh" => 8,
            b"h" => 16,
            b"l" if self.module.triple.contains("windows") => 32,
            b"l" | b"z" | b"t" => self.world.memory.pointer_bits,
            _ => 64,
        }
    }

    fn long_double(&self) -> irpad_ir::FloatKind {
        use irpad_ir::FloatKind::{Double, Fp128, X86Fp80};
        let is = |word| self.module.triple.contains(word);
        match () {
            () if is("windows") || is("arm") => Double,
            () if is("86") => X86Fp80,
            () => Fp128,
        }
    }
}

/// Takes the bytes that pass `test` off the front of `text`.
fn take_while<'t>(text: &mut &'t [u8], test: impl Fn(&u8) -> bool) -> &'t [u8] {
    let (taken, rest) = text.split_at(text.iter().take_while(|byte| test(byte)).count());
    *text = rest;
    taken
}

fn take_byte(text: &mut &[u8], among: &[u8]) -> Option<u8> {
    let (&first, rest) = text.split_first().filter(|(first, _)| among.contains(first))?;
    *text = rest;
    Some(first)
}

/// A width or a precision.
fn take_number(text: &mut &[u8]) -> Option<u64> {
    let digits = take_while(text, u8::is_ascii_digit);
    digits
        .iter()
        .map(|digit| u64::from(digit - b'0'))
        .reduce(|sum, digit| sum.saturating_mul(10).saturating_add(digit))
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
