//! Printing on several threads, and without holding all of the text.
//!
//! The text is cut into pieces, which the threads print in turn. Each thread gives numbers to all that it passes, as
//! a number depends on everything before it.

use std::io::{self, Write};
use std::sync::mpsc::sync_channel;
use std::thread;

use irpad_ir::Module;

use super::{Printer, Share, type_order};

/// More would mostly wait for the output, or repeat the numbering.
const MAX_THREADS: usize = 4;
/// A module with fewer instructions is printed before a thread has started.
const SMALL_MODULE: usize = 2000;
/// Types, constants and metadata are printed by recursion.
const STACK_BYTES: usize = 64 << 20;

pub fn print_to(module: &Module, sink: &mut dyn Write) -> io::Result<()> {
    if module.definitions().flat_map(|function| module.function_insts(function)).nth(SMALL_MODULE).is_none() {
        return sink.write_all(super::print(module).as_bytes());
    }
    let structs = &type_order::named_structs(module);
    let printers = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    thread::scope(|scope| {
        let mut queues = Vec::new();
        for turn in 0..printers {
            let (sender, queue) = sync_channel(2);
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                // If nobody listens, the sink has failed, and that is reported below.
                let send = &|piece| _ = sender.send(piece);
                let share = Some(Share { printers, pieces_to_skip: turn, send });
                Printer { share, ..Printer::new(module, structs) }.module_text(structs);
            })?;
            queues.push(queue);
        }
        let mut pieces = queues.iter().cycle().map_while(|queue| queue.recv().ok());
        pieces.try_for_each(|piece| sink.write_all(&piece))
    })
}

#[cfg(test)]
mod tests {
    use irpad_ir::intrinsics::Catalog;

    use crate::{ParseOptions, parse, print};

    #[test]
    fn the_threads_agree_on_every_number() {
        let function = |n| {
            format!(
                "define i32 @{n}(i32) {{\n  %2 = call i32 @{n}(i32 %0) \"key{}\", !note !{{!{{i32 {n}}}}}\n  ret i32 %2\n}}\n",
                n % 300
            )
        };
        let text: String = (0..super::SMALL_MODULE).map(function).collect();
        let parsed = parse(text.as_bytes(), &ParseOptions::new("test", &Catalog::default()));
        assert!(parsed.diagnostics.is_empty());
        let mut written = Vec::new();
        super::print_to(&parsed.module, &mut written).unwrap();
        assert!(written == print(&parsed.module).as_bytes());
        assert!(super::print_to(&parsed.module, &mut &mut [0; 100][..]).is_err());
    }
}
