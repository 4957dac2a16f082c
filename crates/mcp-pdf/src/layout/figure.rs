//! Finds the pictures and charts of a page: groups of images or of drawn shapes with little text.

use std::collections::BTreeSet;

use super::Word;
use super::table::Grid;
use crate::content::Graphics;
use crate::geometry::Rect;

/// The page is studied as this many tiles each way. Marks on neighbouring tiles belong together.
const TILES: usize = 96;
/// Anything with a shorter side, in points, is an icon or an ornament.
const SMALLEST: f32 = 36.0;
/// A formula that is drawn as a picture is at least this many points high.
const LOWEST: f32 = 8.0;
/// One that is drawn as outlines has at least so many.
const FEWEST_OUTLINES: usize = 3;
/// Neighbours are two figures if one box around both would be this much more covered by text.
const STRAY_TEXT: f32 = 0.03;
/// A figure's shadow may reach this many points into the next.
const SHADOW: f32 = 12.0;
/// An area with more of it under text than this is the text's backdrop.
const MOST_TEXT: f32 = 0.18;
/// The shapes of a drawing spread over at least this share of it.
const LEAST_SPREAD: f32 = 0.15;
/// The long curves of a chart cover at least this share of it.
const LEAST_PLOTTED: f32 = 0.05;
/// A table has at most so many different icons.
const MOST_ICONS: usize = 8;
/// The walls of a table or a form come in at most so many lengths.
const MOST_LENGTHS: usize = 5;
/// An area that takes up this share of the page is its background.
const BACKGROUND: f32 = 0.85;
/// What stays within this share of the page's top or bottom is a letterhead.
const MARGIN: f32 = 0.12;
/// How far from a chart the figures on its axes may stand, in points.
const LABEL_REACH: f32 = 12.0;
/// A page has at most so many figures, the largest.
const MOST_FIGURES: usize = 48;

/// Where the figures are, in points.
pub fn find(words: &[Word], graphics: &Graphics, tables: &[Grid], page: Rect) -> Vec<Rect> {
    if graphics.images.is_empty() && !may_draw(graphics) {
        return Vec::new();
    }
    let text = Tiles::text(page, words);
    let images = graphics.images.iter().filter(|area| is_bare(area, &text));
    let images: Vec<_> = images.map(|&area| (area, Mark::Image)).collect();
    let mut figures: Vec<Rect> = groups(&images, &text).into_iter().map(|it| it.area).collect();
    let (drawn, frames): (Vec<_>, Vec<_>) =
        drawn(graphics, tables, &text).partition(|group| group.depicts(&text));
    let framed = |area: Rect| {
        frames.iter().map(|it| it.area).find(|frame| frame.union(&area) == *frame).unwrap_or(area)
    };
    figures.extend(drawn.iter().take(MOST_FIGURES).map(|it| labelled(framed(it.area), words)));
    let letterhead =
        |it: &Rect| it.bottom < MARGIN * page.bottom || it.top > (1.0 - MARGIN) * page.bottom;
    let tabled = |it: &Rect| tables.iter().any(|table| table.area.touches(it));
    figures.retain(|it| !letterhead(it) && (is_large(it) || is_display(it, &text) && !tabled(it)));
    merged(figures).into_iter().filter_map(|figure| figure.within(&page)).collect()
}

/// Where curves or bars are plotted, whose grid lines and labels are no table.
pub fn charts(words: &[Word], graphics: &Graphics, page: Rect) -> Vec<Rect> {
    if !may_draw(graphics) {
        return Vec::new();
    }
    let text = Tiles::text(page, words);
    let charts = drawn(graphics, &[], &text).filter(|it| is_large(&it.area) && it.is_chart(&text));
    charts.take(MOST_FIGURES).map(|chart| chart.area.grown(2.0 * LABEL_REACH)).collect()
}

fn may_draw(graphics: &Graphics) -> bool {
    !graphics.drawings.is_empty() || graphics.fills.len() >= 3
}

