//! A drawing back end for plotters, which adds what it is given to a scene.
//!
//! The back ends that come with plotters round to whole pixels, guess at the size of text, and have
//! neither dashes nor hatching.

use std::convert::Infallible;
use std::rc::Rc;

use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{
    Color, FontDesc, FontFamily, FontStyle, FontTransform, RGBColor, ShapeStyle, TextStyle,
};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

use super::font::Fonts;
use super::ink::{INK, Pen, contrast};
use super::scene::{Anchor, Point, Rect, Scene, Shape};
use super::text::{Block, Type};

/// Plotters draws on whole numbers, so each point is divided this finely.
const UNITS: f64 = 200.0;
/// A figure's height is known only when it is finished.
const ENDLESS: u32 = 1 << 30;
const HATCH_GAP: f64 = 3.5;

pub(crate) struct Canvas {
    pub scene: Scene,
    pub brush: Brush,
    fonts: Rc<Fonts>,
}

/// What a style of plotters' cannot say. It applies to all that is drawn while it is set.
#[derive(Clone, Copy, Default)]
pub(crate) struct Brush {
    pub dash: &'static [f64],
    /// The slope of the hatching on rectangles: 1, -1, or 0 for none.
    pub hatch: f64,
    /// Rectangles get an outline.
    pub outlined: bool,
    /// Upright lines break for the text that is already there.
    pub behind_text: bool,
}

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

/// A length in points, as plotters takes it.
pub(crate) fn units(points: f64) -> i32 {
    (points * UNITS).round() as i32
}

pub(crate) fn from_units(units: i32) -> f64 {
    f64::from(units) / UNITS
}

pub(crate) fn coordinate((x, y): Point) -> BackendCoord {
    (units(x), units(y))
}

pub(crate) fn point((x, y): BackendCoord) -> Point {
    (from_units(x), from_units(y))
}

fn solid(BackendColor { rgb: (red, green, blue), .. }: BackendColor) -> RGBColor {
    RGBColor(red, green, blue)
}

/// The dashes are left to the brush.
impl From<Pen> for ShapeStyle {
    fn from(pen: Pen) -> Self {
        Color::stroke_width(&pen.colour, units(pen.width) as u32)
    }
}

impl Type {
    /// Of `anchor`, only the corners, the middles of the sides and the centre can be said.
    pub(crate) fn anchored(self, (across, down): Anchor) -> TextStyle<'static> {
        let weight = if self.bold { FontStyle::Bold } else { FontStyle::Normal };
        let third = |share: f64| (share * 2.0) as usize;
        TextStyle {
            font: FontDesc::new(FontFamily::SansSerif, self.size * UNITS, weight),
            color: self.colour.to_backend_color(),
            pos: Pos::new(
                [HPos::Left, HPos::Center, HPos::Right][third(across)],
                [VPos::Top, VPos::Center, VPos::Bottom][third(down)],
            ),
        }
    }
}

impl Canvas {
    pub(crate) fn new(fonts: Rc<Fonts>, width: f64) -> Self {
        Self { scene: Scene::new(width, 0.0), brush: Brush::default(), fonts }
    }

    /// The text comes already broken into lines.
    fn block(&self, text: &str, style: &impl BackendTextStyle) -> Block {
        let bold = matches!(style.style(), FontStyle::Bold);
        Block {
            lines: text.lines().map(|line| self.fonts.shape(line, bold)).collect(),
            style: Type { size: style.size() / UNITS, bold, colour: solid(style.color()) },
            broken: false,
        }
    }

    fn hatch(&mut self, rect: Rect, pen: Pen) {
        let (width, height, falls) = (rect.width(), rect.height(), self.brush.hatch < 0.0);
        for stripe in 1..=((width + height) / HATCH_GAP) as u32 {
            let along = f64::from(stripe) * HATCH_GAP;
            let end =
                |x: f64| (rect.left + x, if falls { rect.bottom - along + x } else { rect.top + along - x });
            self.scene.path(vec![end((along - height).max(0.0)), end(along.min(width))], pen);
        }
    }
}

impl DrawingBackend for Canvas {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (units(self.scene.width) as u32, ENDLESS)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.fill_polygon([(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)], &colour)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        let width = from_units(style.stroke_width() as i32);
        let pen = Pen { colour: solid(style.color()), width, dash: self.brush.dash };
        let points: Vec<Point> = path.into_iter().map(point).collect();
        match points[..] {
            _ if style.color().alpha == 0.0 => {}
            [from, to] if self.brush.behind_text && from.0 == to.0 => {
                self.scene.rule_down(from.0, from.1.min(to.1), from.1.max(to.1), pen)
            }
            _ => self.scene.path(points, pen),
        }
        Ok(())
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        let (rect, colour) = (Rect::between(point(from), point(to)), solid(style.color()));
        if !fill {
            return self.draw_path(rect.outline().into_iter().map(coordinate), style);
        }
        if rect.width().min(rect.height()) < 0.02 {
            return Ok(());
        }
        self.scene.area(rect.corners(), colour, style.color().alpha);
        if self.brush.hatch != 0.0 {
            self.hatch(rect, Pen::solid(contrast(colour), 0.5));
        }
        if self.brush.outlined {
            self.scene.path(rect.outline(), Pen::solid(INK, 0.4));
        }
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: BackendCoord,
        radius: u32,
        style: &S,
        fill: bool,
    ) -> Drawn {
        let ring = (!fill).then(|| from_units(style.stroke_width() as i32));
        let (centre, radius, colour) = (point(centre), from_units(radius as i32), solid(style.color()));
        self.scene.shapes.push(Shape::Circle { centre, radius, colour, ring });
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        self.scene.area(corners.into_iter().map(point).collect(), solid(style.color()), style.color().alpha);
        Ok(())
    }

    /// Turned text reads upwards, and is anchored by a point of the turned block.
    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let across = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        let down = match style.anchor().v_pos {
            VPos::Top => 0.0,
            VPos::Center => 0.5,
            VPos::Bottom => 1.0,
        };
        let block = self.block(text, style);
        match style.transform() {
            FontTransform::None => self.scene.write(&block, point(at), (across, down)),
            _ => self.scene.write_up(&block, point(at), (across, down)),
        }
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, style: &S) -> Drawn<(u32, u32)> {
        let block = self.block(text, style);
        Ok((units(block.width()) as u32, units(block.height()) as u32))
    }
}
