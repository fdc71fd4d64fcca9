//! One image on its way through a whole model, whatever its kind.

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::gaps::Hole;
use super::reading::brightness;
use super::refusal::{Refusal, up_to};
use super::tiles::Tiles;
use crate::data::{Corruption, Noise};
use crate::kernels::{Matrix, Scratch};
use crate::model::{Dense, network};
use crate::train::{Damage, Trained};

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct FlowOptions {
    /// The pixels that are not zero here are blanked.
    #[serde(default, with = "serde_bytes")]
    #[tsify(optional, type = "Uint8Array")]
    pub erased: Option<Vec<u8>>,
    /// Its noise is the same for every model.
    #[tsify(optional)]
    pub corruption: Option<Corruption>,
    /// Goes up through this many of the pre-trained autoencoders and down again, and not through the network.
    #[tsify(optional)]
    pub depth: Option<usize>,
    /// For a diffusion model that takes one. Other models pass it over.
    #[tsify(optional)]
    pub label: Option<u8>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct FlowLayer {
    pub units: usize,
    /// From 0 to 255, over the layer's range.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    pub values: Vec<u8>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Flow {
    pub clean: Tiles,
    pub corrupted: Tiles,
    /// The hidden layers, in the order that the image meets them.
    pub layers: Vec<FlowLayer>,
    /// Which of them is the waist, or the last below a classifier's head.
    pub code: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restored: Option<Tiles>,
    /// ‖restored − clean‖²
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<f32>,
    /// The same, over the erased pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hole_error: Option<f32>,
    /// A classifier's, for each of its classes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probabilities: Option<Vec<f32>>,
}

/// `blank` is what a mask leaves, unless that is black.
pub fn flow(
    trained: &Trained,
    pixels: &[u8],
    options: &FlowOptions,
    blank: Option<ArrayView1<f32>>,
) -> Result<Flow, Refusal> {
    let clean = trained.input(pixels)?;
    let hole = options.erased.as_ref().map(|erased| Hole::new(erased, pixels.len())).transpose()?;
    let mut x = clean.clone();
    hole.inspect(|hole| hole.cut(&mut x, blank));
    if let Some(corruption @ Corruption { kind, level, .. }) = options.corruption {
        let most = if kind == Noise::Gaussian { 100.0 } else { 1.0 };
        if !(0.0..=most).contains(&level) {
            return Err(Refusal::Level { level, most });
        }
        Damage { corruption, blank: blank.map(|blank| blank.to_owned()) }.apply(0, &mut x);
    }

    let (layers, depth) = path(trained, options.depth)?;
    let mut scratch = Scratch::default();
    let mut outputs: Vec<Matrix> = match trained.model.denoiser() {
        Some(denoiser) => {
            let label = options.label.filter(|_| denoiser.takes_labels());
            let class = label.map(|label| trained.class_asked(label)).transpose()?;
            let a = denoiser.forward(x.view(), class.as_ref().map(std::slice::from_ref), &mut scratch.room());
            (0..layers.len()).map(|l| a.at(l).to_owned()).collect()
        }
        None => network::forward(&layers, x.view(), &mut scratch.room()).outputs.to_vec(),
    };
    let mut last = outputs.pop().expect("a model has an output");
    let shown =
        |(layer, a): (&Dense, &Matrix)| FlowLayer { units: a.len(), values: brightness(layer.activation, a) };
    let mut flow = Flow {
        clean: trained.tiles(clean.view()),
        corrupted: trained.tiles(x.view()),
        layers: layers.iter().zip(&outputs).map(shown).collect(),
        code: depth.saturating_sub(1),
        restored: None,
        error: None,
        hole_error: None,
        probabilities: None,
    };
    if options.depth.is_none() && trained.model.classifier().is_some() {
        trained.plan.recipe.class_loss().to_probabilities(&mut last);
        flow.probabilities = Some(last.into_iter().collect());
    } else {
        flow.restored = Some(trained.tiles(last.view()));
        flow.error = Some((&last - &clean).pow2().sum());
        flow.hole_error = hole.map(|hole| hole.squared_error(last.row(0), clean.row(0)));
    }
    Ok(flow)
}

/// Every layer from the input to the output, and how many of them encode.
fn path(trained: &Trained, depth: Option<usize>) -> Result<(Vec<Dense>, usize), Refusal> {
    let (model, depth) = match depth {
        None if !trained.model.network.is_empty() => {
            return Ok((trained.model.network.clone(), trained.plan.recipe.layers.len()));
        }
        None => (trained.model.clone(), trained.model.stack.len()),
        Some(depth) => (trained.stack_alone().ok_or(Refusal::NoPretraining)?.model, depth),
    };
    up_to(&model.stack, depth)?;
    Ok(([model.encoders(depth), model.decoders(depth)].concat(), depth))
}
