//! A whole report: every figure, the sheet and the documents.

use std::collections::BTreeSet;
use std::path::Path;

use quintain_results::{Look, Results};
use quintain_world::World;
use rayon::prelude::*;

use crate::document::{Document, html, markdown};
use crate::draft::Draft;
use crate::draw::{Drawing, Fonts, sheet};
use crate::error::Result;
use crate::{File, Report};

/// Draws everything in memory. Fonts come from `world`, where `folder` is searched for one that has moved.
pub fn render(results: &Results, world: &dyn World, folder: &Path) -> Result<Report> {
    let draft = Draft::of(results)?;
    let Draft { heading, content, look, .. } = &draft;
    let draw = |figure: usize| draft.draw(figure, &Look::default(), world, folder);
    let figures = in_order((0..content.figures.len()).into_par_iter().map(draw))?;
    let sheet = sheet(Fonts::load(look.font.as_deref(), world, folder)?, look, heading, content);
    let drawings: Vec<Drawing> = figures.into_iter().flatten().collect();
    let mut pngs = in_order(drawings.par_iter().chain([&sheet]).map(Drawing::png))?;

    let mut warnings = draft.warnings.clone();
    let missing: BTreeSet<char> =
        drawings.iter().chain([&sheet]).flat_map(|drawn| drawn.missing.clone()).collect();
    if !missing.is_empty() {
        let letters: String = missing.into_iter().take(12).collect();
        warnings
            .push(format!("the font cannot draw {letters:?}; under [report], set `font` to a file that can"));
    }
    let document = Document { heading, content, drawings: &drawings, scenario: &results.about.scenario };
    let whole = [
        File::new("sheet.png", pngs.pop().unwrap_or_default()),
        File::new("report.md", markdown(&document)),
        File::new("report.html", html(&document)),
    ];
    let pair = |(Drawing { name, svg, .. }, png): (Drawing, Vec<u8>)| {
        [File::new(format!("{name}.png"), png), File::new(format!("{name}.svg"), svg)]
    };
    Ok(Report { files: drawings.into_iter().zip(pngs).flat_map(pair).chain(whole).collect(), warnings })
}

/// Of several errors the first is told, whichever thread met its own soonest.
fn in_order<T: Send>(results: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}
