//! A table set as a book sets it: three rules, no boxes, and numbers flush right.

use plotters::style::BLACK;

use super::page::{MARGIN, Page};
use crate::draw::canvas::text::{BODY, Block, HEADING, NOTE, most};
use crate::draw::canvas::{INK, Pen, Rect};
use crate::figure::Listing;

const PAD: f64 = 5.0;

pub(super) fn draw(page: &mut Page, listing: &Listing) -> Option<()> {
    let (fonts, rows) = (page.fonts.clone(), &listing.rows);
    let numeric: Vec<bool> = (0..listing.header.len()).map(|column| listing.is_numeric(column)).collect();
    let widths = widths(page, listing)?;
    let right = MARGIN + widths.iter().map(|width| width + 2.0 * PAD).sum::<f64>();
    let rule = |page: &mut Page, width: f64| {
        page.scene().path(vec![(MARGIN, page.top), (right, page.top)], Pen::solid(INK, width));
    };
    let row = |page: &mut Page, blocks: Vec<Block>, down: f64, shaded: bool| {
        let height = most(blocks.iter().map(Block::height)) + 4.5;
        if shaded {
            page.scene().area(
                Rect::between((MARGIN, page.top), (right, page.top + height)).corners(),
                BLACK,
                0.05,
            );
        }
        let mut left = MARGIN + PAD;
        for (column, (block, width)) in blocks.iter().zip(&widths).enumerate() {
            let across = if numeric[column] { 1.0 } else { 0.0 };
            let at = (left + across * width, page.top + 2.25 + down * (height - 4.5));
            page.scene().write(block, at, (across, down));
            left += width + 2.0 * PAD;
        }
        page.top += height;
    };

    rule(page, 0.8);
    let header = listing.header.iter().zip(&widths).map(|(name, &width)| fonts.wrap(name, HEADING, width, 5));
    row(page, header.collect(), 1.0, false);
    rule(page, 0.4);
    for (place, entries) in rows.iter().enumerate() {
        let blocks =
            entries.iter().zip(&widths).map(|(entry, &width)| fonts.wrap(&entry.text, BODY, width, 8));
        row(page, blocks.collect(), 0.5, place % 2 == 1 && rows.len() > 3);
    }
    rule(page, 0.8);
    page.top += 3.0;
    page.paragraph(&fonts.wrap(&listing.note, NOTE, page.inner_width(), 4), 0.0);
    Some(())
}

/// Each column gets what its numbers and longest words need, then a share of what is left.
fn widths(page: &Page, listing: &Listing) -> Option<Vec<f64>> {
    const LONGEST_WORD: f64 = 90.0;
    let fonts = &page.fonts;
    let need = |(column, name): (usize, &String)| {
        let entries = listing.rows.iter().filter_map(|row| row.get(column));
        let texts: Vec<_> =
            entries.map(|entry| (entry.text.as_str(), BODY)).chain([(name.as_str(), HEADING)]).collect();
        let words =
            texts.iter().flat_map(|&(text, style)| text.split(' ').take(40).map(move |word| (word, style)));
        let least = most(words.map(|(word, style)| fonts.line(word, style).width())).min(LONGEST_WORD);
        (least, most(texts.iter().map(|&(text, style)| fonts.line(text, style).width())).max(least))
    };
    let needs: Vec<(f64, f64)> = listing.header.iter().enumerate().map(need).collect();
    let count = needs.len() as f64;
    let (least, full) = needs.iter().fold((0.0, 0.0), |sum, need| (sum.0 + need.0, sum.1 + need.1));
    let room = Some(page.inner_width() - 2.0 * PAD * count).filter(|&room| room >= least)?;
    let width = |&(own_least, own_full): &(f64, f64)| match full <= room {
        true => own_full + (room - full) / count,
        false => own_least + (own_full - own_least) * (room - least) / (full - least),
    };
    Some(needs.iter().map(width).collect())
}
