//! How much of a sweep one figure takes. Past these it says what it leaves out.

#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// Bars in one panel, or names along an axis, or rows of a table.
    pub rows: usize,
    /// Numbers along one side of a heat map, or columns of a table.
    pub across: usize,
    /// Of an axis that is given as `series`, or as `facet`.
    pub series: usize,
    pub panels: usize,
}

/// For a `[[plot]]`. These only keep a huge sweep from making thousands of pages.
pub(super) const ASKED: Limits = Limits { rows: 2000, across: 200, series: 100, panels: 200 };
/// For the figures that a run chooses, which are to be taken in at a glance.
pub(super) const CHOSEN: Limits = Limits { rows: 200, across: 60, series: 24, panels: 24 };
