//! Parameter matrices in a safetensors file. A bias is stored as a vector, and a weight matrix as its
//! transpose, as in PyTorch's `Linear`.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use half::f16;
use safetensors::tensor::{Metadata, TensorInfo};
use safetensors::{Dtype, SafeTensors};

use super::error::FileError;
use crate::kernels::Panels;
use crate::model::Role;

/// A part of a file takes under a millisecond to make.
const PART_BYTES: usize = 900_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    Float32,
    /// Half the size, for models that are downloaded.
    Float16,
}

impl Precision {
    fn dtype(self) -> Dtype {
        if self == Self::Float32 { Dtype::F32 } else { Dtype::F16 }
    }

    fn bytes(self) -> usize {
        self.dtype().bitsize() / 8
    }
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

    /// (inputs, outputs). The file has a row for each output.
    fn dim(&self) -> (usize, usize) {
        let (rows, columns) = self.values.dim();
        if self.is_transposed { (columns, rows) } else { (rows, columns) }
    }

    /// Appends these of the file's `rows`.
    fn write<const N: usize>(&self, rows: Range<usize>, file: &mut Vec<u8>, encode: impl Fn(f32) -> [u8; N]) {
        let (start, inputs) = (file.len(), self.dim().0);
        file.resize(start + N * rows.len() * inputs, 0);
        let out = file[start..].as_chunks_mut().0;
        match self.is_transposed {
            true => self.values.read_rows(rows, out, encode),
            false => self.values.read_columns(rows, out, encode),
        }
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
    bytes_left: usize,
}

impl FileParts {
    pub(super) fn new(
        mut tensors: Vec<Tensor>,
        metadata: HashMap<String, String>,
        precision: Precision,
    ) -> Self {
        tensors.sort_by(|a, b| a.name.cmp(&b.name));
        let (dtype, mut end) = (precision.dtype(), 0);
        let listed = tensors.iter().map(|tensor| {
            let (start, shape) = (end, stored_shape(tensor.role, tensor.dim()));
            end += precision.bytes() * shape.iter().product::<usize>();
            (tensor.name.clone(), TensorInfo { dtype, shape, data_offsets: (start, end) })
        });
        let contents = Metadata::new(Some(metadata), listed.collect()).expect("the offsets follow on");
        // A JSON value sorts its keys, which makes equal models equal files.
        let mut json = serde_json::json!(contents).to_string().into_bytes();
        json.resize(json.len().next_multiple_of(8), b' ');
        let header = [&(json.len() as u64).to_le_bytes()[..], &json].concat();
        Self { bytes_left: header.len() + end, header, precision, tensors: tensors.into(), rows_done: 0 }
    }

    pub fn whole(mut self) -> Vec<u8> {
        self.take_about(self.bytes_left)
    }

    /// The next `bytes`, or what is left, made up to the end of a row.
    fn take_about(&mut self, bytes: usize) -> Vec<u8> {
        let mut part = std::mem::take(&mut self.header);
        while let Some(tensor) = self.tensors.front()
            && part.len() < bytes
        {
            let (inputs, outputs) = tensor.dim();
            let row_bytes = self.precision.bytes() * inputs;
            part.reserve(self.bytes_left.min(bytes + row_bytes) - part.len());
            let rows = self.rows_done..outputs.min(self.rows_done + (bytes - part.len()).div_ceil(row_bytes));
            self.rows_done = rows.end;
            match self.precision {
                Precision::Float32 => tensor.write(rows, &mut part, f32::to_le_bytes),
                Precision::Float16 => tensor.write(rows, &mut part, |x| f16::from_f32(x).to_le_bytes()),
            }
            if self.rows_done == outputs {
                self.tensors.pop_front();
                self.rows_done = 0;
            }
        }
        self.bytes_left -= part.len();
        part
    }
}

impl Iterator for FileParts {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        (self.bytes_left > 0).then(|| self.take_about(PART_BYTES))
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
    let values = match tensor.dtype() {
        Dtype::F32 => Panels::from_columns(shape, tensor.data().as_chunks().0, f32::from_le_bytes),
        Dtype::F16 => {
            Panels::from_columns(shape, tensor.data().as_chunks().0, |x| f16::from_le_bytes(x).into())
        }
        other => return refuse(format!("is of type {other}, not F32 or F16")),
    };
    if values.is_within(f32::MAX) { Ok(values) } else { refuse("holds NaN or infinity".into()) }
}

pub(super) fn read_if_held(
    file: &SafeTensors,
    name: &str,
    role: Role,
    shape: (usize, usize),
) -> Result<Option<Panels>, FileError> {
    file.tensor(name).is_ok().then(|| read(file, name, role, shape)).transpose()
}
