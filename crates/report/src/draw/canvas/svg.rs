//! A scene as SVG, with its text as outlines that need no font installed.

use std::collections::HashMap;
use std::fmt::Write;

use plotters::style::RGBColor;

use super::font::EM;
use super::scene::{Label, Point, Scene, Shape};
use crate::escape;

/// Whole numbers keep the file small, so each point is divided this finely.
const FINE: f64 = 40.0;
const MM: f64 = 25.4 / 72.0;

impl Scene {
    pub(crate) fn svg(&self, title: &str, transparent: bool) -> String {
        let (width, height) = fine((self.width, self.height));
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{:.2}mm\" height=\"{:.2}mm\" viewBox=\"0 0 {width} {height}\" role=\"img\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<title>{}</title>\n",
            self.width * MM,
            self.height * MM,
            escape::markup(title),
        );
        if !transparent {
            let _ = writeln!(svg, "<rect width=\"{width}\" height=\"{height}\" fill=\"#FFFFFF\"/>");
        }
        svg.extend(self.shapes.iter().map(element));
        svg + &lettering(&self.labels) + "</svg>\n"
    }
}

fn fine((x, y): Point) -> (i32, i32) {
    ((x * FINE).round() as i32, (y * FINE).round() as i32)
}

fn hex(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

fn element(shape: &Shape) -> String {
    let list = |points: &[Point]| {
        Vec::from_iter(points.iter().map(|&point| fine(point)).map(|(x, y)| format!("{x},{y}"))).join(" ")
    };
    let stroke = |colour: RGBColor, width: f64| {
        format!("fill=\"none\" stroke=\"{}\" stroke-width=\"{:.0}\"", hex(colour), width * FINE)
    };
    match shape {
        Shape::Path { points, pen } => {
            let mut paint = stroke(pen.colour, pen.width);
            if !pen.dash.is_empty() {
                let lengths = pen.dash.iter().map(|length| format!("{:.0}", length * pen.width * FINE));
                paint += &format!(" stroke-dasharray=\"{}\"", Vec::from_iter(lengths).join(" "));
            }
            format!("<polyline {paint} points=\"{}\"/>\n", list(points))
        }
        Shape::Area { points, colour, opacity } => {
            // Plain opacity would make a renderer draw each shape on a layer of its own.
            let faint =
                if *opacity < 1.0 { format!(" fill-opacity=\"{opacity:.3}\"") } else { String::new() };
            format!("<polygon fill=\"{}\"{faint} points=\"{}\"/>\n", hex(*colour), list(points))
        }
        &Shape::Circle { centre, radius, colour, ring } => {
            let paint =
                ring.map_or_else(|| format!("fill=\"{}\"", hex(colour)), |width| stroke(colour, width));
            let (x, y) = fine(centre);
            format!("<circle {paint} cx=\"{x}\" cy=\"{y}\" r=\"{:.0}\"/>\n", radius * FINE)
        }
    }
}

/// Each glyph is defined once. Unseen text lies over the outlines, to be searched, copied and read aloud.
fn lettering(labels: &[Label]) -> String {
    let (mut glyphs, mut lines) = (String::new(), String::new());
    let mut ids: HashMap<&str, usize> = HashMap::new();
    for label in labels {
        let (x, y) = fine(label.origin());
        let turn = if label.upright { " rotate(-90)" } else { "" };
        let (scale, colour) = (label.style.size * FINE / EM, hex(label.style.colour));
        let _ =
            write!(lines, "<g transform=\"translate({x} {y}){turn} scale({scale:.4})\" fill=\"{colour}\">");
        for glyph in &label.run.glyphs {
            let next = ids.len();
            let id = *ids.entry(&glyph.outline).or_insert_with(|| {
                let _ = writeln!(glyphs, "<path id=\"g{next}\" d=\"{}\"/>", glyph.outline);
                next
            });
            let raised = if glyph.y == 0.0 { String::new() } else { format!(" y=\"{:.0}\"", glyph.y) };
            let _ = write!(lines, "<use xlink:href=\"#g{id}\" x=\"{:.0}\"{raised}/>", glyph.x);
        }
        let _ = writeln!(
            lines,
            "<text font-size=\"{EM}\" textLength=\"{:.0}\" fill-opacity=\"0\">{}</text></g>",
            label.run.width,
            escape::markup(&label.run.text),
        );
    }
    format!("<defs>\n{glyphs}</defs>\n<g font-family=\"sans-serif\">\n{lines}</g>\n")
}
