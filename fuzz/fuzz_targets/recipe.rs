//! Recipes, as they stand and fitted to a user's data. Those in `www/presets` make a good start.
#![no_main]

use sdae::recipe::{DataShape, Plan, Recipe};

mod small_data;

libfuzzer_sys::fuzz_target!(|json: &str| {
    let Ok(recipe) = Recipe::parse(json) else { return };
    let fitted = recipe.clone().fit(&small_data::DATA).map(|(fitted, _)| fitted);
    for plan in fitted.into_iter().chain([recipe]).flat_map(|recipe| Plan::new(recipe, DataShape::MNIST)) {
        let again = Plan::new(Recipe::parse(&plan.recipe.to_json()).unwrap(), DataShape::MNIST);
        assert_eq!(again.unwrap().recipe, plan.recipe);
    }
});
