//! Reads `templates.txt`, which explains its own notation, and writes its templates as smooth curves.

use std::sync::LazyLock;

use rand::seq::IndexedRandom;

use super::Stroke;
use super::hand::up_to;
use crate::data::random::Generator;

/// How far a knot strays, where a digit is 100 high.
const KNOT_JITTER: f64 = 5.0;
/// Straight pieces between two knots: each is a pixel or two long.
const PIECES: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum Step {
    Knot([f64; 2]),
    Corner([f64; 2]),
    Lift,
}

struct Template {
    label: Option<u8>,
    /// One after another. Each part is a list of alternatives.
    parts: Vec<Vec<Vec<Step>>>,
}

static TEMPLATES: LazyLock<Vec<Template>> = LazyLock::new(|| {
    let lines = include_str!("templates.txt").lines();
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(parse).collect()
});

fn parse(line: &str) -> Template {
    let (name, path) = line.split_once(':').expect("a template has a name");
    let steps = |text: &str| text.split_whitespace().map(parse_step).collect();
    let parts = path.split(['(', ')']).map(|part| part.split('/').map(steps).collect()).collect();
    Template { label: name[..1].parse().ok(), parts }
}

fn parse_step(word: &str) -> Step {
    let Some((x, y)) = word.trim_end_matches('!').split_once(',') else { return Step::Lift };
    let at = [x, y].map(|number| number.parse().expect("a knot is two numbers"));
    if word.ends_with('!') { Step::Corner(at) } else { Step::Knot(at) }
}

/// One way of writing this digit, or with no `label` some shape that is no digit.
pub(super) fn write(label: Option<u8>, random: &mut Generator) -> Vec<Stroke> {
    let candidates: Vec<_> = TEMPLATES.iter().filter(|template| template.label == label).collect();
    let template = candidates.choose(random).expect("every label has templates");
    let mut steps = Vec::new();
    for part in &template.parts {
        steps.extend(part.choose(random).expect("splitting gives at least one alternative"));
    }
    for step in &mut steps {
        if let Step::Knot(at) | Step::Corner(at) = step {
            *at = at.map(|coordinate| coordinate + up_to(KNOT_JITTER, random));
        }
    }
    follow(&steps)
}

/// The curves through these steps. At a corner one curve ends and the next begins.
pub(super) fn follow(steps: &[Step]) -> Vec<Stroke> {
    let (mut strokes, mut knots) = (Vec::new(), Vec::new());
    for &step in steps.iter().chain([&Step::Lift]) {
        match step {
            Step::Knot(at) => knots.push(at),
            Step::Corner(at) => {
                knots.push(at);
                strokes.push(spline(&std::mem::replace(&mut knots, vec![at])));
            }
            Step::Lift => strokes.push(spline(&std::mem::take(&mut knots))),
        }
    }
    strokes
}

/// Catmull–Rom: the cubic from b to c leaves b along (c − a) / 2 and reaches c along (d − b) / 2.
fn spline(knots: &[[f64; 2]]) -> Stroke {
    let mut points = Stroke::with_capacity(PIECES * knots.len());
    points.extend(knots.first());
    for i in 1..knots.len() {
        let around = [i.saturating_sub(2), i - 1, i, (i + 1).min(knots.len() - 1)].map(|i| knots[i]);
        points.extend((1..=PIECES).map(|piece| {
            let t = piece as f64 / PIECES as f64;
            [0, 1].map(|axis| {
                let [a, b, c, d] = around.map(|knot| knot[axis]);
                b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
            })
        }));
    }
    points
}
