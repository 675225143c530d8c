//! The IR as far as a dump has shown it. Where LLVM prints only one side of a step, this gives the other.

use rustc_hash::FxHashMap;

use super::Unit;
use super::body::{Body, Form, Part, Pieces, blocks};

#[derive(Default)]
pub struct Known<'a> {
    pub module: Option<(&'a str, Vec<Part<'a>>)>,
    pub functions: FxHashMap<&'a str, Version<'a>>,
    machine_functions: FxHashMap<&'a str, &'a str>,
}

#[derive(Default)]
pub struct Version<'a> {
    /// Absent if only loops of it have been seen.
    pub whole: Option<&'a str>,
    /// The step in which it was seen whole.
    pub step: usize,
    /// Whether a loop's fragment has shown a change since.
    pub is_behind: bool,
    /// Made when the first fragment comes.
    blocks: Option<FxHashMap<&'a str, &'a str>>,
}

impl<'a> Version<'a> {
    fn blocks(&mut self) -> &mut FxHashMap<&'a str, &'a str> {
        let whole = self.whole.unwrap_or_default();
        self.blocks
            .get_or_insert_with(|| blocks(whole).into_iter().map(|(name, at)| (name, &whole[at])).collect())
    }
}

impl<'a> Known<'a> {
    pub fn see(&mut self, body: Body<'a>, unit: Unit<'a>, step: usize) {
        let parts = body.parts();
        for (name, range) in &parts {
            let text = &body.text[range.clone()];
            match body.form {
                Form::Machine => _ = self.machine_functions.insert(name, text),
                Form::Fragment => {
                    let version = self.functions.entry(unit.function().unwrap_or_default()).or_default();
                    let old = version.blocks().insert(name, text);
                    version.is_behind |=
                        old.is_none_or(|old| !Pieces(vec![old]).is_same(&Pieces(vec![text])));
                }
                _ => {
                    _ = self.functions.insert(name, Version { whole: Some(text), step, ..Version::default() })
                }
            }
        }
        if body.form == Form::Module {
            self.module = Some((body.text, parts));
        }
    }

    /// The known version of what `body` shows or, without one, of the unit.
    pub fn counterpart(&mut self, body: Option<Body<'a>>, unit: Unit<'a>) -> Option<Pieces<'a>> {
        let whole = |name: &str| self.functions.get(name)?.whole;
        match (body, unit) {
            (Some(Body { form: Form::Module, .. }), _) | (None, Unit::Module) => {
                let (text, parts) = self.module.as_ref()?;
                Some(replaced(text, parts, whole).unwrap_or(Pieces(vec![text])))
            }
            (Some(body @ Body { form: Form::Functions, .. }), _) => replaced(body.text, &body.parts(), whole),
            (Some(body @ Body { form: Form::Machine, .. }), _) => {
                replaced(body.text, &body.parts(), |name| self.machine_functions.get(name).copied())
            }
            (Some(body), _) => {
                let blocks = self.functions.get_mut(unit.function()?)?.blocks();
                replaced(body.text, &body.parts(), |name| blocks.get(name).copied())
            }
            (None, Unit::Functions(names)) => {
                let pieces = Vec::from_iter(
                    names.split(", ").filter_map(whole).flat_map(|text| ["\n\n", text]).skip(1),
                );
                (!pieces.is_empty()).then_some(Pieces(pieces))
            }
            (None, _) => {
                let name = unit.function()?;
                Some(Pieces(vec![self.machine_functions.get(name).copied().or(whole(name))?]))
            }
        }
    }

    pub fn has_machine_code(&self, unit: Unit) -> bool {
        unit.function().is_some_and(|name| self.machine_functions.contains_key(name))
    }
}

/// `text` with each part in its known version, or left out. `None` if none is known.
fn replaced<'a>(
    text: &'a str,
    parts: &[Part<'a>],
    version: impl Fn(&str) -> Option<&'a str>,
) -> Option<Pieces<'a>> {
    let (mut pieces, mut copied, mut is_any_known) = (Vec::new(), 0, false);
    for (name, range) in parts {
        let known = version(name);
        is_any_known |= known.is_some();
        pieces.extend([&text[copied..range.start], known.unwrap_or_default()]);
        copied = range.end;
    }
    pieces.push(&text[copied..]);
    is_any_known.then_some(Pieces(pieces))
}
