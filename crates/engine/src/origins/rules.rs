//! The rules that a VP expander applies, and the module between them.
//!
//! An expander tells only of its changes to a call. Until then its rules just insert instructions, each with the
//! rule in its origin. So the module at the start of a rule is the present one without those from that rule on.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use irpad_ir::{InstId, Module, Origin};
use irpad_passes::Stage;
use irpad_source::Span;
use irpad_syntax::{Printed, print_with_map};
use irpad_tools::Replay;

/// A call, and a rule that works on it.
pub type Application = (InstId, &'static str);

#[derive(Default)]
pub struct Trace {
    pub applied: Vec<Application>,
    /// The module at the start of each wanted application.
    pub printed: Vec<Printed>,
    wanted: Range<usize>,
    /// Ids rise, so an instruction with a greater one has not been seen yet.
    newest: Option<InstId>,
}

/// Runs a pass. `wanted` holds indices of applications.
pub fn follow(replay: &Replay, stage: Stage, module: &mut Module, wanted: Range<usize>) -> Trace {
    let newest = module.functions().flat_map(|function| module.function_insts(function)).max();
    let trace = Rc::new(RefCell::new(Trace { wanted, newest, ..Trace::default() }));
    let growing = Rc::clone(&trace);
    replay.run(
        stage,
        module,
        Rc::new(move |module, call, rule| growing.borrow_mut().hear(module, call, rule)),
    );
    trace.take()
}

impl Trace {
    fn hear(&mut self, module: &Module, call: InstId, rule: &'static str) {
        let above = std::iter::successors(module[call].previous(), |&inst| module[inst].previous());
        let inserted = Vec::from_iter(above.take_while(|&inst| Some(inst) > self.newest));
        self.newest = self.newest.max(inserted.first().copied());
        for (index, &inst) in inserted.iter().enumerate().rev() {
            if let Origin::Made { rule, .. } = module.origin(inst) {
                self.apply((call, rule), module, &inserted[..=index]);
            }
        }
        self.apply((call, rule), module, &[]);
    }

    fn apply(&mut self, application: Application, module: &Module, not_yet_made: &[InstId]) {
        if self.applied.last() != Some(&application) {
            if self.wanted.contains(&self.applied.len()) {
                self.printed.push(print_with_map(&without(module, not_yet_made)));
            }
            self.applied.push(application);
        }
    }
}

/// Takes back instructions, the newest first, with the intrinsics that were declared for them.
fn without(module: &Module, insts: &[InstId]) -> Module {
    let mut module = module.clone();
    for &inst in insts {
        let declared = module.called_function(inst).filter(|&callee| module[callee].span == Span::default());
        module.erase_inst(inst);
        if let Some(callee) = declared.filter(|&callee| !module.is_used(callee.into())) {
            module.erase_global(callee);
        }
    }
    module
}
