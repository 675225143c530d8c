//! Whole calls: a callee with its arguments and, for an intrinsic, the suffixes of its name.
//!
//! An intrinsic's overload types are searched for among those of the return type and of the values at hand.
//! A call is offered only once the parser and the verifier have accepted it.

use irpad_ir::intrinsics::{Catalog, Lookup};
use irpad_ir::{AttrKind, Intrinsic, Lanes, Module, Type, TypeId, Types, VpIntrinsic, VpOp};
use irpad_syntax::{ParseOptions, parse};

use super::names::Usable;
use super::{Item, MAX_ITEMS, Place, matches};
use crate::glossary::explain_intrinsic;
use crate::outline::Entity;

/// These bound the search for one intrinsic.
const MAX_OVERLOADS: u32 = 3;
const MAX_TYPES_AT_HAND: usize = 6;
const MAX_SIGNATURES: usize = 4;

/// The values to try for arguments that must be constant, with the strings to try for metadata.
const IMMEDIATES: [(u32, &str); 2] = [(0, "eq"), (1, "oeq")];

struct Caller<'a> {
    place: &'a Place<'a>,
    module: Module,
    /// The return type, if it is written.
    written: Option<TypeId>,
    values: Vec<Usable>,
    /// The types to try as overloads, the likeliest first.
    candidates: Vec<TypeId>,
}

/// A type, and a value of it.
type Argument = (String, String);

impl Place<'_> {
    pub(super) fn callees(&self, has_arguments: bool) -> Vec<Item> {
        // A target has thousands of intrinsics, so they wait until its name is typed.
        let (typed, generic) = (&self.typed[1..], Catalog::default());
        let (catalog, start) = match generic.lookup(typed) {
            Lookup::NotLoaded(target) => (self.catalog, format!("llvm.{target}.")),
            _ => (&generic, String::new()),
        };
        let is_typed = |row: &Intrinsic| row.name().starts_with(&start) && matches(typed, row.name());
        let intrinsics = catalog.intrinsics().filter(is_typed);
        let mut items = if self.opcode() == "declare" { Vec::new() } else { self.functions(has_arguments) };
        if has_arguments {
            // LLVM works the suffixes out from the arguments.
            items.extend(intrinsics.map(described));
        } else if self.typed.len() > 1 {
            let mut caller = Caller::new(self);
            items.extend(intrinsics.filter_map(|intrinsic| caller.call(intrinsic)).take(MAX_ITEMS + 1));
        }
        items
    }

    /// The text's own, with a tab stop for each argument.
    fn functions(&self, has_arguments: bool) -> Vec<Item> {
        let outline = self.outline;
        let spell = |tokens| outline.excerpt(tokens, usize::MAX);
        let written = outline.first_type(self.so_far.clone()).map(spell);
        let item = |function: &Entity| {
            let is_function = matches!(outline.spelling(function.tokens.start), "define" | "declare");
            let name =
                function.name.filter(|&name| is_function && matches(self.typed, outline.spelling(name)))?;
            let returns = spell(outline.first_type(function.tokens.start..name)?);
            let types =
                outline.parameters(function).into_iter().filter_map(|tokens| outline.first_type(tokens));
            let arguments: Vec<_> = types.map(|ty| (spell(ty), "poison".into())).collect();
            let mut item = Item::new(outline.spelling(name), &returns);
            if !has_arguments {
                item.pieces = pieces(written.is_none().then_some(&returns), &item.label, &arguments);
            }
            Some(item.fitting(written.as_ref().is_none_or(|written| *written == returns)))
        };
        outline.entities.iter().filter_map(item).collect()
    }
}

fn described(intrinsic: Intrinsic) -> Item {
    let text = explain_intrinsic(intrinsic.name()).map(|entry| entry.text);
    Item { text, ..Item::new(format!("@{}", intrinsic.name()), "intrinsic") }
}

fn pieces(returns: Option<&String>, name: &str, arguments: &[Argument]) -> Vec<String> {
    let mut pieces = vec![format!("{}{name}(", returns.map(|ty| format!("{ty} ")).unwrap_or_default())];
    for (position, (ty, value)) in arguments.iter().enumerate() {
        let separator = if position == 0 { "" } else { ", " };
        pieces.last_mut().into_iter().for_each(|last| last.extend([separator, ty, " "]));
        pieces.extend([value.clone(), String::new()]);
    }
    pieces.last_mut().into_iter().for_each(|last| last.push(')'));
    pieces
}

impl<'a> Caller<'a> {
    fn new(place: &'a Place<'a>) -> Self {
        let typing = place.typing(place.outline.first_type(place.so_far.clone()));
        let values = place.usable(&typing, false);
        let (mut module, written) = (typing.module, typing.written);
        let candidates = candidates(&mut module, written, &values);
        Self { place, module, written, values, candidates }
    }

