//! A module as `opt -S` prints it, byte for byte.

mod attributes;
mod excerpts;
mod globals;
mod instructions;
mod metadata;
mod parallel;
mod slots;
mod type_order;
mod values;

use std::ops::Range;

use cranelift_entity::SecondaryMap;
pub use excerpts::Excerpts;
use irpad_ir::text::write_quoted;
use irpad_ir::{ConstId, Module, Type, TypeId, Value};
use irpad_source::Span;
pub use parallel::print_to;

pub struct Printed {
    pub text: String,
    /// The text of each global, block label and instruction, in order. A function's is its first line.
    pub map: Vec<(Span, Value)>,
}

pub fn print(module: &Module) -> String {
    print_module(module, None).text
}

pub fn print_with_map(module: &Module) -> Printed {
    print_module(module, Some(Vec::new()))
}

fn print_module(module: &Module, map: Option<Vec<(Span, Value)>>) -> Printed {
    let structs = type_order::named_structs(module);
    let mut printer = Printer { map, ..Printer::new(module, &structs) };
    printer.module_text(&structs);
    let text = String::from_utf8(printer.out).expect("every byte from the input is escaped");
    Printed { text, map: printer.map.unwrap_or_default() }
}

/// How many pieces a long list of functions or of metadata is cut into.
const PIECES: usize = 64;

/// One printer's part in a text that several print.
struct Share<'a> {
    printers: usize,
    /// Before its next turn.
    pieces_to_skip: usize,
    send: &'a dyn Fn(Vec<u8>),
}