fn is_large(area: &Rect) -> bool {
    area.width().min(area.height()) >= SMALLEST
}

/// Whether an area takes the place of a line of text, as the picture of a formula does.
fn is_display(area: &Rect, text: &Tiles) -> bool {
    let line = Rect { left: area.left - SMALLEST, right: area.right + SMALLEST, ..*area };
    area.width() >= SMALLEST && area.height() >= LOWEST && text.sum(&line) == 0.0
}

/// Whether an area has too little text on it to be that text's backdrop.
fn is_bare(area: &Rect, text: &Tiles) -> bool {
    let background = area.area() > BACKGROUND * text.page.area();
    text.sum(area) <= if background { 0.0 } else { MOST_TEXT * area.area() }
}

/// The groups of lines and shapes, outside `tables`, that have little text on them.
fn drawn(graphics: &Graphics, tables: &[Grid], text: &Tiles) -> impl Iterator<Item = Group> {
    let page = text.page;
    let tabled = Tiles::covered(page, tables.iter().map(|table| table.area));
    let marks = (graphics.drawings.iter().map(|&area| (area, Mark::Drawing)))
        .chain(graphics.fills.iter().map(|fill| (fill.area, Mark::Fill)))
        .chain(graphics.rules.iter().map(|rule| (rule.area, Mark::Rule)));
    let counts = |(area, mark): &(Rect, Mark)| {
        let length = (area.width() / page.width()).max(area.height() / page.height());
        let decorates = match mark {
            Mark::Drawing => area.area() > BACKGROUND * page.area(),
            _ => length > BACKGROUND,
        };
        !decorates && tabled.at(area.centre()) == 0.0 && (!is_large(area) || is_bare(area, text))
    };
    let groups = groups(&marks.filter(counts).collect::<Vec<_>>(), text).into_iter();
    groups.filter(|Group { area, .. }| {
        (is_large(area) || is_display(area, text)) && is_bare(area, text)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Image,
    Drawing,
    Fill,
    Rule,
}

/// Marks that lie together.
struct Group {
    area: Rect,
    marks: Vec<(Rect, Mark)>,
}

impl Group {
    fn of(&self, kind: Mark) -> impl Iterator<Item = Rect> {
        self.marks.iter().filter(move |(_, mark)| *mark == kind).map(|(area, _)| *area)
    }

    /// Parts with the marks beyond a clear gap, if they only share a box by taking text into it,
    /// as figures of unlike height in neighbouring columns do.
    fn part(&mut self, text: &Tiles) -> Option<Self> {
        let all = text.sum(&self.area);
        let most = all - STRAY_TEXT * self.area.area();
        if most < 0.0 || !is_large(&self.area) {
            return None;
        }
        let ways: [fn(&Rect) -> Rect; 2] = [|it| *it, Rect::transposed];
        ways.into_iter().find_map(|turned| {
            self.marks.sort_by(|a, b| turned(&a.0).left.total_cmp(&turned(&b.0).left));
            let areas = self.marks.iter().map(|mark| mark.0);
            let (before, mut after) = (unions(areas.clone()), unions(areas.rev()));
            after.reverse();
            let at = (1..self.marks.len()).find(|&at| {
                let (near, far) = (&before[at - 1], &after[at]);
                turned(near).right <= turned(far).left + SHADOW
                    && is_large(near)
                    && is_large(far)
                    && text.sum(near) + text.sum(far) < most
            })?;
            let (near, edge) = (turned(&before[at - 1]), turned(&after[at]).left);
            let right = if near.right > edge { edge - SHADOW } else { near.right };
            self.area = turned(&Rect { right, ..near });
            Some(Self { area: after[at], marks: self.marks.split_off(at) })
        })
    }

    /// Whether it shows something, and is not the boxes of a form or a frame for text.
    fn depicts(&self, text: &Tiles) -> bool {
        let area = self.area;
        if !is_large(&area) {
            return self.of(Mark::Drawing).count() >= FEWEST_OUTLINES;
        }
        let rounds_corner = |it: &Rect| {
            let flush = |a: f32, b: f32| a.abs().min(b.abs()) < 2.0;
            !is_large(it)
                && flush(it.left - area.left, it.right - area.right)
                && flush(it.top - area.top, it.bottom - area.bottom)
        };
        let shapes = || self.of(Mark::Drawing).filter(|it| !rounds_corner(it));
        let blank = |it: Rect| text.sum(&it) < it.area() * MOST_TEXT / 4.0;
        Rect::around(shapes()).is_some_and(|all| all.area() > LEAST_SPREAD * area.area())
            && (shapes().count() >= 3 || shapes().any(blank))
            || self.has_bars()
            || self.is_line_art(text)
    }

    /// Whether it has long curves, bars, or pieces of curves that are too varied to be icons.
    fn is_chart(&self, text: &Tiles) -> bool {
        let curves =
            self.of(Mark::Drawing).filter(|it| it.width().max(it.height()) > SMALLEST / 2.0);
        let sizes = self.of(Mark::Drawing).map(|it| (it.width() as u32, it.height() as u32));
        curves.map(|it| it.area()).sum::<f32>() > LEAST_PLOTTED * self.area.area()
            || sizes.collect::<BTreeSet<_>>().len() > MOST_ICONS
            || self.has_bars()
            || self.is_line_art(text)
    }

    /// Whether it is plumb lines of many lengths with hardly any text, as outlined bars are.
    fn is_line_art(&self, text: &Tiles) -> bool {
        let plumb = self.of(Mark::Rule).filter(|it| it.height() > it.width());
        let lengths: BTreeSet<_> = plumb.map(|it| (it.height() / 3.0) as u32).collect();
        lengths.len() > MOST_LENGTHS && text.sum(&self.area) < MOST_TEXT / 4.0 * self.area.area()
    }

    /// Whether three or more fills are equally thick, start on one line and differ in length.
    fn has_bars(&self) -> bool {
        let bar = |way: u8, base: f32, thick: f32, long: f32| {
            ((way, base.round() as i32, (thick / 2.0).round() as i32), (long / 2.0).round() as i32)
        };
        let both = |it: Rect| {
            [bar(0, it.bottom, it.width(), it.height()), bar(1, it.left, it.height(), it.width())]
        };
        let mut bars: Vec<_> = self.of(Mark::Fill).flat_map(both).collect();
        bars.sort_unstable();
        bars.dedup();
        bars.chunk_by(|a, b| a.0 == b.0).any(|bars| bars.len() >= 3)
    }
}

/// The box around the first area, around the first two, and so on.
fn unions(areas: impl Iterator<Item = Rect>) -> Vec<Rect> {
    let grow =
        |all: &mut Option<Rect>, area: Rect| Some(*all.insert(all.unwrap_or(area).union(&area)));
    areas.scan(None, grow).collect()
}

/// A drawing's area with the words that reach into it and the figures along its axes.
fn labelled(area: Rect, words: &[Word]) -> Rect {
    let lettered = |word: &Word| word.text.contains(char::is_alphabetic);
    let is_label = |&(at, word): &(usize, &Word)| {
        // The number of a caption, or one in a sentence, follows a word.
        let follows = |before: &Word| {
            lettered(before)
                && before.area.grown(word.size).touches(&word.area)
                && before.area.right <= word.area.left
        };
        word.area.touches(&area)
            || word.area.touches(&area.grown(LABEL_REACH))
                && !lettered(word)
                && !words[..at].last().is_some_and(follows)
    };
    words.iter().enumerate().filter(is_label).fold(area, |area, (_, word)| area.union(&word.area))
}

/// The largest figures, with those that overlap made one.
fn merged(mut figures: Vec<Rect>) -> Vec<Rect> {
    figures.sort_by(|a, b| b.area().total_cmp(&a.area()));
    figures.truncate(MOST_FIGURES);
    let mut kept: Vec<Rect> = Vec::new();
    for mut figure in figures {
        while let Some(at) = kept.iter().position(|other| other.shared_area(&figure) > 0.0) {
            figure = figure.union(&kept.swap_remove(at));
        }
        kept.push(figure);
    }
    kept
}

/// The marks that lie together, each group with the box around it.
fn groups(marks: &[(Rect, Mark)], text: &Tiles) -> Vec<Group> {
    if marks.is_empty() {
        return Vec::new();
    }
    let covered = Tiles::covered(text.page, marks.iter().map(|mark| mark.0));
    let mut owners = vec![None; covered.values.len()];
    let mut groups: Vec<Group> = Vec::new();
    for &mark in marks {
        let start = covered.index(mark.0.centre());
        let owner = owners[start].unwrap_or(groups.len());
        if owner == groups.len() {
            groups.push(Group { area: mark.0, marks: Vec::new() });
            let mut open = vec![start];
            while let Some(at) = open.pop() {
                if covered.values[at] > 0.0 && owners[at].replace(owner).is_none() {
                    open.extend([at - 1, at + 1, at - Tiles::SIDE, at + Tiles::SIDE]);
                }
            }
        }
        groups[owner].area = groups[owner].area.union(&mark.0);
        groups[owner].marks.push(mark);
    }
    let parted: Vec<Group> = groups.iter_mut().filter_map(|group| group.part(text)).collect();
    groups.extend(parted);
    groups
}

/// A number for each tile of the page, with a border of empty tiles. Time is linear in the marks.
struct Tiles {
    page: Rect,
    values: Vec<f32>,
}

impl Tiles {
    const SIDE: usize = TILES + 2;

    /// For each tile, the area of the words on it, above it and to the left of it.
    fn text(page: Rect, words: &[Word]) -> Self {
        let mut tiles = Self::empty(page);
        for word in words {
            let at = tiles.index(word.area.centre());
            tiles.values[at] += word.area.area().round();
        }
        tiles.accumulated()
    }

    /// For each tile, how many of the boxes touch it.
    fn covered(page: Rect, boxes: impl Iterator<Item = Rect>) -> Self {
        let mut tiles = Self::empty(page);
        for area in boxes {
            for (at, sign) in tiles.corners(&area) {
                tiles.values[at] += sign;
            }
        }
        tiles.accumulated()
    }

    fn empty(page: Rect) -> Self {
        Self { page, values: vec![0.0; Self::SIDE * Self::SIDE] }
    }

    fn accumulated(mut self) -> Self {
        for row in 1..Self::SIDE {
            let mut sum = 0.0;
            for at in row * Self::SIDE..(row + 1) * Self::SIDE {
                sum += self.values[at];
                self.values[at] = sum + self.values[at - Self::SIDE];
            }
        }
        self
    }

    fn index(&self, (x, y): (f32, f32)) -> usize {
        let tile = |share: f32| ((share * TILES as f32) as usize).min(TILES - 1) + 1;
        tile(y / self.page.bottom) * Self::SIDE + tile(x / self.page.right)
    }

    /// The first tile of a box and those just past its other corners, with alternating signs.
    fn corners(&self, area: &Rect) -> [(usize, f32); 4] {
        [
            (self.index((area.left, area.top)), 1.0),
            (self.index((area.right, area.top)) + 1, -1.0),
            (self.index((area.left, area.bottom)) + Self::SIDE, -1.0),
            (self.index((area.right, area.bottom)) + Self::SIDE + 1, 1.0),
        ]
    }

    fn at(&self, point: (f32, f32)) -> f32 {
        self.values[self.index(point)]
    }

    /// How much [`Self::text`] is in an area.
    fn sum(&self, area: &Rect) -> f32 {
        self.corners(area).iter().map(|(at, sign)| sign * self.values[at - Self::SIDE - 1]).sum()
    }
}
