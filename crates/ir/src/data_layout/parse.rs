//! Reading a layout string, with LLVM's errors.

use std::collections::BTreeMap;

use super::{Alignments, DataLayout, Pointer};
use crate::Align;

type Result<T = ()> = std::result::Result<T, String>;

impl Default for DataLayout {
    fn default() -> Self {
        let natural = |widths: &[u64]| -> BTreeMap<_, _> {
            widths.iter().map(|&bits| (bits, Alignments::of(bits / 8, bits / 8))).collect()
        };
        let mut ints = natural(&[8, 16, 32]);
        ints.insert(64, Alignments::of(4, 8));
        let align = Alignments::of(8, 8);
        Self {
            big_endian: false,
            alloca_address_space: 0,
            program_address_space: 0,
            globals_address_space: 0,
            native_ints: Vec::new(),
            ints,
            floats: natural(&[16, 32, 64, 128]),
            vectors: natural(&[64, 128]),
            aggregates: Alignments::of(1, 8),
            pointers: [(0, Pointer { bits: 64, index_bits: 64, align, non_integral: false, name: None })]
                .into(),
            measured: Default::default(),
        }
    }
}

impl DataLayout {
    pub fn parse(text: &str) -> Result<Self> {
        let mut layout = Self::default();
        let mut non_integral = Vec::new();
        for spec in text.split('-').filter(|_| !text.is_empty()) {
            match spec.strip_prefix("ni") {
                Some(list) => non_integral.extend(non_integral_spaces(list)?),
                None => layout.read(spec)?,
            }
        }
        // Last, as a space's own specification may come after its `ni`.
        for space in non_integral {
            let pointer = layout.pointer(space).clone();
            layout.pointers.entry(space).or_insert(Pointer { name: None, ..pointer }).non_integral = true;
        }
        Ok(layout)
    }

    fn read(&mut self, spec: &str) -> Result {
        let mut chars = spec.chars();
        let letter = chars.next().ok_or("empty specification is not allowed")?;
        let rest = chars.as_str();
        let parts: Vec<_> = rest.split(':').collect();
        let required =
            |form| if rest.is_empty() { Err(malformed(&format!("{letter}{form}"))) } else { Ok(rest) };
        match letter {
            'i' | 'f' | 'v' => self.read_primitive(letter, &parts)?,
            'a' => self.read_aggregate(&parts)?,
            'p' => self.read_pointer(&parts)?,
            'e' | 'E' if rest.is_empty() => self.big_endian = letter == 'E',
            'e' | 'E' => Err("malformed specification, must be just 'e' or 'E'")?,
            'n' => self
                .native_ints
                .extend(parts.iter().map(|part| size(part, "size")).collect::<Result<Vec<_>>>()?),
            'P' => self.program_address_space = address_space(required("<address space>")?)?,
            'A' => self.alloca_address_space = address_space(required("<address space>")?)?,
            'G' => self.globals_address_space = address_space(required("<address space>")?)?,
            // The rest concern only code generation.
            'S' => _ = alignment(required("<size>")?, "stack natural")?,
            'F' => check_function_pointer(required("<type><abi>")?)?,
            'm' => check_mangling(rest)?,
            's' => {}
            _ => Err(format!("unknown specifier '{letter}'"))?,
        }
        Ok(())
    }

    fn read_primitive(&mut self, letter: char, parts: &[&str]) -> Result {
        let &([bits, abi] | [bits, abi, _]) = parts else {
            return Err(malformed(&format!("{letter}<size>:<abi>[:<pref>]")));
        };
        let (bits, abi) = (size(bits, "size")?, alignment(abi, "ABI")?);
        if (letter, bits) == ('i', 8) && abi != Align::ONE {
            Err("i8 must be 8-bit aligned")?;
        }
        let table = match letter {
            'i' => &mut self.ints,
            'f' => &mut self.floats,
            _ => &mut self.vectors,
        };
        table.insert(bits.into(), with_preferred(abi, parts.get(2))?);
        Ok(())
    }

    fn read_aggregate(&mut self, parts: &[&str]) -> Result {
        let &([bits, abi] | [bits, abi, _]) = parts else { return Err(malformed("a:<abi>[:<pref>]")) };
        if !bits.is_empty() && number(bits, 32) != Some(0) {
            Err("size must be zero")?;
        }
        let abi = if number(abi, 16) == Some(0) { Align::ONE } else { alignment(abi, "ABI")? };
        self.aggregates = with_preferred(abi, parts.get(2))?;
        Ok(())
    }

    fn read_pointer(&mut self, parts: &[&str]) -> Result {
        if !(3..=5).contains(&parts.len()) {
            return Err(malformed("p[<n>]:<size>:<abi>[:<pref>[:<idx>]]"));
        }
        let place = parts[0].trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let flags = &parts[0][..parts[0].len() - place.len()];
        if let Some(flag) = flags.chars().find(|flag| !matches!(flag, 'e' | 'u')) {
            Err(format!("'{flag}' is not a valid pointer specification flag"))?;
        }
        let (space, name) = place.split_once('(').map_or((place, None), |(space, name)| (space, Some(name)));
        let space = if space.is_empty() { 0 } else { address_space(space)? };
        let name = name.map(|name| self.address_space_name(name, space)).transpose()?;
        if space == 0 && !flags.is_empty() {
            Err("address space 0 cannot be unstable or have external state")?;
        }
        let bits = size(parts[1], "pointer size")?;
        let align = with_preferred(alignment(parts[2], "ABI")?, parts.get(3))?;
        let index_bits = parts.get(4).map_or(Ok(bits), |part| size(part, "index size"))?;
        if index_bits > bits {
            Err("index size cannot be larger than the pointer size")?;
        }
        self.pointers
            .insert(space, Pointer { bits, index_bits, align, non_integral: !flags.is_empty(), name });
        Ok(())
    }

