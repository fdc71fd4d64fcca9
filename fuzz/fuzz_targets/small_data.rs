use std::sync::{Arc, LazyLock};

use sdae::data::OwnData;
use sdae_readers::Importer;

/// Thirty images of 2 × 2, in three classes.
pub static DATA: LazyLock<Arc<OwnData>> = LazyLock::new(|| {
    let rows: String = (0..30).map(|row| format!("{},255,{row},0,0\n", row % 3)).collect();
    let mut importer = Importer::default();
    importer.add("a.csv", rows.as_bytes());
    Arc::new(importer.read().unwrap().data)
});
