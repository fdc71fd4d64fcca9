//! Refuses a recipe that is over a limit or senseless, by the name of the field at fault.

use super::error::{At, Checked, RecipeError};
use super::fields::{DataSet, LossKind, OptimizerKind, Recipe, Schedule, StageKind, Task, Training};
use super::shape::DataShape;
use super::stage::Stage;
use crate::data::{Corruption, Distortion, Fingerprint, MAX_CLASSES, Noise};
use crate::model::{Activation, DIRECT_PCA_INPUTS, Diffusion, Variational};

const MAX_LAYERS: usize = 12;
const MAX_UNITS: usize = 10_000;
const MAX_WEIGHTS: usize = 25_000_000;
pub(super) const MAX_EPOCHS: usize = 100_000;
const MAX_POINTS: usize = 20_000;
const MAX_PATCH: usize = 64;
const MAX_PROBE_VALUES: usize = 16_000_000;
const MAX_PCA_INPUTS: usize = 4096;
/// Of a PCA that is too large to decompose whole.
const MAX_SEARCHED_COMPONENTS: usize = 512;

/// All that can be checked without the stages.
pub(super) fn recipe(recipe: &Recipe, shape: DataShape, train: usize) -> Checked {
    let (at, depth) = (At(""), recipe.layers.len());
    data(recipe, shape, train)?;
    at.require(depth <= MAX_LAYERS, "layers", format_args!("{depth} is over the limit of {MAX_LAYERS}"))?;
    let (mut inputs, mut weights) = (shape.width, 0);
    for (l, spec) in recipe.layers.iter().enumerate() {
        layer(recipe, l, inputs)?;
        let is_doubled = !spec.is_tied() || (recipe.finetune.is_some() && recipe.task() == Task::Reconstruct);
        weights += inputs * spec.units * (1 + usize::from(is_doubled));
        let too_many = format_args!("brings the model to {weights} weights, over the limit of {MAX_WEIGHTS}");
        at.require(weights <= MAX_WEIGHTS, &format!("layers[{l}].units"), too_many)?;
        inputs = spec.units;
    }
    at.within("init.scale", recipe.init.scale, 0.0..=100.0)?;
    at.within("measure.times", recipe.measure.times, 1..=1000)?;
    corruption(At("measure"), recipe.measure.corruption, recipe, 0)?;
    probe(recipe, shape, train)?;

    let is_idle = recipe.pretrain.is_none() && recipe.head.is_none() && recipe.finetune.is_none();
    at.forbid(is_idle, "recipe", "trains nothing: add pretrain, head or finetune")?;
    at.forbid(recipe.pretrain.is_some() && depth == 0, "pretrain", "needs at least one entry in layers")?;
    match recipe.task() {
        Task::Classify => {
            at.unused(
                &[
                    ("measure.corruption", recipe.measure.corruption.is_some()),
                    ("data.leave_out", recipe.data.leave_out.is_some()),
                    ("finetune.variational", recipe.variational().is_some()),
                    ("finetune.diffusion", recipe.diffusion().is_some()),
                ],
                "is not for classifiers",
            )?;
            let field = if recipe.data.set == DataSet::Points { "data.point_labels" } else { "data" };
            at.require(
                shape.classes >= 2,
                field,
                "a classifier needs labelled examples of two classes or more",
            )
        }
        Task::Reconstruct => {
            at.require(depth > 0, "finetune.task", "reconstruct needs at least one entry in layers")?;
            let fields = [("head", recipe.head.is_some()), ("data.labels", recipe.data.labels.is_some())];
            at.unused(&fields, "is for classifiers, and this recipe only reconstructs")?;
            variational(recipe)?;
            diffusion(recipe, shape)
        }
    }
}

fn probe(recipe: &Recipe, shape: DataShape, train: usize) -> Checked {
    let (at, Some(labels)) = (At("measure"), recipe.measure.probe) else { return Ok(()) };
    at.require(shape.classes >= 2, "probe", "needs labelled examples of two classes or more")?;
    at.forbid(recipe.layers.is_empty(), "probe", "needs at least one entry in layers")?;
    at.within("probe", labels, 1..=train.min(most_probe_labels(recipe, shape.width)))
}

/// A probe holds the features of all its examples.
pub(super) fn most_probe_labels(recipe: &Recipe, width: usize) -> usize {
    MAX_PROBE_VALUES / recipe.layers.iter().map(|layer| layer.units).fold(width, usize::max)
}

