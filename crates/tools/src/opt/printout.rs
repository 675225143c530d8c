//! The text of the `print<…>` passes, in LLVM's order.

/// irpad runs a pass on every function before the next pass starts. LLVM's adaptor runs all its passes on one
/// function before it turns to the next.
#[derive(Default)]
pub(super) struct Printout {
    /// Each with its adaptor and the position of its function.
    pages: Vec<((usize, usize), Vec<u8>)>,
}

impl Printout {
    /// `pages` has one text for each function.
    pub fn add(&mut self, adaptor: usize, pages: Vec<Vec<u8>>) {
        self.pages.extend(pages.into_iter().enumerate().map(|(function, page)| ((adaptor, function), page)));
    }

    pub fn into_text(self) -> Vec<u8> {
        let mut order: Vec<_> = self.pages.iter().enumerate().map(|(pass, page)| (page.0, pass)).collect();
        irpad_source::ColdSort::cold_sort(&mut order[..]);
        order.iter().flat_map(|&(_, index)| &self.pages[index].1).copied().collect()
    }
}
