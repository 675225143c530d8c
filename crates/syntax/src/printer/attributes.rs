use irpad_ir::attributes::{
    ALLOC_KINDS, BitNames, CAPTURE_COMPONENTS, Captures, DENORMAL_MODES, FLOAT_CLASSES, MemoryAccess,
    MemoryEffects, MemoryLocation, Pair, Payload, set_names,
};
use irpad_ir::{AttrKind, AttrSet, Attribute};

use super::Printer;

impl Printer<'_> {
    /// Each with a space before it.
    pub(super) fn attributes(&mut self, set: AttrSet) {
        for attribute in &self.module.attributes[set] {
            self.text(" ");
            self.attribute(attribute, false);
        }
    }

    /// ` #0`, unless the set is empty.
    pub(super) fn group_reference(&mut self, set: AttrSet) {
        if let Some(number) = self.slots.groups.get_index_of(&set) {
            self.numbered(" #", number);
        }
    }

    pub(super) fn attribute_groups(&mut self) {
        let (module, groups) = (self.module, self.slots.groups.clone());
        self.section(groups.into_iter().enumerate(), |printer, (number, set)| {
            printer.numbered("attributes #", number);
            printer.text(" = { ");
            printer.separated(" ", &module.attributes[set], |printer, attribute| {
                printer.attribute(attribute, true)
            });
            printer.text(" }");
        });
    }

    pub(super) fn attribute(&mut self, attribute: &Attribute, in_group: bool) {
        self.text(attribute.kind().map_or("", AttrKind::keyword));
        match *attribute {
            Attribute::Flag(_) | Attribute::Int(AttrKind::UwTable, 2) => {}
            Attribute::Int(kind, bytes) if kind.payload() == Payload::Align && in_group => {
                self.numbered("=", bytes)
            }
            Attribute::Int(AttrKind::Alignment, bytes) => self.numbered(" ", bytes),
            Attribute::Int(kind, payload) => {
                self.in_parentheses(|printer| printer.payload(kind.payload(), payload))
            }
            Attribute::Type(_, ty) => self.in_parentheses(|printer| printer.ty(ty)),
            Attribute::Range(ref range) => self.in_parentheses(|printer| {
                printer.numbered("i", range.0.bits());
                printer.text(" ");
                printer.separated(", ", [&range.0, &range.1], Self::signed);
            }),
            Attribute::Initializes(ref ranges) => self.in_parentheses(|printer| {
                printer.separated(", ", ranges, |printer, &(start, end)| {
                    printer.in_parentheses(|printer| printer.separated(", ", [start, end], Self::number));
                });
            }),
            Attribute::String(ref key, ref value) => {
                // LLVM escapes only the value. A key that is not text cannot go into the output as it is.
                match str::from_utf8(key) {
                    Ok(key) => ["\"", key, "\""].into_iter().for_each(|part| self.text(part)),
                    Err(_) => self.quoted("", key),
                }
                if !value.is_empty() {
                    self.quoted("=", value);
                }
            }
        }
    }

    fn in_parentheses(&mut self, write: impl FnOnce(&mut Self)) {
        self.text("(");
        write(self);
        self.text(")");
    }

    fn payload(&mut self, kind: Payload, payload: u64) {
        let Pair(first, second) = Pair::unpack(payload);
        match kind {
            Payload::AllocSize if second == u32::MAX => self.number(first),
            Payload::AllocSize | Payload::VScaleRange => self.separated(",", [first, second], Self::number),
            Payload::AllocKind => {
                self.text("\"");
                self.bit_names(ALLOC_KINDS, payload, ",");
                self.text("\"");
            }
            Payload::FloatClasses => self.bit_names(FLOAT_CLASSES, payload, " "),
            Payload::UnwindTable => self.text("sync"),
            Payload::Memory => self.memory_effects(MemoryEffects(payload)),
            Payload::Captures => self.captures(Captures::unpack(payload)),
            Payload::Denormals => self.denormal_modes(payload),
            _ => self.number(payload),
        }
    }

    fn bit_names(&mut self, names: BitNames, bits: u64, separator: &str) {
        if bits == 0 {
            return self.text("none");
        }
        self.separated(separator, set_names(names, bits), |printer, name| printer.text(name));
    }

    /// The access to most memory, then the locations that differ from it.
    fn memory_effects(&mut self, effects: MemoryEffects) {
        let general = effects.at(MemoryLocation::Other);
        let shows_general = general != MemoryAccess::None || effects.0 == 0;
        let exceptions =
            MemoryLocation::ALL.iter().copied().filter(|&location| effects.at(location) != general);
        self.separated(
            ", ",
            shows_general.then_some(MemoryLocation::Other).into_iter().chain(exceptions),
            |printer, location| {
                printer.text(location.keyword());
                printer.text(if location == MemoryLocation::Other { "" } else { ": " });
                printer.text(effects.at(location).keyword());
            },
        );
    }

    fn captures(&mut self, Captures { other, ret }: Captures) {
        if other != 0 || other == ret {
            self.bit_names(CAPTURE_COMPONENTS, other, ", ");
        }
        if other != ret {
            self.text(if other == 0 { "ret: " } else { ", ret: " });
            self.bit_names(CAPTURE_COMPONENTS, ret, ", ");
        }
    }

    fn denormal_modes(&mut self, payload: u64) {
        let [output, input, float_output, float_input, ..] = payload.to_le_bytes();
        let (general, for_float) = ([output, input], [float_output, float_input]);
        let shows_general = general != [0, 0] || general == for_float;
        let shown = [
            shows_general.then_some(("", general)),
            (general != for_float).then_some(("float: ", for_float)),
        ];
        self.separated(", ", shown.into_iter().flatten(), |printer, (prefix, modes)| {
            printer.text(prefix);
            let modes = &modes[..if modes[0] == modes[1] { 1 } else { 2 }];
            printer.separated("|", modes, |printer, &mode| printer.text(DENORMAL_MODES[usize::from(mode)]));
        });
    }
}
