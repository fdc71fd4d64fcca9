//! Every field of a recipe, in the order of a form. A test holds this against what the parser accepts.

use serde::Serialize;
use tsify::Tsify;

use FieldKind::{Flag, List, Number, Text, Words};

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FieldKind {
    Number,
    Flag,
    List,
    Text,
    /// One of these.
    #[serde(untagged)]
    Words(&'static [&'static str]),
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct RecipeField {
    /// Within its part of the recipe, such as `corruption.level`.
    pub path: String,
    #[tsify(type = "'number' | 'flag' | 'list' | 'text' | string[]")]
    pub kind: FieldKind,
}

/// A part lists no field or word that is always refused there.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct RecipeFields {
    pub data: Vec<RecipeField>,
    /// Of each entry of `layers`.
    pub layer: Vec<RecipeField>,
    pub pretrain: Vec<RecipeField>,
    pub head: Vec<RecipeField>,
    pub finetune: Vec<RecipeField>,
    /// With paths from the top of the recipe.
    pub others: Vec<RecipeField>,
}

/// Each line has some paths, and the kind of them all.
type Table<'a> = &'a [(&'a str, FieldKind)];

const ACTIVATION: FieldKind = Words(&["sigmoid", "tanh", "relu", "linear"]);

const CORRUPTION: Table = &[
    ("level", Number),
    ("kind", Words(&["mask", "gaussian", "salt-and-pepper", "patches"])),
    ("rescale", Flag),
    ("size", Number),
];

const DATA: Table = &[
    ("set", Words(&["mnist", "points", "own"])),
    ("fingerprint", Text),
    ("class_names", List),
    ("ink", Text),
    ("train validation labels divisor", Number),
    ("centre", Flag),
    ("classes pretrain_classes leave_out", List),
    ("shuffle whole_batches", Flag),
    ("pen.digits pen.scribbles", Number),
    ("points point_labels", List),
];

const AUTOENCODER: Table = &[
    ("tied", Flag),
    ("decoder", ACTIVATION),
    ("loss", Words(&["cross-entropy", "squared"])),
    ("sparsity.target sparsity.weight top_k.k top_k.start top_k.test jacobian l1 contractive rate", Number),
];

const SUPERVISED: Table =
    &[("loss", Words(&["cross-entropy", "squared", "svm"])), ("smoothing patience", Number)];

const GENERATIVE: Table =
    &[("variational.beta diffusion.low diffusion.high", Number), ("diffusion.label", Flag)];

const OTHERS: Table = &[
    ("seed init.scale", Number),
    ("init.head", Words(&["zero", "random"])),
    ("measure.times measure.probe", Number),
];

fn descent(optimizers: &'static [&'static str]) -> Vec<RecipeField> {
    listed(&[
        ("epochs batch rate", Number),
        ("optimizer", Words(optimizers)),
        ("schedule", Words(&["constant", "linear", "inverse"])),
        ("halving momentum weight_decay", Number),
        ("distortion.rotate distortion.scale distortion.shear distortion.shift distortion.elastic", Number),
    ])
}

pub fn recipe_fields() -> RecipeFields {
    let corruption = under("corruption.", CORRUPTION);
    let encoder = listed(&[("units", Number), ("activation", ACTIVATION)]);
    let head = [descent(&["sgd", "adam"]), listed(SUPERVISED), corruption.clone()].concat();
    RecipeFields {
        data: listed(DATA),
        layer: [encoder, corruption, listed(AUTOENCODER)].concat(),
        pretrain: descent(&["sgd", "adam", "pca"]),
        finetune: [
            listed(&[("task", Words(&["classify", "reconstruct"]))]),
            head.clone(),
            listed(GENERATIVE),
        ]
        .concat(),
        head,
        others: [listed(OTHERS), under("measure.corruption.", CORRUPTION)].concat(),
    }
}

fn listed(table: Table) -> Vec<RecipeField> {
    under("", table)
}

fn under(prefix: &str, table: Table) -> Vec<RecipeField> {
    let named = table.iter().flat_map(|&(paths, kind)| paths.split(' ').map(move |path| (path, kind)));
    named.map(|(path, kind)| RecipeField { path: format!("{prefix}{path}"), kind }).collect()
}