fn variational(recipe: &Recipe) -> Checked {
    let (Some(Variational { beta }), Some(code)) = (recipe.variational(), recipe.layers.last()) else {
        return Ok(());
    };
    At("finetune").within("variational.beta", beta, 0.0..=1000.0)?;
    At("finetune").forbid(recipe.diffusion().is_some(), "diffusion", "cannot go with variational")?;
    let path = format!("layers[{}]", recipe.layers.len() - 1);
    let fields = [("activation", code.activation != Activation::Linear), ("top_k", code.top_k.is_some())];
    At(&path).unused(&fields, "a variational code is Gaussian, so the last layer must be plain and linear")
}

fn diffusion(recipe: &Recipe, shape: DataShape) -> Checked {
    let (at, Some(Diffusion { low, high, label })) = (At("finetune"), recipe.diffusion()) else {
        return Ok(());
    };
    at.within("diffusion.low", low, 0.001..=100.0)?;
    at.within("diffusion.high", high, low..=100.0)?;
    let why = "judges the level of the noise from many pixels, so it is for images only";
    at.forbid(recipe.data.set == DataSet::Points, "diffusion", why)?;
    let why = "needs labelled examples of two classes or more";
    at.forbid(label && shape.classes < 2, "diffusion.label", why)?;
    let why = "cannot go with data.leave_out: some labels would never be learnt";
    at.forbid(label && recipe.data.leave_out.is_some(), "diffusion.label", why)?;
    At("").forbid(recipe.pretrain.is_some(), "pretrain", "is not for diffusion, which trains end to end")?;
    At("data").forbid(recipe.data.is_centred(), "centre", "is not for diffusion, which centres its own input")
}

fn data(recipe: &Recipe, shape: DataShape, train: usize) -> Checked {
    let (at, data) = (At("data"), &recipe.data);
    if data.set == DataSet::Points {
        let count = data.points.len();
        at.require(
            (1..=MAX_POINTS).contains(&count),
            "points",
            format_args!("needs 1 to {MAX_POINTS} points"),
        )?;
        for (index, point) in data.points.iter().enumerate() {
            let field = format!("points[{index}]");
            at.require((1..=2).contains(&point.len()), &field, "must have one or two coordinates")?;
            at.require(
                point.len() == shape.width,
                &field,
                "must have as many coordinates as the first point",
            )?;
            point.iter().try_for_each(|&value| at.within(&field, value, -100.0..=100.0))?;
        }
        let labels = data.point_labels.len();
        at.require(
            [0, count].contains(&labels),
            "point_labels",
            format_args!("{labels} for {count} points"),
        )?;
        at.require(
            shape.classes <= MAX_CLASSES,
            "point_labels",
            format_args!("must be under {MAX_CLASSES}"),
        )?;
        let fields =
            [("pen", data.pen.is_some()), ("divisor", data.divisor != 255.0), ("centre", data.is_centred())];
        at.unused(&fields, "is for images only")?;
    } else {
        let fields = [("points", !data.points.is_empty()), ("point_labels", !data.point_labels.is_empty())];
        at.unused(&fields, "needs \"set\": \"points\"")?;
    }
    let names = data.class_names.len();
    if data.set == DataSet::Own {
        let why = format_args!("{names} for {} classes", shape.classes);
        at.require([0, shape.classes].contains(&names), "class_names", why)?;
        at.forbid(data.pen.is_some(), "pen", "draws digits, so it is for MNIST only")?;
    } else {
        let fields = [
            ("fingerprint", data.fingerprint.is_some()),
            ("class_names", names > 0),
            ("ink", data.ink.is_some()),
        ];
        at.unused(&fields, "is for data of your own, and none was given")?;
    }
    at.within("validation", data.validation, 0..=shape.examples.saturating_sub(1))?;
    at.within("train", train, 1..=shape.examples.saturating_sub(data.validation))?;
    at.within("labels", data.labels.unwrap_or(train), 1..=train)?;
    at.within("divisor", data.divisor, 1.0..=1000.0)?;
    for (field, list) in [
        ("classes", &data.classes),
        ("pretrain_classes", &data.pretrain_classes),
        ("leave_out", &data.leave_out),
    ] {
        let Some(list) = list else { continue };
        let least = if field == "classes" && recipe.task() == Task::Classify { 2 } else { 1 };
        at.require(list.len() >= least, field, format_args!("must list at least {least}"))?;
        for (index, &label) in list.iter().enumerate() {
            at.require(
                usize::from(label) < shape.classes,
                field,
                format_args!("the data has no class {label}"),
            )?;
            at.forbid(list[..index].contains(&label), field, format_args!("lists {label} twice"))?;
        }
    }
    at.forbid(
        data.pretrain_classes.is_some() && recipe.pretrain.is_none(),
        "pretrain_classes",
        "needs pretrain",
    )?;
    if let Some(left_out) = &data.leave_out {
        at.require(left_out.len() < shape.classes, "leave_out", "leaves no class to train on")?;
        let fields = [
            ("classes", data.classes.is_some()),
            ("pretrain_classes", data.pretrain_classes.is_some()),
            ("pen", data.pen.is_some()),
        ];
        at.unused(&fields, "cannot go with leave_out, which chooses the classes too")?;
    }
    if let Some(pen) = data.pen {
        at.within("pen.digits", pen.digits, 0..=1_000_000)?;
        at.within("pen.scribbles", pen.scribbles, 0..=1_000_000)?;
        at.require(shape.width == DataShape::MNIST.width, "pen", "draws 28 × 28 images")?;
        let fields = [
            ("labels", data.labels.is_some()),
            ("classes", data.classes.is_some()),
            ("pretrain_classes", data.pretrain_classes.is_some()),
        ];
        at.unused(&fields, "cannot go with pen, which adds labelled digits of every class")?;
    }
    Ok(())
}

