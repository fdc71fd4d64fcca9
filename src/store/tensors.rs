//! Parameter matrices in a safetensors file. A bias is stored as a vector, and a weight matrix as its
//! transpose, as in PyTorch's `Linear`.

use std::collections::{HashMap, VecDeque};

use half::f16;
use safetensors::tensor::{Metadata, TensorInfo};
use safetensors::{Dtype, SafeTensors};

use super::error::FileError;
use crate::kernels::{Matrix, Panels};
use crate::model::Role;

/// A part of a file takes under a millisecond to make.
const PART_BYTES: usize = 900_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    Float32,
    /// Half the size, for models that are downloaded.
    Float16,
}

pub(super) struct Tensor {
    pub name: String,
    pub role: Role,
    pub values: Panels,
    /// Whether `values` is the transpose of the parameter, and so already lies as the file does.
    pub is_transposed: bool,
}

impl Tensor {
    pub fn new(name: impl ToString, role: Role, values: Panels) -> Self {
        Self { name: name.to_string(), role, values, is_transposed: false }
    }

    fn shape(&self) -> Vec<usize> {
        let (rows, columns) = self.values.dim();
        stored_shape(self.role, if self.is_transposed { (columns, rows) } else { (rows, columns) })
    }
}

fn stored_shape(role: Role, (inputs, outputs): (usize, usize)) -> Vec<usize> {
    if role == Role::Bias { vec![outputs] } else { vec![outputs, inputs] }
}

/// The bytes of a file, a part at a time. It holds the values as they were when it was made, whatever is
/// done between parts.
pub struct FileParts {
    header: Vec<u8>,
    precision: Precision,
    tensors: VecDeque<Tensor>,
    /// Rows of the first tensor that have been written.
    rows_done: usize,
}

impl FileParts {
    pub(super) fn new(
        mut tensors: Vec<Tensor>,
        metadata: HashMap<String, String>,
        precision: Precision,
    ) -> Self {
        tensors.sort_by(|a, b| a.name.cmp(&b.name));
        let (dtype, size) = if precision == Precision::Float32 { (Dtype::F32, 4) } else { (Dtype::F16, 2) };
        let mut end = 0;
        let listed = tensors.iter().map(|tensor| {
            let (start, shape) = (end, tensor.shape());
            end += size * shape.iter().product::<usize>();
            (tensor.name.clone(), TensorInfo { dtype, shape, data_offsets: (start, end) })
        });
        let contents = Metadata::new(Some(metadata), listed.collect()).expect("the offsets follow on");
        // A JSON value sorts its keys, which makes equal models equal files.
        let mut json = serde_json::json!(contents).to_string().into_bytes();
        json.resize(json.len().next_multiple_of(8), b' ');
        let header = [&(json.len() as u64).to_le_bytes()[..], &json].concat();
        Self { header, precision, tensors: tensors.into(), rows_done: 0 }
    }

    pub fn whole(self) -> Vec<u8> {
        self.collect::<Vec<_>>().concat()
    }
}

impl Iterator for FileParts {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        let (mut part, mut row) = (std::mem::take(&mut self.header), Vec::new());
        while let Some(Tensor { values, is_transposed, .. }) = self.tensors.front()
            && part.len() < PART_BYTES
        {
            let (rows, columns) = values.dim();
            row.clear();
            match is_transposed {
                true => row.extend((0..columns).map(|column| values.get(self.rows_done, column))),
                false => row.extend(values.column(self.rows_done)),
            }
            match self.precision {
                Precision::Float32 => part.extend(row.iter().flat_map(|value| value.to_le_bytes())),
                Precision::Float16 => part.extend(row.iter().flat_map(|&x| f16::from_f32(x).to_le_bytes())),
            }
            self.rows_done += 1;
            if self.rows_done == if *is_transposed { rows } else { columns } {
                self.tensors.pop_front();
                self.rows_done = 0;
            }
        }
        (!part.is_empty()).then_some(part)
    }
}

/// Fails unless the file has this tensor, for a parameter of `shape`.
pub(super) fn require(
    file: &SafeTensors,
    name: &str,
    role: Role,
    shape: (usize, usize),
) -> Result<(), FileError> {
    let expected = stored_shape(role, shape);
    let problem = match file.tensor(name) {
        Ok(tensor) if tensor.shape() == expected => return Ok(()),
        Ok(tensor) => format!("has shape {:?}, and the recipe needs {expected:?}", tensor.shape()),
        Err(_) => "is missing".into(),
    };
    Err(FileError::Tensor { name: name.into(), problem })
}

/// A parameter of `shape`, inputs × outputs.
pub(super) fn read(
    file: &SafeTensors,
    name: impl ToString,
    role: Role,
    shape: (usize, usize),
) -> Result<Panels, FileError> {
    let name = &name.to_string();
    require(file, name, role, shape)?;
    let refuse = |problem| Err(FileError::Tensor { name: name.into(), problem });
    let tensor = file.tensor(name)?;
    let values: Vec<f32> = match tensor.dtype() {
        Dtype::F32 => tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
        Dtype::F16 => {
            tensor.data().as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).into()).collect()
        }
        other => return refuse(format!("is of type {other}, not F32 or F16")),
    };
    if !values.iter().all(|value| value.is_finite()) {
        return refuse("holds NaN or infinity".into());
    }
    let stored = Matrix::from_shape_vec((shape.1, shape.0), values).expect("the shape was checked");
    Ok(Panels::from_matrix(stored.t()))
}

pub(super) fn read_if_held(
    file: &SafeTensors,
    name: &str,
    role: Role,
    shape: (usize, usize),
) -> Result<Option<Panels>, FileError> {
    file.tensor(name).is_ok().then(|| read(file, name, role, shape)).transpose()
}
