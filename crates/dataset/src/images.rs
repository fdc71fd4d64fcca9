//! Labelled images, held as bytes.

use std::sync::Arc;

use super::OwnData;

/// Square grey images, row after row, with one label each.
#[derive(Debug, PartialEq)]
pub struct Images {
    pub side: usize,
    pub pixels: Vec<u8>,
    pub labels: Vec<u8>,
}

/// Shards of images, one after another. A clone shares them, so a run keeps the data it started with
/// while more loads.
#[derive(Clone, Debug, Default)]
pub struct Dataset {
    shards: Vec<Arc<Images>>,
    owner: Option<Arc<OwnData>>,
}

impl From<Images> for Dataset {
    fn from(images: Images) -> Self {
        Self { shards: vec![Arc::new(images)], owner: None }
    }
}

impl Dataset {
    pub(crate) fn belonging_to(self, owner: Arc<OwnData>) -> Self {
        Self { owner: Some(owner), ..self }
    }

    /// The user's data set whose training images these are.
    pub fn owner(&self) -> Option<&OwnData> {
        self.owner.as_deref()
    }

    pub fn push(&mut self, images: Images) {
        assert!(self.is_empty() || images.side.pow(2) == self.width(), "shards have one image size");
        self.shards.push(Arc::new(images));
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.labels.len()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Pixels in an image.
    pub fn width(&self) -> usize {
        self.shards.first().map_or(0, |shard| shard.side.pow(2))
    }

    pub fn labels(&self) -> impl Iterator<Item = u8> {
        self.shards.iter().flat_map(|shard| shard.labels.iter().copied())
    }

    pub fn image(&self, mut index: usize) -> &[u8] {
        let width = self.width();
        for shard in &self.shards {
            if index < shard.labels.len() {
                return &shard.pixels[index * width..][..width];
            }
            index -= shard.labels.len();
        }
        panic!("no such image");
    }
}
