//! The same answer for the Python package.

use quintain_dice::Sampling;
use quintain_report::{Format, plot_rolls};
use quintain_results::{Look, PlotKind, Table};

use super::{Answer, data};
use crate::error::Result;

pub struct Rolled(Answer);

impl Rolled {
    pub fn new(expression: &str, seed: u64, rolls: Option<u64>) -> Result<Self> {
        Answer::to(expression, Sampling { seed, rolls }, false).map(Self)
    }

    /// What `--format csv` prints.
    pub fn table(&self) -> Table {
        data::table(std::slice::from_ref(&self.0))
    }

    /// What `--plot` draws, as PNG and as SVG.
    pub fn figure(&self) -> Result<(Vec<u8>, Vec<u8>)> {
        let draw = |format| plot_rolls(&[self.0.curve()], PlotKind::Exactly, format, &Look::default());
        Ok((draw(Format::Png)?, draw(Format::Svg)?))
    }
}
