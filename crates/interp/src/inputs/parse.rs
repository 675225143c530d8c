//! Reads the text form of inputs, which docs/running.md describes.

use irpad_ir::arith::Float;
use irpad_ir::{FloatKind, GlobalId, Int, Module};
use num_bigint::BigInt;

use super::survey::Survey;
use super::{Buffer, Conduct, Inputs, into_buffer};
use crate::shape::{Form, Shape, Shapes};
use crate::{Datum, Object, Pointer, Scalar, Stop, limits};

type Parsed<T> = Result<T, String>;

/// A buffer's number is below this.
const MAX_BUFFERS: usize = 1024;

impl Inputs {
    /// Entries such as `mask = <true, false>`, `&0 = i32 [1, 2]` and `vscale = 4`, separated by `;` or on lines
    /// of their own. An entry without a name is the next argument. What is not given is [`Inputs::sensible`].
    pub fn parse(module: &Module, function: GlobalId, text: &str) -> Result<Self, Stop> {
        let entries = text.split([';', '\n']).map(str::trim).filter(|entry| !entry.is_empty());
        let entries: Vec<_> = entries
            .map(|entry| {
                entry.split_once('=').map_or(("", entry), |(name, value)| (name.trim(), value.trim()))
            })
            .collect();
        let setting = |key: &str| {
            let value = entries.iter().rfind(|entry| entry.0 == key).map(|entry| entry.1);
            value
                .map(|value| {
                    value.parse().map_err(|_| Stop::BadInput(format!("{key}: '{value}' is no count")))
                })
                .transpose()
        };
        let vscale = setting("vscale")?.map(|vscale: u64| vscale.try_into().unwrap_or(u32::MAX));
        let (seed, stand_ins) = (setting("seed")?.unwrap_or(0), setting("stand-ins")?.unwrap_or(0) != 0);
        let conduct = match entries.iter().rfind(|entry| entry.0 == "stand-ins-do") {
            None => Conduct::Idle,
            Some((key, word)) => {
                let known = Conduct::NAMED.iter().find(|(known, _)| known == word);
                known
                    .ok_or_else(|| Stop::BadInput(format!("{key}: '{word}' is not write, free or return")))?
                    .1
            }
        };
        let mut inputs = Self {
            conduct,
            seed,
            stand_ins,
            last_call: setting("last-call")?,
            ..Self::sensible(module, function, vscale)?
        };
        let (survey, names) = (Survey::of(module, function, inputs.vscale)?, Self::names(module, function));
        let pointer = Scalar::Pointer(module.layout().pointer_bits(0).min(64));
        let mut next = 0;
        for &(name, value) in entries.iter().filter(|entry| {
            !matches!(entry.0, "vscale" | "seed" | "stand-ins" | "last-call" | "stand-ins-do")
        }) {
            let mut reader = Reader { rest: value, pointer, module };
            let bad = |name: &str, problem| Stop::BadInput(format!("{name}: {problem}"));
            if let Some(number) = name.strip_prefix('&') {
                inputs.set_buffer(number, &mut reader).map_err(|problem| bad(name, problem))?;
                continue;
            } else if name.starts_with('@') {
                inputs.set_global(name, &mut reader).map_err(|problem| bad(name, problem))?;
                continue;
            }
            let position = if name.is_empty() { Some(next) } else { position_of(name, &names) };
            let Some(position) = position.filter(|&position| position < names.len()) else {
                let known = if names.is_empty() {
                    "no arguments".into()
                } else {
                    format!("only the arguments {}", names.join(", "))
                };
                return Err(bad(
                    if name.is_empty() { value } else { name },
                    format!("the function has {known}"),
                ));
            };
            let shape = &survey.parameters[position].shape;
            inputs
                .set_argument(position, shape, &mut reader)
                .map_err(|problem| bad(&names[position], problem))?;
            next = position + 1;
        }
        inputs.check_pointers().map(|()| inputs)
    }