struct Printer<'a> {
    module: &'a Module,
    /// The output but for its first `sent` bytes, which went to `share`.
    out: Vec<u8>,
    sent: usize,
    share: Option<Share<'a>>,
    map: Option<Vec<(Span, Value)>>,
    slots: slots::Slots,
    /// Where in the output each type and constant was last spelled out, to copy it from there.
    type_texts: SecondaryMap<TypeId, Range<usize>>,
    constant_texts: SecondaryMap<ConstId, Range<usize>>,
    program_address_space: u32,
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module, structs: &[TypeId]) -> Self {
        Self {
            module,
            out: Vec::new(),
            sent: 0,
            share: None,
            map: None,
            slots: slots::Slots::new(module, structs),
            type_texts: SecondaryMap::new(),
            constant_texts: SecondaryMap::new(),
            program_address_space: module.layout().program_address_space,
        }
    }

    fn module_text(&mut self, structs: &[TypeId]) {
        let module = self.module;
        self.slots.add_addressed_blocks(module);
        self.piece(&|printer| {
            printer.header();
            printer.struct_definitions(structs);
            printer.globals_but_functions();
        });
        let functions = Vec::from_iter(module.functions());
        for functions in functions.chunks(functions.len() / PIECES + 1) {
            if !self.piece(&|printer| functions.iter().for_each(|&function| printer.function(function))) {
                functions.iter().for_each(|&function| self.slots.add_references(module, function));
            }
        }
        self.piece(&|printer| {
            printer.attribute_groups();
            printer.named_metadata();
        });
        let nodes = std::mem::take(&mut self.slots.nodes);
        for nodes in nodes.chunks(nodes.len() / PIECES + 1) {
            self.piece(&|printer| nodes.iter().for_each(|&node| printer.node_definition(node)));
        }
    }

    /// Returns whether it was this printer's turn.
    fn piece(&mut self, print: &dyn Fn(&mut Self)) -> bool {
        if let Some(Share { pieces_to_skip: count @ 1.., .. }) = &mut self.share {
            *count -= 1;
            return false;
        }
        print(self);
        if let Some(share) = &mut self.share {
            share.pieces_to_skip = share.printers - 1;
            self.sent += self.out.len();
            let next = Vec::with_capacity(self.out.len());
            (share.send)(std::mem::replace(&mut self.out, next));
        }
        true
    }

    #[inline]
    fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// A keyword and the space after it.
    fn word(&mut self, word: &str) {
        self.text(word);
        self.out.push(b' ');
    }

    fn number(&mut self, number: impl itoa::Integer) {
        self.text(itoa::Buffer::new().format(number));
    }

    /// `before` and a number.
    #[inline]
    fn numbered(&mut self, before: &str, number: impl itoa::Integer) {
        self.text(before);
        self.number(number);
    }

    /// `before` and a string.
    fn quoted(&mut self, before: &str, text: &[u8]) {
        self.text(before);
        write_quoted(&mut self.out, text);
    }

    #[inline]
    fn separated<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text(separator);
            }
            each(self, item);
        }
    }

    /// A blank line and then a line for each item, if there are any.
    fn section<T>(&mut self, items: impl IntoIterator<Item = T>, mut line: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 {
                self.text("\n");
            }
            line(self, item);
            self.text("\n");
        }
    }

    fn position(&self) -> usize {
        self.sent + self.out.len()
    }

    /// Writes a part of the output again. Returns whether that was still at hand.
    #[inline]
    fn repeat(&mut self, Range { start, end }: Range<usize>) -> bool {
        let is_at_hand = start < end && start >= self.sent;
        if is_at_hand {
            self.out.extend_from_within(start - self.sent..end - self.sent);
        }
        is_at_hand
    }

    /// Notes that what `write` writes is the text of `value`.
    fn mapped(&mut self, value: impl Into<Value>, write: impl FnOnce(&mut Self)) {
        let start = self.out.len();
        write(self);
        if let Some(map) = &mut self.map {
            map.push((Span::new(start, self.out.len()), value.into()));
        }
    }

    fn ty(&mut self, ty: TypeId) {
        if !self.repeat(self.type_texts[ty].clone()) {
            self.new_type(ty);
        }
    }

    #[cold]
    fn new_type(&mut self, ty: TypeId) {
        let start = self.position();
        self.module.write_type(&mut self.out, ty, &|id| self.slots.structs[id]);
        self.type_texts[ty] = start..self.position();
    }

    fn header(&mut self) {
        let module = self.module;
        if !module.id.is_empty() && !module.id.contains('\n') {
            self.text(&format!("; ModuleID = '{}'\n", module.id));
        }
        for (key, value) in [
            ("source_filename = ", &module.source_filename[..]),
            ("target datalayout = ", module.data_layout.as_bytes()),
            ("target triple = ", module.triple.as_bytes()),
        ] {
            if !value.is_empty() {
                self.quoted(key, value);
                self.text("\n");
            }
        }
        let lines = module.assembly.split_inclusive(|&byte| byte == b'\n');
        self.section(lines, |printer, line| {
            printer.quoted("module asm ", line.strip_suffix(b"\n").unwrap_or(line))
        });
    }

    fn struct_definitions(&mut self, structs: &[TypeId]) {
        let module = self.module;
        self.section(structs, |printer, &ty| {
            printer.ty(ty);
            printer.text(" = type ");
            match module.types.structure(ty) {
                None => printer.text("opaque"),
                Some(body) => printer.braced(body.packed, &body.fields, |printer, &field| printer.ty(field)),
            }
        });
    }

    /// The braces of a struct, with its members in them.
    fn braced<T>(&mut self, packed: bool, members: &[T], each: impl FnMut(&mut Self, &T)) {
        let padding = if members.is_empty() { "" } else { " " };
        self.text(if packed { "<{" } else { "{" });
        self.text(padding);
        self.separated(", ", members, each);
        self.text(padding);
        self.text(if packed { "}>" } else { "}" });
    }

    /// ` addrspace(N)` for code at this type of address, unless the reader would take that for granted.
    fn code_address_space(&mut self, pointer: TypeId) {
        if let Type::Pointer { address_space } = self.module.types[pointer]
            && (address_space != 0 || self.program_address_space != 0)
        {
            self.numbered(" addrspace(", address_space);
            self.text(")");
        }
    }
}
