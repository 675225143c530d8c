//! Values and inputs as text.

use irpad_ir::arith::Float;
use irpad_ir::{ArgId, FloatKind, GlobalId, Module};

use super::{Buffer, Conduct, Inputs};
use crate::program::global_name;
use crate::{Datum, Object, Pointer, Scalar};

impl Inputs {
    /// One line for each setting, argument and buffer.
    pub fn show(&self, module: &Module, function: GlobalId) -> String {
        let mut lines = vec![format!("vscale = {}", self.vscale)];
        lines.extend((self.seed != 0).then(|| format!("seed = {}", self.seed)));
        lines.extend(self.stand_ins.then(|| "stand-ins = 1".into()));
        for (name, argument) in Self::names(module, function).iter().zip(&self.arguments) {
            lines.push(format!("{name} = {}", argument.show(module)));
        }
        lines.extend(
            self.buffers
                .iter()
                .enumerate()
                .map(|(index, buffer)| format!("&{index} = {}", buffer.show(module))),
        );
        let name = |id: &GlobalId| global_name(module, *id);
        lines.extend(
            self.variables.iter().map(|(id, buffer)| format!("{} = {}", name(id), buffer.show(module))),
        );
        lines.extend(
            self.results
                .iter()
                .map(|(id, results)| format!("{} = [{}]", name(id), show_all(results, module))),
        );
        lines.extend(self.last_call.map(|number| format!("last-call = {number}")));
        let conduct = Conduct::NAMED.iter().find(|(_, conduct)| *conduct == self.conduct);
        lines.extend(conduct.map(|(word, _)| format!("stand-ins-do = {word}")));
        lines.join("\n")
    }

    /// What the text calls each argument: its name without `%`, or if that will not do, `#` and its position.
    pub fn names(module: &Module, function: GlobalId) -> Vec<String> {
        let mut unnamed = 0..;
        let name = |(position, &argument): (usize, &ArgId)| match module.name_bytes(argument.into()) {
            b"" => unnamed.next().unwrap_or(0).to_string(),
            b"vscale" | b"seed" | b"stand-ins" | b"last-call" | b"stand-ins-do" | [b'0'..=b'9', ..] => {
                format!("#{position}")
            }
            name if name.iter().all(|&byte| irpad_ir::text::is_name_byte(byte)) => {
                String::from_utf8_lossy(name).into()
            }
            _ => format!("#{position}"),
        };
        module.function(function).arguments.iter().enumerate().map(name).collect()
    }
}

impl Buffer {
    pub fn show(&self, module: &Module) -> String {
        let element = match self.element {
            Scalar::Int(bits) => format!("i{bits}"),
            Scalar::Float(kind) => kind.keyword().into(),
            Scalar::Pointer(_) => "ptr".into(),
        };
        let align =
            if self.align == Self::DEFAULT_ALIGN { String::new() } else { format!(" align {}", self.align) };
        format!("{element} [{}]{align}", show_all(&self.values, module))
    }
}

impl Datum {
    /// As [`Inputs::parse`] reads it. `module` names the globals that it points to.
    pub fn show(&self, module: &Module) -> String {
        match self {
            Self::Poison => "poison".into(),
            Self::Undef => "undef".into(),
            Self::Int(int) if int.bits() == 1 => (!int.is_zero()).to_string(),
            Self::Int(int) => int.signed().to_string(),
            &Self::Float(float) => show_float(float),
            &Self::Pointer(pointer) => show_pointer(pointer, module),
            Self::List(members) => format!("<{}>", show_all(members, module)),
        }
    }
}

fn show_all(values: &[Datum], module: &Module) -> String {
    values.iter().map(|value| value.show(module)).collect::<Vec<_>>().join(", ")
}

/// In decimal if that reads back as the same bits, and otherwise as those bits.
fn show_float(float: Float) -> String {
    let decimal = match float.kind {
        _ if float.is_nan() => if float.is_negative() { "-nan" } else { "nan" }.into(),
        FloatKind::Half | FloatKind::BFloat | FloatKind::Float => format!("{:?}", float.to_f64() as f32),
        _ => format!("{:?}", float.to_f64()),
    };
    if Float::parse(float.kind, &decimal) == Some(float) { decimal } else { format!("{:#x}", float.bits) }
}

fn show_pointer(pointer: Pointer, module: &Module) -> String {
    let object = match pointer.object {
        Object::None if pointer.offset == 0 => return "null".into(),
        Object::None => return format!("{:#x}", pointer.offset),
        Object::Buffer(index) => format!("&{index}"),
        Object::Global(id) => global_name(module, id),
        Object::Stack => "&stack".into(),
        Object::Heap => "&heap".into(),
    };
    if pointer.offset == 0 { object } else { format!("{object}{:+}", pointer.offset) }
}