/// Refuses to run a recipe on other data than it names. `None` stands for MNIST, or for no data.
pub(super) fn same_data(recipe: &Recipe, given: Option<Fingerprint>) -> Checked {
    let problem = match (recipe.data.set, recipe.data.fingerprint, given) {
        (DataSet::Mnist, None, Some(_)) => {
            return Err(RecipeError::missing_data("data.set", "is MNIST, and other data was given"));
        }
        (DataSet::Own, Some(wanted), None) => {
            format!("this needs data that is not loaded: {}", wanted.described())
        }
        (_, Some(wanted), Some(given)) if wanted != given => format!(
            "this was made on other data ({}) than that given ({}): give the same rows, read with the same options",
            wanted.described(),
            given.described(),
        ),
        _ => return Ok(()),
    };
    Err(RecipeError::missing_data("data.fingerprint", problem))
}

fn layer(recipe: &Recipe, l: usize, inputs: usize) -> Checked {
    let (path, layer, decoder) = (format!("layers[{l}]"), &recipe.layers[l], recipe.decoder(l));
    let (at, is_bounded) = (At(&path), recipe.has_unit_inputs(l));
    at.within("units", layer.units, 1..=MAX_UNITS)?;
    corruption(at, layer.corruption, recipe, l)?;

    let unbounded = match l {
        0 => "this data is not confined to it",
        _ => "the layer below is not sigmoid",
    };
    let why = format_args!("a sigmoid only reaches [0, 1], and {unbounded}: use linear");
    at.forbid(decoder == Activation::Sigmoid && !is_bounded, "decoder", why)?;
    match recipe.layer_loss(l) {
        LossKind::Svm => at.require(false, "loss", "svm is for a classifier: set it in head or finetune")?,
        LossKind::CrossEntropy => {
            let why = format_args!("cross-entropy needs targets in [0, 1], and {unbounded}: use squared");
            at.require(is_bounded, "loss", why)?;
            at.require(decoder == Activation::Sigmoid, "loss", "cross-entropy needs a sigmoid decoder")?;
        }
        LossKind::Squared => {}
    }

    layer.rate.map_or(Ok(()), |value| rate(at, value))?;
    if let Some(sparsity) = layer.sparsity {
        at.within("sparsity.target", sparsity.target, 0.001..=0.999)?;
        at.within("sparsity.weight", sparsity.weight, 0.0..=1000.0)?;
        let why = "the KL penalty reads activations as probabilities, so it needs sigmoid units";
        at.require(layer.activation == Activation::Sigmoid, "sparsity", why)?;
    }
    if let Some(top_k) = layer.top_k {
        at.within("top_k.k", top_k.k, 1..=layer.units)?;
        at.within("top_k.start", top_k.start(), top_k.k..=layer.units)?;
        at.within("top_k.test", top_k.test(), top_k.k..=layer.units)?;
        at.forbid(layer.sparsity.is_some(), "top_k", "fixes how many units fire, so leave sparsity out")?;
    }
    if let Some(sigma) = layer.jacobian {
        at.within("jacobian", sigma, 0.0..=10.0)?;
        let is_on_points = l == 0 && recipe.data.set == DataSet::Points;
        at.require(
            is_on_points,
            "jacobian",
            "costs a pass for each input, so it is for a first layer on points",
        )?;
        at.require(decoder == Activation::Linear, "jacobian", "needs a linear decoder")?;
        at.forbid(layer.top_k.is_some(), "jacobian", "needs a smooth code, which top_k is not")?;
    }
    at.within("l1", layer.l1.unwrap_or(0.0), 0.0..=1000.0)?;
    at.within("contractive", layer.contractive.unwrap_or(0.0), 0.0..=1000.0)?;
    let is_rough = layer.contractive.is_some() && layer.top_k.is_some();
    at.forbid(is_rough, "contractive", "needs a smooth code, which top_k is not")?;

    let penalties = [
        ("corruption", layer.corruption.is_some_and(|corruption| corruption.level > 0.0)),
        ("sparsity", layer.sparsity.is_some()),
        ("top_k", layer.top_k.is_some()),
        ("jacobian", layer.jacobian.is_some()),
        ("l1", layer.l1.is_some()),
        ("contractive", layer.contractive.is_some()),
    ];
    // Without pretrain these settings lie idle and are not refused: removing it is how one runs the control.
    if recipe.pretrain.as_ref().is_some_and(Training::is_pca) {
        let others = [
            ("activation", layer.activation != Activation::Linear),
            ("decoder", decoder != Activation::Linear),
            ("tied", !layer.is_tied()),
            ("rate", layer.rate.is_some()),
        ];
        at.unused(&[&penalties[..], &others].concat(), "pca needs a plain, tied, linear layer")?;
        at.within("units", layer.units, 1..=most_components(inputs))?;
        let why = format_args!("pca takes at most {MAX_PCA_INPUTS} inputs, not {inputs}");
        At("pretrain").require(inputs <= MAX_PCA_INPUTS, "optimizer", why)?;
    }
    Ok(())
}

