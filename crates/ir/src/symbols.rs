//! Names of values. A name that is taken gets a number, from one counter for each function, as in LLVM.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{GlobalId, Module, Name, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct Symbols {
    values: FxHashMap<Name, Value>,
    last_suffix: u32,
}

impl Module {
    pub fn name(&self, value: Value) -> Option<Name> {
        match value {
            Value::Inst(id) => self[id].name.expand(),
            Value::Arg(id) => self[id].name,
            Value::Block(id) => self[id].name,
            Value::Global(id) => self[id].name,
            Value::Const(_) | Value::Metadata(_) => None,
        }
    }

    /// Empty for a value without a name.
    pub fn name_bytes(&self, value: Value) -> &[u8] {
        self.name(value).map_or(&[], |name| &self.names[name])
    }

    pub fn global_named(&self, name: impl AsRef<[u8]>) -> Option<GlobalId> {
        self.find_global(self.names.get(name)?)
    }

    pub fn find_global(&self, name: Name) -> Option<GlobalId> {
        self.symbols.values.get(&name)?.as_global()
    }

    pub fn find_local(&self, function: GlobalId, name: Name) -> Option<Value> {
        self.function(function).symbols.values.get(&name).copied()
    }

    /// Gives a name to a value that has none, unless another value holds it: then that one is the error.
    /// An instruction must be in a block. Constants take no name.
    pub fn claim_name(&mut self, value: Value, name: Name) -> Result<(), Value> {
        let Some(symbols) = self.symbols_of(value) else { return Ok(()) };
        let holder = *symbols.values.entry(name).or_insert(value);
        if holder != value {
            return Err(holder);
        }
        self.store_name(value, Some(name));
        Ok(())
    }

    /// Names a value `base`, with a number added if that is taken. An empty name leaves it unnamed.
    pub fn set_name(&mut self, value: Value, base: impl AsRef<[u8]>) {
        let base = base.as_ref();
        self.clear_name(value);
        if base.is_empty() {
            return;
        }
        // PTX allows no dot in a name.
        let has_dot = matches!(value, Value::Global(_)) && !self.triple.starts_with("nvptx");
        let mut name = self.names.intern(base);
        while self.claim_name(value, name).is_err() {
            let symbols = self.symbols_of(value).expect("the table that refused the name");
            symbols.last_suffix += 1;
            let mut numbered = SmallVec::<[u8; 64]>::from_slice(base);
            if has_dot {
                numbered.push(b'.');
            }
            itoa::Buffer::new().format(symbols.last_suffix).bytes().for_each(|digit| numbered.push(digit));
            name = self.names.intern(&numbered[..]);
        }
    }

    pub fn clear_name(&mut self, value: Value) {
        if let Some(name) = self.name(value) {
            self.symbols_of(value).map(|symbols| symbols.values.remove(&name));
            self.store_name(value, None);
        }
    }

    /// Moves the name of `from` to `to`, in the same function or both global.
    pub fn take_name(&mut self, to: Value, from: Value) {
        let name = self.name(from);
        self.store_name(from, None);
        self.clear_name(to);
        let Some(name) = name else { return };
        match self.symbols_of(to) {
            Some(symbols) => {
                symbols.values.insert(name, to);
                self.store_name(to, Some(name));
            }
            None => _ = self.symbols_of(from).map(|symbols| symbols.values.remove(&name)),
        }
    }

    fn symbols_of(&mut self, value: Value) -> Option<&mut Symbols> {
        match value {
            Value::Global(_) => Some(&mut self.symbols),
            _ => self.function_of(value).map(|function| &mut self.function_mut(function).symbols),
        }
    }

    fn store_name(&mut self, value: Value, name: Option<Name>) {
        match value {
            Value::Inst(id) => self[id].name = name.into(),
            Value::Arg(id) => self[id].name = name,
            Value::Block(id) => self[id].name = name,
            Value::Global(id) => self[id].name = name,
            Value::Const(_) | Value::Metadata(_) => {}
        }
    }
}