    fn call(&mut self, intrinsic: Intrinsic) -> Option<Item> {
        self.signatures(intrinsic).into_iter().find_map(|(overloads, signature)| {
            let name = self.module.intrinsic_name(intrinsic, &overloads, signature);
            let name = format!("@{}", String::from_utf8_lossy(&name));
            let returns = self.module.type_text(self.module.types.signature(signature).ret);
            let mut tries: Vec<_> = [true, false]
                .into_iter()
                .flat_map(|uses_values| IMMEDIATES.map(|immediate| (uses_values, immediate)))
                .map(|(uses_values, immediate)| self.arguments(intrinsic, signature, uses_values, immediate))
                .collect();
            tries.dedup();
            let arguments = tries.into_iter().find(|arguments| self.verifies(&returns, &name, arguments))?;
            let mut pieces = pieces(self.written.is_none().then_some(&returns), &name, &arguments);
            if self.place.opcode() == "declare" {
                pieces = vec![pieces.iter().step_by(2).map(|piece| piece.trim_end()).collect()];
            }
            let detail = name[intrinsic.name().len() + 1..].into();
            Some(Item { pieces, detail, ..described(intrinsic) })
        })
    }

    /// The first few overloads with which it returns what the call needs.
    fn signatures(&mut self, intrinsic: Intrinsic) -> Vec<(Vec<TypeId>, TypeId)> {
        let (types, candidates) = (&mut self.module.types, &self.candidates);
        let needs_result = self.place.outline.result(&self.place.so_far).is_some();
        let vp = VpIntrinsic::named(intrinsic.name().as_bytes());
        // Any vector shows how many overloads there are, if its length divides by all that one is split by.
        let probe = [types.vector(TypeId::I64, Lanes { min: 840, scalable: false }); MAX_OVERLOADS as usize];
        let count =
            (0..=MAX_OVERLOADS).find(|&count| intrinsic.signature(types, &probe[..count as usize]).is_some());
        let Some(count) = count else { return Vec::new() };
        let suits = |number: usize| {
            let digit = |place| candidates[number / candidates.len().pow(place) % candidates.len()];
            let overloads: Vec<_> = (0..count).rev().map(digit).collect();
            let signature = intrinsic.signature(types, &overloads)?;
            let ret = types.signature(signature).ret;
            let returns = self.written.is_none_or(|ty| ty == ret) && !(needs_result && ret == TypeId::VOID);
            let fits = returns
                && intrinsic.match_signature(types, signature).is_ok()
                && vp.is_none_or(|vp| applies(vp.op, types, &overloads));
            fits.then_some((overloads, signature))
        };
        (0..candidates.len().pow(count)).filter_map(suits).take(MAX_SIGNATURES).collect()
    }

    fn arguments(
        &mut self,
        intrinsic: Intrinsic,
        signature: TypeId,
        uses_values: bool,
        (number, predicate): (u32, &str),
    ) -> Vec<Argument> {
        let attributes = self.module.intrinsic_attributes(intrinsic, signature);
        let (module, vp) = (&self.module, VpIntrinsic::named(intrinsic.name().as_bytes()));
        let names = explain_intrinsic(intrinsic.name()).map(|entry| entry.parameters).unwrap_or_default();
        let params = &module.types.signature(signature).params;
        let lanes = params.iter().find_map(|&ty| module.types.lanes(ty)).map_or(0, |lanes| lanes.min);
        let mut taken = Vec::new();
        let argument = |(position, &ty): (usize, &TypeId)| {
            let name = names.get(position).copied().unwrap_or_default();
            let is_length = vp.is_some() && name.ends_with("evl");
            let is_immediate = module.attributes.has(attributes.param(position), AttrKind::ImmArg);
            let at_hand = self.value(ty, name, is_length, &taken).filter(|_| uses_values && !is_immediate);
            taken.extend(at_hand);
            let value = match &module.types[ty] {
                _ if at_hand.is_some() => at_hand.unwrap_or_default().into(),
                Type::Int(1) => (number == 1).to_string(),
                Type::Int(_) => if is_length { lanes } else { number }.to_string(),
                Type::Float(_) if is_immediate => "0.0".into(),
                Type::Vector { element: TypeId::I1, .. } => "splat (i1 true)".into(),
                Type::Metadata => format!("!\"{}\"", metadata(intrinsic, params.len() - position, predicate)),
                Type::Token => "none".into(),
                _ => "poison".into(),
            };
            (module.type_text(ty), value)
        };
        params.iter().enumerate().map(argument).collect()
    }

