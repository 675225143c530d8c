//! What LLVM prints for `-print-after-all`, `-print-before-all`, `-print-changed` and their like, as steps.
//!
//! `heading` and `body` read one section. A dump seldom has both sides of a step, so `known` goes through it forwards
//! for each missing Before and backwards for each missing After. `modules` makes modules and tests of a step.

mod body;
mod heading;
mod known;
mod modules;

use rustc_hash::FxHashMap;

use self::body::Body;
pub use self::body::{Form, Pieces};
pub use self::heading::Unit;
use self::heading::{Heading, When};
use self::known::Known;
pub use self::modules::Modules;
use crate::text::{counted, lines};

#[derive(Default)]
pub struct Dump<'a> {
    /// The module before the first pass, which only `-print-changed` gives.
    pub start: Option<&'a str>,
    pub steps: Vec<Step<'a>>,
}

pub struct Step<'a> {
    /// By the names of their classes: `InstCombinePass`. There are several only where LLVM printed no IR between them.
    pub passes: Vec<&'a str>,
    pub unit: Unit<'a>,
    pub form: Form,
    /// Each is absent if the dump does not tell.
    pub before: Option<Pieces<'a>>,
    pub after: Option<Pieces<'a>>,
    pub is_unchanged: bool,
    /// Whether `before` is older than the changes of some loop passes.
    pub includes_loop_passes: bool,
    when: When,
    argument: Option<&'a str>,
    /// What LLVM printed for this step itself: Before, and After.
    printed: [Option<Body<'a>>; 2],
    /// The last whole module so far.
    module: Option<&'a str>,
    /// The function as it was last seen whole, and the step of that.
    function: Option<(&'a str, usize)>,
}

impl<'a> Dump<'a> {
    /// `None` if the text has no heading.
    pub fn read(text: &'a str) -> Option<Self> {
        Self::with_result(text, "")
    }

    /// `result` is the module after the last pass, or empty.
    pub fn with_result(text: &'a str, result: &'a str) -> Option<Self> {
        let mut sections = sections(text).peekable();
        sections.peek()?;
        let mut reader = Reader::default();
        sections.for_each(|(heading, body)| reader.add(heading, body));
        let mut dump = reader.dump;
        dump.fill_befores();
        dump.fill_afters(result);
        Some(dump)
    }

    /// Such as "212 passes".
    pub fn length(&self) -> String {
        counted(self.steps.len(), "pass")
    }

    /// Such as "212 passes, of which 181 changed nothing".
    pub fn summary(&self) -> String {
        match self.steps.iter().filter(|step| step.is_unchanged).count() {
            0 => self.length(),
            unchanged => format!("{}, of which {unchanged} changed nothing", self.length()),
        }
    }

    /// Whether it has nothing to compare, and is better read as plain IR.
    pub(crate) fn is_one_module(&self) -> bool {
        let is_ir = |step: &Step| matches!(step.form, Form::Module | Form::Functions);
        match (self.start, &self.steps[..]) {
            (None, [step]) => is_ir(step) && step.printed.iter().flatten().count() == 1,
            (_, steps) => steps.is_empty(),
        }
    }

    fn fill_befores(&mut self) {
        let mut known = Known::default();
        if let Some(text) = self.start {
            known.see(Body { form: Form::Module, text }, Unit::Module, 0);
        }
        for (index, step) in self.steps.iter_mut().enumerate() {
            let [before, after] = step.printed;
            before.into_iter().for_each(|body| known.see(body, step.unit, index));
            let version = step.unit.function().and_then(|name| known.functions.get(name));
            step.function = version.and_then(|version| Some((version.whole?, version.step)));
            step.includes_loop_passes =
                before.is_none() && step.form == Form::Functions && version.is_some_and(|it| it.is_behind);
            if before.or(after).is_none() && known.has_machine_code(step.unit) {
                step.form = Form::Machine;
            }
            step.before = match (before, after) {
                (Some(body), _) => Some(Pieces(vec![body.text])),
                (_, Some(diff @ Body { form: Form::Diff, .. })) => Some(diff.without('+')),
                _ => known.counterpart(after, step.unit),
            };
            after.into_iter().for_each(|body| known.see(body, step.unit, index + 1));
            step.module = known.module.as_ref().map(|(text, _)| *text);
        }
    }

    fn fill_afters(&mut self, result: &'a str) {
        let mut known = Known::default();
        Body::of(result).into_iter().for_each(|body| known.see(body, Unit::Module, 0));
        for step in self.steps.iter_mut().rev() {
            let [before, after] = step.printed;
            step.after = match after {
                _ if step.when == When::Unchanged => step.before.clone(),
                Some(diff @ Body { form: Form::Diff, .. }) => Some(diff.without('-')),
                Some(body) => Some(Pieces(vec![body.text])),
                None => known.counterpart(before, step.unit),
            };
            [after, before].into_iter().flatten().for_each(|body| known.see(body, step.unit, 0));
            step.is_unchanged = match (step.when, &step.before, &step.after) {
                (When::Unchanged, ..) => true,
                (When::Lost, ..) => false,
                (_, Some(old), Some(new)) => old.is_same(new),
                _ => false,
            };
        }
    }
}

impl Step<'_> {
    /// Whether the pass deleted or replaced what it ran on.
    pub fn is_loss(&self) -> bool {
        self.when == When::Lost
    }

    /// Whether a side comes from another step's dump, so that passes without a dump may lie between.
    pub fn has_borrowed_side(&self) -> bool {
        self.printed.iter().any(Option::is_none) && self.form != Form::Diff && self.when != When::Unchanged
    }
}

