//! An `opt` command once more, a pass at a time, for whoever wants to see the module on the way.

use std::rc::Rc;

use irpad_ir::Module;
use irpad_passes::{Context, Options, Stage, Watcher};

#[derive(Clone)]
pub struct Replay {
    /// As the first pass finds it.
    pub input: Rc<Module>,
    /// Whether the input is known to be valid.
    pub is_verified: bool,
    pub stages: Vec<Stage>,
    pub(super) options: Options,
}

impl Replay {
    pub fn run(&self, Stage { pass, lanes }: Stage, module: &mut Module, watcher: Watcher) {
        let (options, watcher) = (self.options.clone(), Some(watcher));
        (pass.run)(module, &mut Context { options, lanes, watcher, ..Context::default() });
    }
}