pub(super) fn most_components(inputs: usize) -> usize {
    if inputs > DIRECT_PCA_INPUTS { MAX_SEARCHED_COMPONENTS } else { inputs }
}

/// Of what goes into layer `l`.
fn corruption(at: At, corruption: Option<Corruption>, recipe: &Recipe, l: usize) -> Checked {
    let Some(Corruption { kind, level, rescale, size }) = corruption else { return Ok(()) };
    let (is_bounded, is_image) = (recipe.has_unit_inputs(l), l == 0 && recipe.data.set != DataSet::Points);
    at.within("corruption.level", level, 0.0..=if kind == Noise::Gaussian { 10.0 } else { 0.99 })?;
    at.forbid(rescale && kind != Noise::Mask, "corruption.rescale", "is for masks only")?;
    at.forbid(size.is_some() && kind != Noise::Patches, "corruption.size", "is for patches only")?;
    at.within("corruption.size", size.unwrap_or(1), 1..=MAX_PATCH)?;
    let why = "patches are squares of an image, and this input is not one";
    at.forbid(kind == Noise::Patches && !is_image, "corruption.kind", why)?;
    let why = "salt-and-pepper sets inputs to 0 or 1, so it needs inputs in [0, 1]";
    at.forbid(kind == Noise::SaltAndPepper && !is_bounded, "corruption.kind", why)
}

fn distortion(at: At, Distortion { rotate, scale, shear, shift, elastic }: Distortion) -> Checked {
    at.within("distortion.rotate", rotate, 0.0..=180.0)?;
    at.within("distortion.scale", scale, 0.0..=0.9)?;
    at.within("distortion.shear", shear, 0.0..=2.0)?;
    at.within("distortion.shift", shift, 0.0..=32.0)?;
    at.within("distortion.elastic", elastic, 0.0..=16.0)
}

