//! Reads parts of 32-bit tensors from a safetensors file, which is never in memory as a whole.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use safetensors::Dtype;
use safetensors::tensor::Metadata;

use super::unusable;
use crate::Result;

const MAX_HEADER: u64 = 8 << 20;

pub(super) struct Weights {
    pub path: PathBuf,
    file: Mutex<File>,
    tensors: Metadata,
    /// Where the tensors' bytes begin.
    data_start: u64,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        Self::read_header(path).map_err(|error| unusable(path, format!("cannot be read as safetensors: {error}")))
    }

    fn read_header(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let mut length = [0; 8];
        file.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length).min(MAX_HEADER);
        let tensors: Metadata = serde_json::from_reader(BufReader::new((&file).take(length)))?;
        let data_start = 8 + length;
        if file.metadata()?.len().saturating_sub(data_start) < tensors.data_len() as u64 {
            return Err(io::Error::other("it is cut short"));
        }
        Ok(Self { path: path.to_owned(), file: Mutex::new(file), tensors, data_start })
    }

    pub fn has(&self, name: &str) -> bool {
        self.tensors.info(name).is_some()
    }

    /// The numbers at `part` of a tensor. A model with a head has its encoder's names under `bert.`.
    pub fn read(&self, name: &str, part: Range<usize>) -> Result<Vec<f32>> {
        let tensor = self.tensors.info(name).or_else(|| self.tensors.info(&format!("bert.{name}")));
        let Some(tensor) =
            tensor.filter(|tensor| tensor.dtype == Dtype::F32 && part.end <= tensor.shape.iter().product())
        else {
            return Err(unusable(&self.path, format!("has no 32-bit {name} of the size that config.json gives")));
        };
        let mut bytes = vec![0; 4 * part.len()];
        let mut file = self.file.lock();
        file.seek(SeekFrom::Start(self.data_start + (tensor.data_offsets.0 + 4 * part.start) as u64))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(|error| unusable(&self.path, error))?;
        Ok(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }
}
