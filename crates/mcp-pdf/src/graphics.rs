//! Everything on a page that is not text, as plain data, in points on the page as displayed.

use crate::content::Colour;
use crate::geometry::Rect;

/// A painted box up to this many points thick reads as a line and not as an area.
const THICKEST_RULE: f32 = 3.1;
/// A line is level or plumb if its ends differ by less than this many points.
const MOST_SLANT: f32 = 0.6;
/// An outline that is level or plumb for this share of its box's border is a box, however rounded.
const BOXY: f32 = 0.7;
/// Four sides and four corners of up to two curves each.
const MOST_BOX_STEPS: usize = 30;
/// How many points wide a check box is.
const CHECK_BOX: std::ops::Range<f32> = 5.0..16.0;
const BLACK: Colour = [0, 0, 0, 255];

/// The lines, fills and pictures of a page, each cut to what its clipping leaves visible.
#[derive(Clone, Debug, Default)]
pub struct Graphics {
    /// Level and plumb lines, whether stroked or filled, as boxes of their thickness.
    pub rules: Vec<Fill>,
    /// Filled areas of any outline, in the order in which they are painted.
    pub fills: Vec<Fill>,
    /// Where raster images are.
    pub images: Vec<Rect>,
    /// The box around each path that has curves or slanted lines.
    pub drawings: Vec<Rect>,
    /// How many outlines those paths have, such as curves and letters turned into outlines.
    pub shapes: usize,
    /// The stroked squares that are as small as a check box.
    pub squares: Vec<Rect>,
    /// The diagonal strokes that are as small as that.
    pub slashes: Vec<Rect>,
}

/// An area painted in one colour.
#[derive(Clone, Copy, Debug)]
pub struct Fill {
    /// The box around it.
    pub area: Rect,
    /// Its paint.
    pub colour: Colour,
}

/// One point of a path, and how the pen gets there.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Starts an outline.
    Move((f32, f32)),
    /// Ends a straight line.
    Line((f32, f32)),
    /// Steers or ends a curve.
    Curve((f32, f32)),
}

/// How a path is painted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Paint {
    /// The colour of its inside.
    pub fill: Option<Colour>,
    /// The colour of its outline.
    pub stroke: Option<Colour>,
    /// The thickness of its outline.
    pub width: f32,
}

impl Step {
    /// Where it is.
    pub fn point(&self) -> (f32, f32) {
        let (Self::Move(point) | Self::Line(point) | Self::Curve(point)) = *self;
        point
    }

    /// The box of the line that leads here from `before`, if that is level or plumb.
    fn straight_from(&self, before: &Self) -> Option<Rect> {
        let line = Rect::between(before.point(), self.point());
        let straight = thickness(&line) <= MOST_SLANT.min(line.width().max(line.height()) / 10.0);
        (matches!(self, Self::Line(_)) && straight).then_some(line)
    }
}

fn thickness(area: &Rect) -> f32 {
    area.width().min(area.height())
}

impl Graphics {
    /// Adds what a path paints within `clip`.
    pub fn add_path(&mut self, path: &[Step], paint: Paint, clip: Rect) {
        let (mut drawing, mut outer) = (None::<Rect>, None::<Rect>);
        for outline in path.chunk_by(|_, step| !matches!(step, Step::Move(_))) {
            let corners = outline.iter().map(|step| Rect::between(step.point(), step.point()));
            let Some(area) = Rect::around(corners).filter(|_| outline.len() > 1) else { continue };
            let sides = || outline.windows(2).filter_map(|pair| pair[1].straight_from(&pair[0]));
            let length: f32 = sides().map(|side| side.width() + side.height()).sum();
            let boxy = outline.len() <= MOST_BOX_STEPS
                && length > BOXY * 2.0 * (area.width() + area.height())
                || sides().count() + 1 == outline.len();
            let mut stroke = paint.stroke.map(|colour| (colour, paint.width));
            if let Some(colour) = paint.fill.filter(|_| outline.len() > 2) {
                let breadth = 2.0 * enclosed(outline) / length;
                if boxy
                    && outline.len() > 6
                    && thickness(&area) > 4.0 * breadth.max(THICKEST_RULE)
                    && breadth < THICKEST_RULE
                {
                    // One outline that runs along both sides of a border.
                    stroke = Some((colour, breadth));
                } else if let Some(outer) = outer.take().filter(|outer| is_border(outer, &area)) {
                    self.hollow(outer, area, colour, clip);
                } else {
                    outer = self.add_area(area, colour, clip).then_some(area);
                }
            }
            if let Some((colour, width)) =
                stroke.filter(|_| boxy || outline.len() <= MOST_BOX_STEPS)
            {
                sides().for_each(|side| self.add_stroke(side, width, colour, clip));
            }
            if paint.stroke.is_some() && is_check_box(&area) && clip.contains(area.centre()) {
                match outline.len() {
                    2 => self.slashes.push(area),
                    _ if boxy => self.squares.push(area),
                    _ => {}
                }
            }
            // Borders are often filled with mitred ends, which makes no drawing of them.
            let mitred = outline.len() <= 5 && thickness(&area) <= THICKEST_RULE;
            if paint.fill.or(paint.stroke).is_some() && !boxy && !mitred {
                let Some(area) = area.within(&clip) else { continue };
                drawing = Some(drawing.map_or(area, |drawing| drawing.union(&area)));
                self.shapes += 1;
            }
        }
        self.drawings.extend(drawing);
    }

    /// Adds a box of one colour.
    pub fn add_fill(&mut self, area: Rect, colour: Colour, clip: Rect) {
        self.add_area(area, colour, clip);
    }

