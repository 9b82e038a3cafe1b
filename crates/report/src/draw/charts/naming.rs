//! Finds each spot of a scatter plot a place for its name.

use super::graph::Graph;
use crate::draw::canvas::text::VALUE;
use crate::draw::canvas::{Anchor, CENTRE, Fonts, MUTED, Pen, Point, Rect};
use crate::figure::Spot;

pub(super) const RADIUS: f64 = 2.4;
/// Where a name may go, best first: which of its points faces the spot.
const PLACES: [Anchor; 8] =
    [(1.0, 1.0), (0.0, 0.0), (0.0, 0.5), (1.0, 0.5), (0.5, 1.0), (0.5, 0.0), (0.0, 1.0), (1.0, 0.0)];
/// How much further off a name may go, at the end of a line.
const REACHES: [f64; 8] = [5.0, 9.0, 14.0, 20.0, 28.0, 38.0, 50.0, 65.0];
/// A name is tried on narrower lines before it is moved further off.
const WIDTHS: [f64; 2] = [80.0, 45.0];
/// In a cloud of more spots than this, the few names that fit would be no guide.
pub(super) const MOST_NAMED: usize = 250;
const LEADER_PEN: Pen = Pen::solid(MUTED, 0.4);

/// What is on a panel so far, by its place on the page.
pub(super) struct Names {
    within: Rect,
    dots: Vec<Point>,
    /// Spots, whiskers and lines, which no name may cover.
    drawn: Vec<Rect>,
    written: Vec<Rect>,
}

impl Names {
    pub(super) fn new(graph: &Graph, spots: &[&Spot], frontier: &[Point]) -> Self {
        let dots: Vec<Point> = spots.iter().map(|spot| graph.at(spot.at())).collect();
        let whisker = |spot: &&Spot| {
            Rect::between(graph.at((spot.x, spot.y.low)), graph.at((spot.x, spot.y.high))).grown(1.0)
        };
        let drawn = (dots.iter().map(|&dot| Rect::at(dot, CENTRE, 2.0 * RADIUS, 2.0 * RADIUS)))
            .chain(spots.iter().map(whisker))
            .chain(frontier.windows(2).flat_map(|pair| dotted(graph.at(pair[0]), graph.at(pair[1]))))
            .collect();
        Self {
            within: Rect { bottom: graph.frame.bottom - 0.1, ..graph.inner().grown(3.0) },
            dots,
            drawn,
            written: Vec::new(),
        }
    }

    /// First the names with room beside their spots, then with `leaders` the rest. Returns how many are left.
    pub(super) fn write(
        &mut self,
        graph: &mut Graph,
        fonts: &Fonts,
        spots: &[&Spot],
        leaders: bool,
    ) -> Option<usize> {
        let mut waiting: Vec<&Spot> =
            spots.iter().copied().filter(|spot| !spot.label.trim().is_empty()).collect();
        if leaders && waiting.len() > MOST_NAMED {
            return Some(waiting.len());
        }
        let reaches = [0.0].into_iter().chain(REACHES.into_iter().filter(|_| leaders));
        for (reach, width) in reaches.flat_map(|reach| WIDTHS.map(|width| (reach, width))) {
            for spot in std::mem::take(&mut waiting) {
                let (value, dot, name) =
                    (spot.at(), graph.at(spot.at()), fonts.wrap(&spot.label, VALUE, width, 3));
                let beside = |anchor: Anchor| {
                    let gap =
                        2.0 * (RADIUS + reach) + if anchor.0 == 0.5 || anchor.1 == 0.5 { 5.0 } else { 1.5 };
                    let offset = ((0.5 - anchor.0) * gap, (0.5 - anchor.1) * gap);
                    let end = (dot.0 + offset.0, dot.1 + offset.1);
                    (anchor, offset, end, Rect::at(end, anchor, name.width(), name.height()))
                };
                let found = PLACES.into_iter().map(beside).find(|&(_, _, end, bounds)| {
                    self.is_free(bounds)
                        && if reach > 0.0 {
                            self.can_join(dot, end)
                        } else {
                            !leaders || self.is_nearest(dot, bounds)
                        }
                });
                let Some((anchor, offset, end, bounds)) =
                    found.filter(|_| !name.broken || width == WIDTHS[0])
                else {
                    waiting.push(spot);
                    continue;
                };
                graph.clear(Rect { left: bounds.left - 1.0, right: bounds.right + 1.0, ..bounds });
                if reach > 0.0 {
                    graph.leader(value, offset, RADIUS + 0.8, LEADER_PEN)?;
                    self.drawn.extend(dotted(dot, end));
                }
                graph.label(&name, value, offset, anchor)?;
                self.written.push(bounds);
            }
        }
        Some(waiting.len())
    }

    fn is_free(&self, bounds: Rect) -> bool {
        // Two names in a row need more than a space between them.
        let spaced = Rect { left: bounds.left - 4.0, right: bounds.right + 4.0, ..bounds.grown(1.0) };
        self.within.holds(bounds)
            && !self.written.iter().any(|text| text.overlaps(spaced))
            && !self.drawn.iter().any(|shape| shape.overlaps(bounds))
    }

    /// With no line to it, a name must be plainly nearer to its own spot than to any other.
    fn is_nearest(&self, dot: Point, bounds: Rect) -> bool {
        let from = |(x, y): Point| {
            apart((x, y), (x.clamp(bounds.left, bounds.right), y.clamp(bounds.top, bounds.bottom)))
        };
        self.dots.iter().all(|&other| other == dot || from(other) > from(dot) + 1.5)
    }

    /// A line must not pass for a whisker, cross a name, or touch a spot on its way.
    fn can_join(&self, dot: Point, end: Point) -> bool {
        let is_clear = |step: Rect| {
            let touches = |&other: &Point| {
                apart(other, step.centre()) < (RADIUS + 1.0).min(apart(dot, step.centre()) - 0.1)
            };
            !self.written.iter().any(|text| text.overlaps(step)) && !self.dots.iter().any(touches)
        };
        dot.0 != end.0 && dotted(dot, end).all(is_clear)
    }
}

fn apart(from: Point, to: Point) -> f64 {
    (to.0 - from.0).hypot(to.1 - from.1)
}

/// Small squares along a line.
fn dotted(from: Point, to: Point) -> impl Iterator<Item = Rect> {
    let steps = (apart(from, to) / 3.0).ceil().max(1.0);
    (0..steps as u32).map(move |step| {
        let share = f64::from(step) / steps;
        Rect::at((from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share), CENTRE, 1.5, 1.5)
    })
}