pub(super) fn stage(recipe: &Recipe, stage: &Stage, train: usize) -> Checked {
    let (at, settings) = (At(stage.kind.field()), &stage.settings);
    at.within("epochs", stage.epochs, 1..=MAX_EPOCHS)?;
    let examples = recipe.data.labels.filter(|_| stage.task == Task::Classify).unwrap_or(train);
    let why = format_args!("must be from 1 to the {examples} examples it trains on, not {}", stage.batch);
    at.require((1..=examples).contains(&stage.batch), "batch", why)?;
    descent(at, stage)?;
    corruption(at, settings.corruption, recipe, stage.frozen)?;
    if let Some(sizes) = settings.distortion {
        at.forbid(recipe.data.set == DataSet::Points, "distortion", "is for images only")?;
        distortion(at, sizes)?;
    }
    if stage.kind != StageKind::Finetune {
        let fields = [
            ("task", settings.task.is_some()),
            ("variational", settings.variational.is_some()),
            ("diffusion", settings.diffusion.is_some()),
        ];
        at.unused(&fields, "is for finetune only")?;
    }
    at.within("smoothing", settings.smoothing, 0.0..=0.9)?;
    if stage.task == Task::Reconstruct {
        at.forbid(settings.loss.is_some(), "loss", "is a classifier's; set a reconstruction loss in layers")?;
        at.forbid(settings.smoothing > 0.0, "smoothing", "softens labels, and this stage has none")?;
    }
    let is_svm = settings.loss() == LossKind::Svm;
    at.forbid(
        is_svm && settings.smoothing > 0.0,
        "smoothing",
        "makes probabilities, which an svm does not fit",
    )?;
    if stage.kind == StageKind::Pretrain {
        at.forbid(settings.corruption.is_some(), "corruption", "belongs in each entry of layers")?;
        at.forbid(settings.patience.is_some(), "patience", "is for head and finetune")?;
        let is_sparse = recipe.layers[stage.frozen].sparsity.is_some();
        at.forbid(
            is_sparse && stage.batch == 1,
            "batch",
            "sparsity needs a mean over more than one example",
        )?;
    }
    if let Some(patience) = settings.patience {
        at.within("patience", patience, 1..=u32::MAX)?;
        at.require(
            recipe.data.validation > 0,
            "patience",
            "stops on validation error, so set data.validation",
        )?;
    }
    let is_unmeasurable = recipe.data.whole_batches && (1..stage.batch).contains(&recipe.data.validation);
    At("data").forbid(is_unmeasurable, "validation", "is less than one whole batch")
}

/// What depends on how many examples a stage really has. A model file from such a recipe still opens.
pub(crate) fn patience(stage: &Stage, updates_an_epoch: u64) -> Checked {
    let (patience, least) = (stage.settings.patience.map_or(u64::MAX, u64::from), 2 * updates_an_epoch - 1);
    let why = format_args!(
        "is counted in updates, not epochs, and an epoch here has {updates_an_epoch}. With {patience} it would \
         always keep the first epoch: give at least {least}, or {} for {patience} epochs",
        patience.saturating_mul(updates_an_epoch).max(least),
    );
    At(stage.kind.field()).require(patience >= least || stage.epochs == 1, "patience", why)
}

fn rate(at: At, rate: f32) -> Checked {
    at.require(rate > 0.0, "rate", format_args!("must be more than 0, not {rate}"))?;
    at.within("rate", rate, 0.0..=10_000.0)
}

fn descent(at: At, stage: &Stage) -> Checked {
    let Training { optimizer, momentum, schedule, weight_decay, .. } = stage.settings;
    rate(at, stage.settings.rate.unwrap_or(stage.rate))?;
    at.within("momentum", momentum, 0.0..=0.999)?;
    at.within("weight_decay", weight_decay, 0.0..=100.0)?;
    at.within("halving", stage.settings.halving(), 1.0..=1e9)?;
    let is_stray = stage.settings.halving.is_some() && schedule != Schedule::Inverse;
    at.forbid(is_stray, "halving", "needs \"schedule\": \"inverse\"")?;
    at.forbid(
        momentum > 0.0 && optimizer == OptimizerKind::Adam,
        "momentum",
        "is for sgd; adam has its own",
    )?;
    if stage.settings.is_pca() {
        at.require(stage.kind == StageKind::Pretrain, "optimizer", "pca is for pretrain only")?;
        let fields = [
            ("epochs", stage.epochs != 1),
            ("rate", stage.settings.rate.is_some()),
            ("momentum", momentum > 0.0),
            ("schedule", schedule != Schedule::Constant),
            ("weight_decay", weight_decay > 0.0),
        ];
        at.unused(&fields, "has no meaning for pca, which is exact after one pass")?;
    }
    Ok(())
}
