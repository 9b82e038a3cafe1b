//! A scene as SVG: shapes through plotters, and text as outlines that need no font installed.

use std::collections::HashMap;
use std::fmt::Write;

use plotters::prelude::{Color, DrawingBackend, RGBColor, SVGBackend};

use super::font::EM;
use super::scene::{Label, Point, Scene, Shape};
use super::theme::Colour;
use crate::document::escape;

/// Plotters draws on whole numbers, so each point is divided this finely.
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
        for shapes in self.shapes.chunk_by(|a, b| dashes(a) == dashes(b)) {
            match dashes(&shapes[0]) {
                None => svg += &plotted(shapes),
                Some(dashes) => {
                    svg += &format!("<g stroke-dasharray=\"{dashes}\">\n{}</g>\n", plotted(shapes))
                }
            }
        }
        svg + &lettering(&self.labels) + "</svg>\n"
    }
}

fn fine((x, y): Point) -> (i32, i32) {
    ((x * FINE).round() as i32, (y * FINE).round() as i32)
}

/// Dashes grow with the line's width, so they look the same at any zoom.
fn dashes(shape: &Shape) -> Option<String> {
    let Shape::Path { pen, .. } = shape else { return None };
    let lengths: Vec<_> = pen.dash.iter().map(|length| format!("{:.0}", length * pen.width * FINE)).collect();
    (!lengths.is_empty()).then(|| lengths.join(" "))
}

fn plotted(shapes: &[Shape]) -> String {
    let rgb = |colour: Colour| {
        let [red, green, blue] = colour.channels();
        RGBColor(red, green, blue)
    };
    let mut document = String::new();
    let mut backend = SVGBackend::with_string(&mut document, (0, 0));
    for shape in shapes {
        let drawn = match shape {
            Shape::Path { points, pen } => {
                let style = rgb(pen.colour).stroke_width((pen.width * FINE).round() as u32);
                backend.draw_path(points.iter().copied().map(fine), &style)
            }
            Shape::Area { points, colour, opacity } => {
                backend.fill_polygon(points.iter().copied().map(fine), &rgb(*colour).mix(*opacity))
            }
            Shape::Disc { centre, radius, colour } => {
                backend.draw_circle(fine(*centre), (radius * FINE).round() as u32, &rgb(*colour), true)
            }
        };
        drawn.expect("drawing into a string cannot fail");
    }
    drop(backend);
    let elements = document.split_once('\n').map_or("", |(_, rest)| rest).trim_end_matches("</svg>\n");
    // Plain opacity makes a renderer draw each shape on a layer of its own.
    elements.replace(" opacity=\"1\"", "").replace(" opacity=", " fill-opacity=")
}

/// Each glyph is defined once. Unseen text lies over the outlines, to be searched, copied and read aloud.
fn lettering(labels: &[Label]) -> String {
    let (mut glyphs, mut lines) = (String::new(), String::new());
    let mut ids: HashMap<&str, usize> = HashMap::new();
    for label in labels {
        let (x, y) = fine(label.origin());
        let turn = if label.upright { " rotate(-90)" } else { "" };
        let (scale, colour) = (label.style.size * FINE / EM, label.style.colour.0);
        let _ = write!(
            lines,
            "<g transform=\"translate({x} {y}){turn} scale({scale:.4})\" fill=\"#{colour:06X}\">"
        );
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