    /// Adds a raster image. Some typesetters draw their rules as images of one pixel.
    pub fn add_image(&mut self, area: Rect, clip: Rect) {
        match area.within(&clip) {
            Some(area) if thickness(&area) > THICKEST_RULE / 2.0 => self.images.push(area),
            _ => self.add_fill(area, BLACK, clip),
        }
    }

    /// Adds a box as a rule or a fill, and tells whether it became a fill.
    fn add_area(&mut self, area: Rect, colour: Colour, clip: Rect) -> bool {
        let Some(area) = area.within(&clip) else { return false };
        let thick = thickness(&area) > THICKEST_RULE;
        if thick { &mut self.fills } else { &mut self.rules }.push(Fill { area, colour });
        thick
    }

    fn add_stroke(&mut self, line: Rect, width: f32, colour: Colour, clip: Rect) {
        let (x, y) = if line.width() > line.height() { (0.0, 0.5) } else { (0.5, 0.0) };
        let (x, y) = (x * width, y * width);
        if line.width().max(line.height()) > 0.0 {
            let area = Rect::new(line.left - x, line.top - y, line.right + x, line.bottom + y);
            self.add_fill(area, colour, clip);
        }
    }

    /// Replaces the last fill, `outer`, by the four rules that are left of it around a hole.
    fn hollow(&mut self, outer: Rect, hole: Rect, colour: Colour, clip: Rect) {
        self.fills.pop();
        let (outer, hole) = if outer.area() < hole.area() { (hole, outer) } else { (outer, hole) };
        for side in [
            Rect { right: hole.left, ..outer },
            Rect { bottom: hole.top, ..outer },
            Rect { left: hole.right, ..outer },
            Rect { top: hole.bottom, ..outer },
        ] {
            self.add_fill(side, colour, clip);
        }
    }

    /// The same graphics with every box moved by `to`.
    pub fn mapped(&self, to: impl Fn(Rect) -> Rect) -> Self {
        let fills = |all: &[Fill]| all.iter().map(|f| Fill { area: to(f.area), ..*f }).collect();
        let boxes = |all: &[Rect]| all.iter().copied().map(&to).collect();
        Self {
            rules: fills(&self.rules),
            fills: fills(&self.fills),
            images: boxes(&self.images),
            drawings: boxes(&self.drawings),
            shapes: self.shapes,
            squares: boxes(&self.squares),
            slashes: boxes(&self.slashes),
        }
    }
}

fn is_check_box(area: &Rect) -> bool {
    CHECK_BOX.contains(&area.width()) && (area.width() - area.height()).abs() < MOST_SLANT
}

/// Whether two outlines of one path are the outside and the inside of a thin border.
fn is_border(a: &Rect, b: &Rect) -> bool {
    let margins = [b.left - a.left, b.top - a.top, a.right - b.right, a.bottom - b.bottom];
    a != b && margins.iter().all(|margin| margin.abs() <= THICKEST_RULE)
}

/// The area within an outline, by the shoelace formula.
fn enclosed(outline: &[Step]) -> f32 {
    let (x, y) = outline[0].point();
    let cross = |pair: &[Step]| {
        let (a, b) = (pair[0].point(), pair[1].point());
        (a.0 - x) * (b.1 - y) - (b.0 - x) * (a.1 - y)
    };
    outline.windows(2).map(cross).sum::<f32>().abs() / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: Rect = Rect::new(0.0, 0.0, 600.0, 800.0);
    const FILLED: Paint = Paint { fill: Some(BLACK), stroke: None, width: 0.0 };
    const STROKED: Paint = Paint { fill: None, stroke: Some(BLACK), width: 1.0 };

    fn outline(left: f32, top: f32, right: f32, bottom: f32) -> Vec<Step> {
        let corners = [(right, top), (right, bottom), (left, bottom), (left, top)];
        [Step::Move((left, top))].into_iter().chain(corners.map(Step::Line)).collect()
    }

    /// How many rules, fills and drawings a path makes.
    fn counts(path: &[Step], paint: Paint) -> [usize; 3] {
        let mut graphics = Graphics::default();
        graphics.add_path(path, paint, PAGE);
        [graphics.rules.len(), graphics.fills.len(), graphics.drawings.len()]
    }

    #[test]
    fn a_box_is_four_rules_a_fill_or_one_rule_by_how_it_is_painted() {
        assert_eq!(counts(&outline(10.0, 10.0, 90.0, 50.0), STROKED), [4, 0, 0]);
        assert_eq!(counts(&outline(10.0, 10.0, 90.0, 50.0), FILLED), [0, 1, 0]);
        assert_eq!(counts(&outline(10.0, 10.0, 90.0, 10.5), FILLED), [1, 0, 0]);
    }

    #[test]
    fn a_fill_with_a_hole_of_nearly_its_size_is_a_border() {
        let path = [outline(10.0, 10.0, 90.0, 50.0), outline(11.0, 11.0, 89.0, 49.0)].concat();
        assert_eq!(counts(&path, FILLED), [4, 0, 0]);
    }

    #[test]
    fn a_slanted_line_is_a_drawing() {
        assert_eq!(counts(&[Step::Move((0.0, 0.0)), Step::Line((50.0, 30.0))], STROKED), [0, 0, 1]);
    }

    #[test]
    fn only_what_the_clip_leaves_is_kept() {
        let mut graphics = Graphics::default();
        graphics.add_image(Rect::new(500.0, 0.0, 700.0, 100.0), PAGE);
        graphics.add_image(Rect::new(650.0, 0.0, 700.0, 100.0), PAGE);
        assert_eq!(graphics.images, [Rect::new(500.0, 0.0, 600.0, 100.0)]);
        assert!(graphics.rules.is_empty());
    }
}
