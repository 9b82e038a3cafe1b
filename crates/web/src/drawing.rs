//! A report for the screen, and its figures and documents to take away.

use std::path::Path;

use quintain_report::{Draft, Drawing, render};
use quintain_results::{Length, Look, Theme};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::files::Files;
use crate::wire::{Bytes, Fault, Result, unseal_results};

/// What the user asks for, over the scenario's own look.
#[derive(Deserialize)]
pub(crate) struct Wishes {
    /// In millimetres.
    width: Option<f64>,
    dpi: Option<u32>,
    #[serde(default)]
    print: bool,
}

impl Wishes {
    pub(crate) fn look(&self) -> Look {
        let (width, theme) = (self.width.map(|mm| Length { mm }), self.print.then_some(Theme::Print));
        Look { width, dpi: self.dpi, theme, ..Look::default() }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    Png,
    Svg,
}

impl Format {
    pub(crate) fn file(self, stem: &str, drawing: &Drawing) -> Result<Json> {
        let (ending, bytes) = match self {
            Self::Png => ("png", drawing.png()?),
            Self::Svg => ("svg", drawing.svg.clone().into_bytes()),
        };
        Ok(json!({ "name": format!("{stem}.{ending}"), "bytes": Bytes { bytes } }))
    }
}

/// Which figure of the report, and which of its pages.
type Place = (usize, usize);

pub(crate) fn for_screen(drawing: &Drawing, place: Place) -> Json {
    let Drawing { title, svg, width, height, .. } = drawing;
    json!({ "place": place, "title": title, "svg": svg, "width": width, "height": height, "marks": drawing.marks() })
}

#[derive(Deserialize)]
pub(crate) struct Drawn {
    results: String,
    files: Files,
    look: Wishes,
}

impl Drawn {
    /// A figure that holds too much for the screen's width is drawn at its own. One that cannot be drawn at all
    /// costs only a warning.
    pub(crate) fn view(self) -> Result<Json> {
        let results = unseal_results(&self.results)?;
        let (draft, world) = (Draft::of(&results)?, self.files.world());
        let (mut text, mut figures) = (draft.text(), Vec::new());
        for figure in 0..text.figures.len() {
            let draw = |look: Look| draft.draw(figure, &look, &*world, Path::new(""));
            match draw(self.look.look()).or_else(|_| draw(Look::default())) {
                Ok(pages) => {
                    figures.extend((0..).zip(&pages).map(|(at, page)| for_screen(page, (figure, at))))
                }
                Err(error) => text.warnings.push(format!("{}: {}", error.message, error.help)),
            }
        }
        Ok(json!({
            "title": text.title,
            "question": text.question,
            "footnote": text.footnote,
            "keyNumbers": text.key_numbers,
            "findings": text.findings,
            "figures": figures,
            "listings": text.tables,
            "tables": Vec::from_iter(results.tables.keys()),
            "warnings": text.warnings,
        }))
    }

    /// The files that the command writes beside its tables.
    pub(crate) fn report(self) -> Result<Json> {
        let (mut results, over) = (unseal_results(&self.results)?, self.look.look());
        let (report, plots) = (&mut results.about.report, &mut results.about.plots);
        let own = plots.iter_mut().map(|plot| (&mut plot.width, &mut plot.dpi, &mut plot.theme));
        for (width, dpi, theme) in own.chain([(&mut report.width, &mut report.dpi, &mut report.theme)]) {
            (*width, *dpi, *theme) = (over.width.or(*width), over.dpi.or(*dpi), over.theme.or(*theme));
        }
        let files = render(&results, &*self.files.world(), Path::new(""))?.files;
        Ok(files.into_iter().map(|file| (file.name, json!(Bytes { bytes: file.bytes }))).collect())
    }
}

/// One page of one figure: as a file, or with no `format` for the screen.
#[derive(Deserialize)]
pub(crate) struct Picture {
    #[serde(flatten)]
    drawn: Drawn,
    place: Place,
    format: Option<Format>,
}

impl Picture {
    pub(crate) fn answer(self) -> Result<Json> {
        let (Drawn { results, files, look }, (figure, page)) = (self.drawn, self.place);
        let draft = Draft::of(&unseal_results(&results)?)?;
        let pages = draft.draw(figure, &look.look(), &*files.world(), Path::new(""))?;
        // At another width, a figure may take fewer pages.
        let gone = || Fault::new("that figure is no longer in the report", "pick it again");
        let drawing = pages.get(page).or(pages.last()).ok_or_else(gone)?;
        match self.format {
            Some(format) => format.file(&drawing.name, drawing),
            None => Ok(for_screen(drawing, self.place)),
        }
    }
}