    fn set_buffer(&mut self, number: &str, reader: &mut Reader) -> Parsed<()> {
        let index = number.parse().ok().filter(|&index: &usize| index < MAX_BUFFERS);
        let index = index.ok_or(format!("a buffer's name is & and a number below {MAX_BUFFERS}"))?;
        self.buffers.resize(self.buffers.len().max(index + 1), Buffer::new(Scalar::Int(8), Vec::new()));
        self.buffers[index] = reader.buffer()?;
        Ok(())
    }

    fn set_global(&mut self, name: &str, reader: &mut Reader) -> Parsed<()> {
        let module = reader.module;
        // The same inputs serve both sides of a rewrite, of which one may have dropped it.
        let Some(id) = global_named(module, name) else {
            return if self.stand_ins { Ok(()) } else { Err("the file has no such global".into()) };
        };
        if module[id].as_function().is_none() {
            self.variables.push((id, reader.buffer()?));
            return Ok(());
        }
        let result = module.types.signature(module[id].value_type).ret;
        let shape = Shapes::new(module, self.vscale)
            .and_then(|mut shapes| shapes.of_value(result))
            .map_err(|stop| stop.to_string())?;
        self.results.push((id, reader.list(|reader| reader.datum(&shape))?));
        reader.end()
    }

    fn set_argument(&mut self, position: usize, shape: &Shape, reader: &mut Reader) -> Parsed<()> {
        match self.arguments[position] {
            Datum::Pointer(Pointer { object: Object::Buffer(index), .. }) if reader.rest.contains('[') => {
                return self.set_buffer(&index.to_string(), reader);
            }
            _ => self.arguments[position] = reader.datum(shape)?,
        }
        reader.end()
    }

    fn check_pointers(&self) -> Result<(), Stop> {
        self.values().flat_map(Datum::leaves).try_for_each(|leaf| match leaf {
            &Datum::Pointer(Pointer { object: Object::Buffer(index), .. })
                if index as usize >= self.buffers.len() =>
            {
                Err(Stop::BadInput(format!(
                    "there is no buffer &{index}; give it as '&{index} = i32 [1, 2]'"
                )))
            }
            _ => Ok(()),
        })
    }
}

fn position_of(name: &str, names: &[String]) -> Option<usize> {
    let named = names.iter().position(|known| known == name.trim_start_matches('%'));
    named.or_else(|| name.strip_prefix('#')?.parse().ok())
}

struct Reader<'t> {
    rest: &'t str,
    pointer: Scalar,
    module: &'t Module,
}

impl<'t> Reader<'t> {
    fn take(&mut self, among: &[char]) -> bool {
        self.rest.trim_start().strip_prefix(among).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'t str {
        let text = self.rest.trim_start();
        let word;
        (word, self.rest) = text
            .split_at(text.find(|c: char| c.is_whitespace() || ",<>[]{}".contains(c)).unwrap_or(text.len()));
        word
    }

    fn expected<T>(&self, what: &str) -> Parsed<T> {
        match self.rest.trim_start().chars().take(20).collect::<String>() {
            rest if rest.is_empty() => Err(format!("expected {what} at the end")),
            rest => Err(format!("expected {what} at '{rest}'")),
        }
    }

    fn end(&self) -> Parsed<()> {
        if self.rest.trim().is_empty() { Ok(()) } else { self.expected("nothing more") }
    }

    /// Members in any kind of brackets.
    fn list(&mut self, mut member: impl FnMut(&mut Self) -> Parsed<Datum>) -> Parsed<Vec<Datum>> {
        if !self.take(&['<', '[', '{']) {
            return self.expected("an opening bracket");
        }
        let mut members = Vec::new();
        while !self.take(&['>', ']', '}']) {
            if !members.is_empty() && !self.take(&[',']) {
                return self.expected("a comma or a closing bracket");
            }
            members.push(member(self)?);
        }
        Ok(members)
    }

    fn datum(&mut self, shape: &Shape) -> Parsed<Datum> {
        let given = match shape.form {
            Form::Scalar(scalar) => self.lane(scalar)?,
            Form::Vector(scalar, _) if !self.rest.trim_start().starts_with(['<', '[', '{']) => {
                self.lane(scalar)?
            }
            Form::Vector(scalar, _) => Datum::list(self.list(|reader| reader.lane(scalar))?),
            _ => {
                let mut members = shape.members();
                Datum::list(self.list(|reader| match members.next() {
                    Some((_, member)) => reader.datum(member),
                    None => reader.expected("no more members"),
                })?)
            }
        };
        shape.fit(&given).ok_or_else(|| "the list has too few members".into())
    }