    fn address_space_name(&self, text: &str, space: u32) -> Result<String> {
        match text.strip_suffix(')').unwrap_or_default() {
            "" => Err("Expected `( address space name )`".into()),
            "P" | "G" | "A" => Err("Cannot use predefined address space names P/G/A in data layout".into()),
            name if self.address_space_named(name).is_some_and(|other| other != space) => {
                Err(format!("address space name `{name}` already used"))
            }
            name => Ok(name.to_owned()),
        }
    }
}

fn non_integral_spaces(list: &str) -> Result<Vec<u32>> {
    let list = list.strip_prefix(':').ok_or_else(|| malformed("ni:<address space>[:<address space>]..."))?;
    let space = |part| match address_space(part)? {
        0 => Err("address space 0 cannot be non-integral".into()),
        space => Ok(space),
    };
    list.split(':').map(space).collect()
}

fn check_function_pointer(text: &str) -> Result {
    let mut chars = text.chars();
    match chars.next().unwrap_or_default() {
        'i' | 'n' => alignment(chars.as_str(), "ABI").map(drop),
        other => Err(format!("unknown function pointer alignment type '{other}'")),
    }
}

fn check_mangling(text: &str) -> Result {
    match text.strip_prefix(':').unwrap_or_default() {
        "" => Err(malformed("m:<mangling>")),
        "e" | "l" | "o" | "m" | "w" | "x" | "a" => Ok(()),
        _ => Err("unknown mangling mode".into()),
    }
}

fn malformed(form: &str) -> String {
    format!("malformed specification, must be of the form \"{form}\"")
}

/// A decimal number of at most `bits` bits.
fn number(text: &str, bits: u32) -> Option<u32> {
    text.parse().ok().filter(|&value: &u32| !text.starts_with('+') && u64::from(value) >> bits == 0)
}

fn component<'a>(text: &'a str, name: &str) -> Result<&'a str> {
    if text.is_empty() { Err(format!("{name} component cannot be empty")) } else { Ok(text) }
}

fn address_space(text: &str) -> Result<u32> {
    Ok(number(component(text, "address space")?, 24).ok_or("address space must be a 24-bit integer")?)
}

fn size(text: &str, name: &str) -> Result<u32> {
    let bits = number(component(text, name)?, 24).filter(|&bits| bits != 0);
    bits.ok_or_else(|| format!("{name} must be a non-zero 24-bit integer"))
}

fn alignment(text: &str, name: &str) -> Result<Align> {
    let fault = |need| format!("{name} alignment must be {need}");
    match number(component(text, &format!("{name} alignment"))?, 16) {
        None => Err(fault("a 16-bit integer")),
        Some(0) => Err(fault("non-zero")),
        Some(bits) => (Align::new(u64::from(bits / 8)).filter(|_| bits % 8 == 0))
            .ok_or_else(|| fault("a power of two times the byte width")),
    }
}

fn with_preferred(abi: Align, text: Option<&&str>) -> Result<Alignments> {
    let preferred = text.map_or(Ok(abi), |text| alignment(text, "preferred"))?;
    if preferred < abi {
        Err("preferred alignment cannot be less than the ABI alignment")?;
    }
    Ok(Alignments { abi, preferred })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn address_spaces_have_their_own_pointers() {
        let layout = DataLayout::parse("E-ni:7-p:32:32-p7(fat):160:256:256:32-A5").unwrap();
        assert_eq!([0, 3, 7].map(|space| layout.pointer_bits(space)), [32, 32, 160]);
        assert_eq!((layout.index_bits(7), layout.is_non_integral(7), layout.big_endian), (32, true, true));
        assert_eq!(["A", "fat", "x"].map(|name| layout.address_space_named(name)), [Some(5), Some(7), None]);
    }

    #[test]
    fn errors_are_llvms() {
        for (text, message) in [
            ("e-", "empty specification is not allowed"),
            ("i32:", "ABI alignment component cannot be empty"),
            ("i32:3", "ABI alignment must be a power of two times the byte width"),
            ("a:0:0", "preferred alignment must be non-zero"),
            ("p1x:8:8", "address space must be a 24-bit integer"),
            ("p:8:8:8:16", "index size cannot be larger than the pointer size"),
            ("p1(a):8:8-p2(a):8:8", "address space name `a` already used"),
            ("S8:8", "stack natural alignment must be a 16-bit integer"),
            ("G", "malformed specification, must be of the form \"G<address space>\""),
        ] {
            assert_eq!(DataLayout::parse(text).unwrap_err(), message);
        }
    }
}
