//! Shrinks a test while it fails in the same way.
//!
//! `symptom` says how a test fails, and `head` which of its comments matter. Each of the `stages` can make one kind
//! of change at many sites. An attempt makes it at all of them, then at each half, and so on down to single sites.

mod head;
mod stages;
mod symptom;

use irpad_ir::intrinsics::Catalog;
use irpad_ir::{GlobalId, Module};
use irpad_lit::{LineResult, Script};
use irpad_protocol::reduction::Reduction;
use irpad_syntax::ParseOptions;

use crate::stages::{STAGES, Sites, Stage};

/// Runs each `RUN:` line of a text.
pub type Run<'a> = &'a mut dyn FnMut(&str, &Script) -> Result<Vec<LineResult>, Stop>;

#[derive(Debug, PartialEq)]
pub enum Stop {
    /// A toolchain has yet to answer. The same call can be made again once it has.
    Waiting,
    /// With the reason, as a clause.
    Refused(String),
}

pub struct Reducer<'a> {
    pub reduction: Reduction,
    /// Read from the reduction's IR.
    module: Module,
    catalog: &'a Catalog,
}

impl<'a> Reducer<'a> {
    /// Takes the failure of the `preferred` line if that has one, and otherwise the first.
    pub fn start(test: &str, preferred: Option<usize>, catalog: &'a Catalog, run: Run) -> Result<Self, Stop> {
        let refused = |reason: &str| Stop::Refused(reason.into());
        let script = Script::parse(test);
        if script.runs.is_empty() {
            return Err(refused("the test has no RUN line"));
        }
        let module = read(test, catalog).ok_or_else(|| refused("the test is not one module of valid IR"))?;
        let results = run(test, &script)?;
        let (index, symptom) =
            symptom::first(&script, &results, preferred, catalog).map_err(Stop::Refused)?;
        let (head, ir) = (head::of(test, &script, index, &results[index]), printed(&module));
        let reduction =
            Reduction { symptom, head, ir, first_lines: test.lines().count(), ..Reduction::default() };
        if let Some(ir) = with_named_function_alone(module, &reduction) {
            let focused = Self::resume(Reduction { ir, attempts: 1, ..reduction.clone() }, catalog);
            if let Ok(focused) = focused
                && focused.still_fails(&focused.reduction, run)?
            {
                return Ok(focused);
            }
        }
        let reducer = Self::resume(reduction, catalog)?;
        if !reducer.still_fails(&reducer.reduction, run)? {
            return Err(refused(
                "the failure depends on the test's comments or layout, or on a file beside it",
            ));
        }
        Ok(reducer)
    }

    pub fn resume(reduction: Reduction, catalog: &'a Catalog) -> Result<Self, Stop> {
        let module =
            read(&reduction.ir, catalog).ok_or_else(|| Stop::Refused("its IR cannot be read back".into()))?;
        Ok(Self { reduction, module, catalog })
    }

    /// Tries one change, or moves on to smaller ones.
    pub fn attempt(&mut self, run: Run) -> Result<(), Stop> {
        let Reduction { stage, start, count, .. } = self.reduction;
        let mut sites = Sites::new(start..start.saturating_add(count.unwrap_or(usize::MAX)));
        let mut candidate = self.reduction.clone();
        let mut module = self.module.clone();
        match STAGES[stage] {
            Stage::Head => candidate.head.retain(|(_, must_stay)| *must_stay || !sites.takes()),
            Stage::Ir(change) => change(&mut module, &mut sites),
        }
        let count = count.unwrap_or(sites.count());
        if start < sites.count() {
            candidate.ir = printed(&module);
            let is_new =
                (&candidate.ir, candidate.head.len()) != (&self.reduction.ir, self.reduction.head.len());
            if let Some(module) = is_new.then(|| read(&candidate.ir, self.catalog)).flatten() {
                let is_kept = self.still_fails(&candidate, run)?;
                self.reduction.attempts += 1;
                if is_kept {
                    let attempts = self.reduction.attempts;
                    // The sites after these have moved up to `start`.
                    self.reduction =
                        Reduction { count: Some(count), has_shrunk: true, attempts, ..candidate };
                    self.module = module;
                    return Ok(());
                }
            }
        }
        self.move_on(count, sites.count());
        Ok(())
    }

    fn move_on(&mut self, count: usize, sites: usize) {
        let reduction = &mut self.reduction;
        if reduction.start + count < sites {
            (reduction.start, reduction.count) = (reduction.start + count, Some(count));
        } else if count.min(sites) > 1 {
            (reduction.start, reduction.count) = (0, Some(count.min(sites).div_ceil(2)));
        } else {
            (reduction.stage, reduction.start, reduction.count) =
                ((reduction.stage + 1) % STAGES.len(), 0, None);
            if reduction.stage == 0 {
                reduction.is_done = !std::mem::take(&mut reduction.has_shrunk);
            }
        }
    }

    fn still_fails(&self, candidate: &Reduction, run: Run) -> Result<bool, Stop> {
        let text = candidate.text();
        let script = Script::parse(&text);
        Ok(symptom::recurs(&candidate.symptom, &script, &run(&text, &script)?, self.catalog))
    }
}

/// Where the failure names a function, the other bodies can mostly go at once. That saves the slowest attempts.
fn with_named_function_alone(mut module: Module, reduction: &Reduction) -> Option<String> {
    let kept_lines = reduction.head.iter().filter(|(_, must_stay)| *must_stay).map(|(line, _)| line);
    let texts = Vec::from_iter(kept_lines.chain([&reduction.symptom.summary]));
    let words = Vec::from_iter(texts.iter().flat_map(|text| text.split([' ', '('])));
    let is_named = |&id: &GlobalId| module.name_text(id.into()).is_some_and(|name| words.contains(&&*name));
    let (named, others): (Vec<_>, Vec<_>) = stages::free_definitions(&module).into_iter().partition(is_named);
    if named.is_empty() || others.is_empty() {
        return None;
    }
    others.into_iter().for_each(|function| stages::remove_body(&mut module, function));
    Some(printed(&module))
}

fn read(text: &str, catalog: &Catalog) -> Option<Module> {
    let mut parsed = irpad_syntax::parse(text.as_bytes(), &ParseOptions::new("", catalog));
    let is_valid =
        !parsed.has_errors() && !irpad_ir::verify(&mut parsed.module).iter().any(|it| it.is_error());
    is_valid.then_some(parsed.module)
}

/// Without the printer's comments.
fn printed(module: &Module) -> String {
    let text = irpad_syntax::print(module);
    let lines = text.split_inclusive('\n').filter(|line| !line.starts_with(';'));
    lines.skip_while(|line| *line == "\n").collect()
}