    fn buffer(&mut self) -> Parsed<Buffer> {
        let name = self.word();
        let bits = name
            .strip_prefix('i')
            .and_then(|bits| bits.parse().ok())
            .filter(|bits| (1..=limits::INT_BITS).contains(bits));
        let element = bits
            .map(Scalar::Int)
            .or(FloatKind::from_keyword(name).map(Scalar::Float))
            .or((name == "ptr").then_some(self.pointer));
        let element = element.ok_or("a buffer starts with the type of its elements, as in 'i32 [1, 2]'")?;
        let mut buffer = Buffer::new(element, self.list(|reader| reader.lane(element))?);
        if let Some(bytes) = self.rest.trim().strip_prefix("align") {
            buffer.align = bytes
                .trim()
                .parse()
                .ok()
                .filter(|bytes: &u64| bytes.is_power_of_two())
                .ok_or("the alignment is no power of two")?;
            self.rest = "";
        }
        self.end().map(|()| buffer)
    }

    fn lane(&mut self, scalar: Scalar) -> Parsed<Datum> {
        let word = self.word();
        let (lane, kind) = match (word, scalar) {
            ("", _) => return self.expected("a value"),
            ("poison", _) => return Ok(Datum::Poison),
            ("undef", _) => return Ok(Datum::Undef),
            (_, Scalar::Int(bits)) => (integer(word, bits).map(Datum::Int), format!("an i{bits}")),
            (_, Scalar::Float(kind)) => (float(word, kind), format!("a {}", kind.keyword())),
            (_, Scalar::Pointer(bits)) => {
                (pointer(word, bits, self.module), "a pointer, such as null or &0+8".into())
            }
        };
        lane.ok_or_else(|| format!("'{word}' is not {kind}"))
    }
}

/// Signed or unsigned, as long as it fits.
fn integer(word: &str, bits: u32) -> Option<Int> {
    let value: BigInt = match (word, word.strip_prefix("0x")) {
        ("true" | "false", _) => u8::from(word == "true").into(),
        (_, Some(digits)) => BigInt::parse_bytes(digits.as_bytes(), 16)?,
        _ => word.parse().ok()?,
    };
    Some(Int::from_big(bits, &value)).filter(|int| int.signed() == value || int.unsigned() == value)
}

/// A number, or after `0x` its bits.
fn float(word: &str, kind: FloatKind) -> Option<Datum> {
    match word.strip_prefix("0x").and_then(|_| integer(word, kind.bits())) {
        Some(bits) => Some(Datum::Float(Float::new(kind, bits.unsigned().try_into().ok()?))),
        None => Float::parse(kind, word).map(Datum::Float),
    }
}

fn global_named(module: &Module, name: &str) -> Option<GlobalId> {
    module.globals().find(|&id| module.name_text(id.into()).as_deref() == Some(name))
}

fn pointer(word: &str, bits: u32, module: &Module) -> Option<Datum> {
    if word.starts_with('@') {
        let at_start = global_named(module, word).map(|id| (id, "0"));
        let with_offset =
            || word.rfind(['+', '-']).and_then(|at| Some((global_named(module, &word[..at])?, &word[at..])));
        let (id, offset) = at_start.or_else(with_offset)?;
        return Some(Datum::Pointer(Pointer::new(Object::Global(id), offset.parse().ok()?)));
    }
    let Some(place) = word.strip_prefix('&') else {
        let address = if word == "null" { 0 } else { integer(word, bits)?.to_u64()? };
        return Some(Scalar::Pointer(bits).with_bits(address.into()));
    };
    let (buffer, offset) = place.find(['+', '-']).map_or((place, "0"), |at| place.split_at(at));
    Some(into_buffer(buffer.parse::<u16>().ok()?.into(), offset.parse().ok()?))
}
