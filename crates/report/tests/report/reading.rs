//! Reads a report's files back: the text in an SVG, and the pixels of a PNG.

use std::io::Cursor;
use std::path::Path;

use quintain_report::{Report, render};
use quintain_results::Results;
use quintain_world::Disk;

/// With `QUINTAIN_FIGURES` set to a folder, each test's files are left there to be looked at.
pub(crate) fn report(results: &Results) -> Report {
    let report = render(results, &Disk, Path::new(".")).unwrap();
    if let Some(folder) = std::env::var_os("QUINTAIN_FIGURES") {
        let folder = Path::new(&folder).join(std::thread::current().name().unwrap().replace("::", "-"));
        std::fs::create_dir_all(&folder).unwrap();
        report.files.iter().for_each(|file| std::fs::write(folder.join(&file.name), &file.bytes).unwrap());
    }
    report
}

pub(crate) fn bytes<'a>(report: &'a Report, name: &str) -> &'a [u8] {
    let file = report.files.iter().find(|file| file.name == name);
    &file.unwrap_or_else(|| panic!("no {name} among {:?}", stems(report))).bytes
}

pub(crate) fn text<'a>(report: &'a Report, name: &str) -> &'a str {
    str::from_utf8(bytes(report, name)).unwrap()
}

pub(crate) fn stems(report: &Report) -> Vec<&str> {
    report.files.iter().filter_map(|file| file.name.strip_suffix(".svg")).collect()
}

pub(crate) fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    text.split_once(before).and_then(|(_, rest)| rest.split_once(after)).unwrap().0
}

/// A line of text in a figure. Lengths are in the SVG's units, 40 to the point.
#[derive(Debug)]
pub(crate) struct Label {
    pub text: String,
    pub size: f64,
    /// Left, top, right and bottom of its letters.
    pub bounds: [f64; 4],
}

pub(crate) fn labels(svg: &str) -> Vec<Label> {
    let label = |line: &str| {
        let (x, y) = between(line, "translate(", ")").split_once(' ').unwrap();
        let [x, y, scale, length] =
            [x, y, between(line, "scale(", ")"), between(line, "textLength=\"", "\"")]
                .map(|number| number.parse::<f64>().unwrap());
        let (up, down, length) = (930.0 * scale, 230.0 * scale, length * scale);
        let upright = line.contains("rotate(-90)");
        let bounds =
            if upright { [x - up, y - length, x + down, y] } else { [x, y - up, x + length, y + down] };
        Label { text: between(line, "fill-opacity=\"0\">", "</text>").into(), size: scale * 1000.0, bounds }
    };
    svg.lines().filter(|line| line.starts_with("<g transform")).map(label).collect()
}

/// All of a figure's text, with a space between lines.
pub(crate) fn words_in(report: &Report, stem: &str) -> String {
    let lines: Vec<_> =
        labels(text(report, &format!("{stem}.svg"))).into_iter().map(|label| label.text).collect();
    lines.join(" ").replace('\u{a0}', " ")
}

pub(crate) struct Image {
    pub width: usize,
    pub height: usize,
    pub dpi: f64,
    pub pixels: Vec<[u8; 4]>,
}

pub(crate) fn image(bytes: &[u8]) -> Image {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut data = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut data).unwrap();
    let dpi = f64::from(reader.info().pixel_dims.unwrap().xppu) * 0.0254;
    Image {
        width: frame.width as usize,
        height: frame.height as usize,
        dpi,
        pixels: data.as_chunks().0.to_vec(),
    }
}