#[derive(Default)]
struct Reader<'a> {
    dump: Dump<'a>,
    /// The one that was named last.
    function: Option<&'a str>,
    /// For each function that has lost a loop since its last dump: that step.
    losses: FxHashMap<&'a str, usize>,
}

impl<'a> Reader<'a> {
    fn add(&mut self, Heading { when, pass, argument, unit }: Heading<'a>, section: &'a str) {
        let body = Body::of(section).filter(|_| matches!(when, When::Start | When::Before | When::After));
        let unit = self.unit_of(unit, body, pass);
        self.function = unit.function().or(self.function.filter(|_| unit == Unit::Unknown));
        if body.is_some() {
            self.losses.remove(unit.function().unwrap_or_default());
        }
        let steps = &mut self.dump.steps;
        let awaits_this =
            |last: &&mut Step| last.when == When::Before && last.passes == [pass] && when != When::Before;
        match (when, steps.last_mut().filter(awaits_this)) {
            (When::Ignored, _) => {}
            (When::Start, _) => self.dump.start = self.dump.start.or(body.map(|body| body.text)),
            (_, Some(last)) => (last.when, last.printed[1]) = (when, body),
            (When::Lost, _)
                if let Some(&earlier) = unit.function().and_then(|name| self.losses.get(name)) =>
            {
                let passes = &mut steps[earlier].passes;
                passes.extend((!passes.contains(&pass)).then_some(pass));
            }
            _ => {
                self.losses
                    .extend(unit.function().filter(|_| when == When::Lost).map(|name| (name, steps.len())));
                let usual_form = if unit == Unit::Module { Form::Module } else { Form::Functions };
                steps.push(Step {
                    passes: vec![pass],
                    unit,
                    form: body.map_or(usual_form, |body| body.form),
                    before: None,
                    after: None,
                    is_unchanged: false,
                    includes_loop_passes: false,
                    when,
                    argument,
                    printed: if when == When::Before { [body, None] } else { [None, body] },
                    module: None,
                    function: None,
                });
            }
        }
    }

    /// The old pass manager names no unit, and the new one none for a loop that is gone.
    fn unit_of(&self, named: Unit<'a>, body: Option<Body<'a>>, pass: &str) -> Unit<'a> {
        let in_last_function = self.function.map(|function| Unit::Loop { header: "", function });
        let found = match body {
            _ if named != Unit::Unknown => Some(named),
            Some(Body { form: Form::Module, .. }) => Some(Unit::Module),
            Some(Body { form: Form::Fragment, .. }) => in_last_function,
            Some(body) => body.parts().first().map(|(name, _)| Unit::Function(name)),
            None => in_last_function.filter(|_| pass.contains("Loop")),
        };
        found.unwrap_or(Unit::Unknown)
    }
}

/// Each heading, and the text up to the next.
fn sections(text: &str) -> impl Iterator<Item = (Heading<'_>, &str)> {
    let mut headings =
        lines(text).filter_map(|(range, line)| Some((range, Heading::parse(line)?))).peekable();
    std::iter::from_fn(move || {
        let (line, heading) = headings.next()?;
        Some((heading, &text[line.end..headings.peek().map_or(text.len(), |(next, _)| next.start)]))
    })
}

/// A text without the heading that it starts with, unless that is a comment.
pub(crate) fn without_heading(text: &str) -> &str {
    let (first, rest) = text.split_once('\n').unwrap_or_default();
    if Heading::parse(first).is_some() && !first.starts_with(';') { rest } else { text }
}
