//! The readers of logs, dumps and IR with parts missing.

use irpad_ir::intrinsics::Catalog;
use irpad_readers::Printout;

/// What follows a NUL is the test that is added to a log.
pub fn fuzz(bytes: &[u8]) {
    let (text, test) = crate::split(bytes, 0).unwrap_or((bytes, b""));
    let [text, test] = [text, test].map(String::from_utf8_lossy);
    irpad_readers::read(&text, &Catalog::default());
    match Printout::read(&irpad_readers::clean(&text)) {
        Some(Printout::Log(log)) => _ = log.with_test(None, &test),
        Some(Printout::Dump(dump)) => {
            (0..dump.steps.len()).for_each(|index| _ = (dump.steps[index].modules(), dump.test_of(index)))
        }
        None => {}
    }
}