    /// The value of this type that is named like the parameter, or else the nearest that is not taken.
    fn value(&self, ty: TypeId, parameter: &str, is_length: bool, taken: &[&str]) -> Option<&str> {
        let looks_like_length = |value: &Usable| value.name.contains("vl") || value.name.contains("len");
        let of_type = self.values.iter().filter(|value| value.ty == Some(ty));
        let rank = |(nearness, value): &(usize, &Usable)| {
            // Arguments are taken in their order, and results the latest first.
            let order = if value.is_argument { usize::MAX - nearness } else { *nearness };
            (
                taken.contains(&&*value.name),
                looks_like_length(value) != is_length,
                value.name[1..] != *parameter,
                order,
            )
        };
        of_type.enumerate().min_by_key(rank).map(|(_, value)| &*value.name)
    }

    /// Whether the call is valid in a function whose parameters are the values that it uses.
    fn verifies(&self, returns: &str, name: &str, arguments: &[Argument]) -> bool {
        let spell = |(ty, value): &Argument| format!("{ty} {value}");
        let mut parameters: Vec<_> = arguments.iter().filter(|(_, value)| value.starts_with('%')).collect();
        // As values without a name must come in the order of their numbers, this sorts by length first.
        parameters.sort_by_key(|(_, value)| (value.len(), value));
        parameters.dedup();
        let parameters = parameters.into_iter().map(spell).collect::<Vec<_>>().join(", ");
        let arguments = arguments.iter().map(spell).collect::<Vec<_>>().join(", ");
        let text = format!("define void @f({parameters}) {{ call {returns} {name}({arguments}) ret void }}");
        let mut parsed = parse(text.as_bytes(), &ParseOptions::new("", self.place.catalog));
        !parsed.has_errors() && !irpad_ir::verify(&mut parsed.module).iter().any(|found| found.is_error())
    }
}

/// Whether the operation is one for lanes of this kind. The verifier lets `llvm.vp.sqrt` take integers.
fn applies(op: VpOp, types: &mut Types, overloads: &[TypeId]) -> bool {
    let is_float = types.is_float_or_vector(overloads[0]);
    match op {
        VpOp::Binary(op) if !op.is_float() => types.is_int_or_vector(overloads[0]),
        VpOp::Binary(_) | VpOp::FNeg | VpOp::FCmp => is_float,
        VpOp::ICmp => !is_float,
        VpOp::Cast(op) => op.is_valid(types, overloads[1], overloads[0]),
        VpOp::Reduce(reduction) => applies(reduction.step(), types, overloads),
        VpOp::Call(name) => Catalog::default().lookup(name).found().is_some_and(|plain| {
            let signature = plain.signature(types, overloads);
            signature.is_some_and(|signature| plain.match_signature(types, signature).is_ok())
        }),
        _ => true,
    }
}

/// A constrained intrinsic ends with how it treats exceptions, and before that has a rounding mode or a predicate.
fn metadata(intrinsic: Intrinsic, from_end: usize, predicate: &str) -> &str {
    match intrinsic.name() {
        name if name.contains("constrained") && from_end == 1 => "fpexcept.strict",
        name if name.contains("cmp") => predicate,
        _ => "round.tonearest",
    }
}

/// The written type and its members, the types at hand, and common ones in the shape of the first vector.
fn candidates(module: &mut Module, written: Option<TypeId>, values: &[Usable]) -> Vec<TypeId> {
    let types = &mut module.types;
    let members = written.and_then(|ty| types.structure(ty)).map(|body| body.fields.to_vec());
    let mut all: Vec<_> = members.unwrap_or(Vec::from_iter(written));
    // A mask or a length says least about what is being computed.
    let mut at_hand: Vec<_> = values.iter().filter_map(|value| value.ty).collect();
    at_hand.sort_by_key(|&ty| (types.scalar(ty) == TypeId::I1, !types.is_vector(ty)));
    all.extend(distinct(at_hand).take(MAX_TYPES_AT_HAND));
    let lanes = all.iter().find_map(|&ty| types.lanes(ty)).unwrap_or(Lanes { min: 4, scalable: false });
    let common =
        [TypeId::I32, TypeId::I64, TypeId::FLOAT, TypeId::DOUBLE, TypeId::PTR, TypeId::I8, TypeId::I1];
    let element =
        all.first().map(|&ty| types.scalar(ty)).filter(|&ty| types.is_int(ty) || types.is_float(ty));
    all.extend(common);
    all.extend(element.into_iter().chain(common).map(|scalar| types.vector(scalar, lanes)));
    let is_simple = |&ty: &TypeId| {
        types.is_int_or_vector(ty) || types.is_float_or_vector(ty) || types.is_pointer_or_vector(ty)
    };
    distinct(all).filter(is_simple).collect()
}

fn distinct(types: Vec<TypeId>) -> impl Iterator<Item = TypeId> {
    let mut seen = rustc_hash::FxHashSet::default();
    types.into_iter().filter(move |&ty| seen.insert(ty))
}
