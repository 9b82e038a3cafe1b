//! Text shaped into outlines, so that it is measured and drawn alike on every machine.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;
use std::rc::Rc;

use harfrust::font::glyph::outline::{DrawMemory, DrawOptions, PathSink};
use harfrust::{Buffer, Direction, Font, GlyphId, Script, ShapeOptions, ShapePlan, ShaperFont};
use quintain_world::World;
use unicode_bidi::ParagraphBidiInfo;

use crate::error::{ReportError, Result};

/// Outlines and widths are in thousandths of the font's size.
pub(super) const EM: f64 = 1000.0;
const MAX_FONT_BYTES: usize = 64 << 20;

/// One line of text, ready to draw.
#[derive(Debug, Default)]
pub(crate) struct Run {
    pub text: String,
    pub glyphs: Vec<Glyph>,
    pub width: f64,
    /// Letters that no font at hand can draw.
    pub missing: String,
}

#[derive(Debug)]
pub(crate) struct Glyph {
    /// SVG path data.
    pub outline: Rc<str>,
    pub x: f64,
    pub y: f64,
}

/// The user's font if there is one, and DejaVu Sans for whatever it lacks.
pub(crate) struct Fonts {
    own: Option<Face>,
    regular: Face,
    bold: Face,
    runs: RefCell<HashMap<(String, bool), Rc<Run>>>,
}

struct Face {
    font: Font,
    plans: RefCell<Vec<(Option<Script>, Direction, ShapePlan)>>,
    outlines: RefCell<HashMap<u32, Rc<str>>>,
}

impl Fonts {
    /// A font that is no longer at `path` is looked for in `folder`.
    pub(crate) fn load(path: Option<&str>, world: &dyn World, folder: &Path) -> Result<Self> {
        let built_in = |bytes| Face::new(Font::new(bytes, 0).expect("DejaVu is a valid font"));
        Ok(Self {
            own: path.map(|path| read(world, Path::new(path), folder)).transpose()?.map(Face::new),
            regular: built_in(dejavu::sans::regular()),
            bold: built_in(dejavu::sans::bold()),
            runs: RefCell::default(),
        })
    }

    pub(crate) fn shape(&self, text: &str, bold: bool) -> Rc<Run> {
        let mut runs = self.runs.borrow_mut();
        runs.entry((text.into(), bold)).or_insert_with(|| Rc::new(self.shape_anew(text, bold))).clone()
    }

    fn shape_anew(&self, text: &str, bold: bool) -> Run {
        let mut run = Run { text: text.into(), ..Run::default() };
        if text.is_empty() {
            return run;
        }
        let built_in = if bold { &self.bold } else { &self.regular };
        let own = |letter: char| self.own.as_ref().filter(|own| own.has(letter));
        let (levels, stretches) = ParagraphBidiInfo::new(text, None).visual_runs(0..text.len());
        for stretch in stretches {
            let backwards = levels[stretch.start].is_rtl();
            let letters: Vec<char> = text[stretch].chars().collect();
            let mut pieces: Vec<_> =
                letters.chunk_by(|&a, &b| own(a).is_some() == own(b).is_some()).collect();
            if backwards {
                pieces.reverse();
            }
            for piece in pieces {
                let face = own(piece[0]).unwrap_or(built_in);
                run.missing.extend(piece.iter().filter(|&&letter| !face.has(letter)));
                face.shape(&String::from_iter(piece), backwards, &mut run);
            }
        }
        run
    }
}

fn read(world: &dyn World, path: &Path, folder: &Path) -> Result<Font> {
    let moved = folder.join(path.file_name().unwrap_or_default());
    let Some(found) = [path, &moved].into_iter().find(|place| world.exists(place)) else {
        return Err(ReportError::new(
            format!("the font `{}` is not there", path.display()),
            format!("put it back, or copy it to `{}`", moved.display()),
        ));
    };
    let unusable = |why: &str| {
        let message = format!("cannot use the font `{}`: {why}", found.display());
        ReportError::new(message, "`font` takes a .ttf or .otf file; unpack a .woff or .zip first")
    };
    let bytes = world.read(found, MAX_FONT_BYTES).map_err(|error| match error.kind() {
        std::io::ErrorKind::FileTooLarge => unusable("it is larger than 64 MB"),
        _ => unusable(&error.to_string()),
    })?;
    let font = Font::new(bytes, 0).filter(|font| font.units_per_em() > 0 && font.num_glyphs() > 0);
    let drawable = |font: &Font| font.outline_glyphs().get(GlyphId::new(0)).is_some();
    font.filter(drawable).ok_or_else(|| unusable("it is not a TrueType or OpenType font with outlines"))
}

impl Face {
    fn new(font: Font) -> Self {
        Self { font, plans: RefCell::default(), outlines: RefCell::default() }
    }

    fn has(&self, letter: char) -> bool {
        self.font.charmap().map_unicode(letter).is_some_and(|glyph| glyph != GlyphId::NOTDEF)
    }

    fn scale(&self) -> f64 {
        EM / f64::from(self.font.units_per_em())
    }

    fn shape(&self, text: &str, backwards: bool, run: &mut Run) {
        let direction = if backwards { Direction::RightToLeft } else { Direction::LeftToRight };
        let mut buffer = Buffer::new();
        buffer.push_str(text);
        buffer.set_direction(direction);
        buffer.guess_segment_properties();
        let script = buffer.script();
        let mut plans = self.plans.borrow_mut();
        let place =
            plans.iter().position(|plan| (plan.0, plan.1) == (script, direction)).unwrap_or_else(|| {
                plans.push((script, direction, ShapePlan::new(&self.font, direction, script, None, &[])));
                plans.len() - 1
            });
        let options = ShapeOptions::new().plan(Some(&plans[place].2));
        if harfrust::shape(&ShaperFont::new(&self.font), &mut buffer, options).is_err() {
            return run.missing.push_str(text);
        }
        let scaled = |units: i32| f64::from(units) * self.scale();
        for (glyph, at) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let outline = self.outline(glyph.glyph_id);
            if !outline.is_empty() {
                run.glyphs.push(Glyph {
                    outline,
                    x: run.width + scaled(at.x_offset),
                    y: -scaled(at.y_offset),
                });
            }
            run.width += scaled(at.x_advance);
        }
    }

    fn outline(&self, id: u32) -> Rc<str> {
        let trace = || {
            let mut tracer = Tracer { path: String::new(), scale: self.scale() as f32 };
            let glyph = self.font.outline_glyphs().get(GlyphId::new(id));
            let drawn =
                glyph.map(|glyph| glyph.draw(&DrawOptions::default(), DrawMemory::Scratch, &mut tracer));
            Rc::from(if drawn.is_some_and(|drawn| drawn.is_ok()) { tracer.path.as_str() } else { "" })
        };
        self.outlines.borrow_mut().entry(id).or_insert_with(trace).clone()
    }
}

struct Tracer {
    path: String,
    scale: f32,
}

impl Tracer {
    fn add(&mut self, command: char, points: &[(f32, f32)]) {
        self.path.push(command);
        for (x, y) in points {
            let _ = write!(
                self.path,
                "{} {} ",
                (x * self.scale).round() as i32,
                (-y * self.scale).round() as i32
            );
        }
    }
}

impl PathSink for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.add('M', &[(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add('L', &[(x, y)]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.add('Q', &[(x1, y1), (x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.add('C', &[(x1, y1), (x2, y2), (x, y)]);
    }

    fn close(&mut self) {
        self.add('Z', &[]);
    }
}
