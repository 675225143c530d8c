//! Ways to hand a test to somebody else.

mod cut;
mod reproduce;

use irpad_protocol::permalink::Work;
use irpad_protocol::sharing::{Excerpt, Sharing};
use irpad_tools::IrSettings;

use crate::Missing;
use crate::test::Test;

/// `only` is the function to cut the test down to.
pub fn sharing(work: &Work, only: Option<&str>, settings: &IrSettings) -> Result<Sharing, Missing> {
    let whole = Test::run(work, settings)?;
    let functions = cut::functions(&work.text);
    let Some(only) = only else {
        return Ok(Sharing { functions, excerpt: None, reproduction: reproduce::reproduction(&whole) });
    };
    let cut = cut::cut(work, &whole, only)?;
    let test = Test::run(&cut, settings)?;
    let [kept, all] = [&cut, work].map(|work| work.text.lines().count());
    let excerpt = Excerpt {
        function: only.into(),
        fragment: cut.to_fragment().map_err(|error| error.to_string()),
        summary: format!("{kept} of {all} lines. {}.", test.report()?.summary()),
    };
    Ok(Sharing { functions, excerpt: Some(excerpt), reproduction: reproduce::reproduction(&test) })
}
