//! SVG rendered to a PNG that states its resolution, with a palette to keep it small.

use std::collections::HashMap;

use quintain_results::Look;
use resvg::tiny_skia::{Color, Pixmap, PremultipliedColorU8, Transform};
use resvg::usvg;

use super::scene::Point;
use crate::error::{ReportError, Result};

/// Red, green, blue and alpha, premultiplied.
type Pixel = [u8; 4];
/// The rest of the palette is left for edges.
const MAX_FILLS: usize = 160;

/// `size` is in points. The palette keeps `fills` exactly, and approximates only edges.
pub(crate) fn png(svg: &str, size: Point, fills: &[[u8; 3]], dpi: u32, transparent: bool) -> Result<Vec<u8>> {
    let pixels = |points: f64| (points / 72.0 * f64::from(dpi)).round().max(1.0);
    let (width, height) = (pixels(size.0), pixels(size.1));
    if width * height > Look::MAX_PIXELS {
        return Err(ReportError::new(
            format!("a figure of {width} by {height} pixels is over the limit of 72 million"),
            "lower `dpi` or the size; the SVG file is sharp at any size",
        ));
    }
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers::default())
        .expect("a scene's SVG is well formed");
    let mut pixmap = Pixmap::new(width as u32, height as u32).expect("the size is within limits");
    if !transparent {
        pixmap.fill(Color::WHITE);
    }
    let scale =
        Transform::from_scale(width as f32 / tree.size().width(), height as f32 / tree.size().height());
    resvg::render(&tree, scale, &mut pixmap.as_mut());
    let fills = fills.iter().take(MAX_FILLS).map(|&[red, green, blue]| [red, green, blue, u8::MAX]).collect();
    Ok(encode(&pixmap, fills, dpi, transparent).expect("encoding into memory cannot fail"))
}

fn encode(
    pixmap: &Pixmap,
    fills: Vec<Pixel>,
    dpi: u32,
    transparent: bool,
) -> std::result::Result<Vec<u8>, png::EncodingError> {
    let runs = runs(pixmap.data());
    let mut counts: HashMap<Pixel, usize> = HashMap::new();
    for &(pixel, length) in &runs {
        *counts.entry(pixel).or_default() += length;
    }
    let palette = palette(&fills, &counts);
    let nearest =
        |pixel| (0..palette.len()).min_by_key(|&place| distance(palette[place], pixel)).unwrap_or(0);
    let places: HashMap<Pixel, u8> = counts.keys().map(|&pixel| (pixel, nearest(pixel) as u8)).collect();
    let mut indexed = vec![0; pixmap.data().len() / 4];
    let mut filled = 0;
    for (pixel, length) in runs {
        indexed[filled..filled + length].fill(places[&pixel]);
        filled += length;
    }

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.iter().flat_map(|&pixel| straight(pixel)).collect::<Vec<_>>());
    if transparent {
        encoder.set_trns(palette.iter().map(|pixel| pixel[3]).collect::<Vec<_>>());
    }
    encoder.set_filter(png::Filter::NoFilter);
    let per_metre = (f64::from(dpi) / 0.0254).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&indexed)?;
    writer.finish()?;
    Ok(bytes)
}

/// Stretches of one colour. Most of a figure is blank, so they are measured many pixels at a time.
fn runs(data: &[u8]) -> Vec<(Pixel, usize)> {
    let mut runs = Vec::new();
    let mut start = 0;
    while let Some(&pixel) = data[start..].first_chunk::<4>() {
        let mut end = start + 4;
        for stride in [256, 32, 4] {
            while end + stride <= data.len() && data[end..end + stride] == data[end - 4..end + stride - 4] {
                end += stride;
            }
        }
        runs.push((pixel, (end - start) / 4));
        start = end;
    }
    runs
}

/// The fills and the commonest colours, then others spaced as little as lets 256 cover them all.
fn palette(fills: &[Pixel], counts: &HashMap<Pixel, usize>) -> Vec<Pixel> {
    let mut common: Vec<Pixel> = counts.keys().copied().collect();
    common.sort_by_cached_key(|pixel| (std::cmp::Reverse(counts[pixel]), *pixel));
    let mut spacing = 1;
    loop {
        let mut palette = fills.to_vec();
        let fits = common.iter().enumerate().all(|(rank, &pixel)| {
            let spacing = if rank < 24 { 1 } else { spacing };
            if palette.iter().all(|&kept| distance(kept, pixel) >= spacing) {
                palette.push(pixel);
            }
            palette.len() <= 256
        });
        if fits {
            return palette;
        }
        spacing *= 3;
    }
}

fn distance(a: Pixel, b: Pixel) -> i32 {
    let squared =
        |channel: usize| (a[channel] as i32 - b[channel] as i32) * (a[channel] as i32 - b[channel] as i32);
    squared(0) + squared(1) + squared(2) + squared(3)
}

fn straight([red, green, blue, alpha]: Pixel) -> [u8; 3] {
    let colour = PremultipliedColorU8::from_rgba(red, green, blue, alpha).map(|colour| colour.demultiply());
    colour.map_or([0; 3], |colour| [colour.red(), colour.green(), colour.blue()])
}
