//! BERT encoders such as all-MiniLM-L6-v2, run in this process. A general tensor library would add more to the build
//! and the binary than all of the sandbox does, for the sake of one small forward pass.

mod bert;
mod files;
mod tokenizer;
mod weights;

use std::path::Path;

use bert::Bert;
pub use files::{Download, ModelFiles};
use serde_json::Value;
use tokenizer::Tokenizer;

use crate::embedder::unit;
use crate::{Error, Result};

/// Tokens. The sentence-transformers models were trained on no more.
const LONGEST: usize = 256;
/// Tokens of a query and a text together, for a cross-encoder.
const LONGEST_PAIR: usize = 128;
const TEXTS_AT_ONCE: usize = 8;

pub struct Encoder {
    /// Changes with the weights.
    pub id: String,
    tokenizer: Tokenizer,
    bert: Bert,
    /// The vector is the first token's, not the mean of all.
    first_token: bool,
}

fn unusable(path: &Path, why: impl std::fmt::Display) -> Error {
    Error::Unusable(format!("{}: {why}", path.display()))
}

fn unsupported(path: &Path, why: impl std::fmt::Display) -> Error {
    Error::Unsupported(format!("{}: {why}", path.display()))
}

fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&std::fs::read(path).map_err(|error| unusable(path, error))?)
        .map_err(|error| unusable(path, error))
}

impl Encoder {
    /// The folder holds `config.json`, `tokenizer.json` and `model.safetensors`, as the model's repository does.
    pub fn load(folder: &Path) -> Result<Self> {
        let config = read_json(&folder.join("config.json"))?;
        let weights = weights::Weights::open(&folder.join("model.safetensors"))?;
        let pooling: Value = read_json(&folder.join("1_Pooling/config.json")).unwrap_or_default();
        let max_tokens = if weights.has("classifier.weight") { LONGEST_PAIR } else { LONGEST };
        let bert = Bert::load(config, weights)?;
        Ok(Self {
            id: bert.fingerprint(),
            bert,
            tokenizer: Tokenizer::load(&folder.join("tokenizer.json"), max_tokens)?,
            first_token: pooling["pooling_mode_cls_token"] == true,
        })
    }

    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        let mut vectors = Vec::new();
        for part in texts.chunks(TEXTS_AT_ONCE) {
            let sequences = part.iter().map(|text| self.tokenizer.encode(text, None)).collect::<Result<Vec<_>>>()?;
            for states in self.bert.run(&sequences)? {
                let mut sum = vec![0.0; self.bert.width()];
                for token in states.chunks(sum.len()).take(if self.first_token { 1 } else { usize::MAX }) {
                    sum.iter_mut().zip(token).for_each(|(sum, part)| *sum += part);
                }
                vectors.push(unit(sum));
            }
        }
        Ok(vectors)
    }

    /// For a cross-encoder: how well each text answers the query. Higher is better.
    pub fn relevance(&self, query: &str, texts: &[String]) -> Result<Vec<f32>> {
        let sequences =
            texts.iter().map(|text| self.tokenizer.encode(query, Some(text))).collect::<Result<Vec<_>>>()?;
        self.bert.classify(&self.bert.run(&sequences)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each case has the first components of the vector that sentence-transformers gives its text.
    #[tokio::test]
    async fn vectors_are_those_of_the_reference_implementation() {
        let reference: Value = serde_json::from_str(include_str!("reference_vectors.json")).unwrap();
        let cache =
            std::env::var_os("TOOLCRIB_CACHE").map_or_else(|| std::env::temp_dir().join("toolcrib-tests"), Into::into);
        let files = ModelFiles::new(reference["model"].as_str().unwrap(), &cache).unwrap();
        if files.need_download() {
            files.download(&|_| {}).await.unwrap();
        }
        let encoder = Encoder::load(&files.folder).unwrap();
        for case in reference["cases"].as_array().unwrap() {
            let text = case["text"].as_str().unwrap().repeat(case["repeat"].as_u64().unwrap() as usize);
            let vector = encoder.embed(&[text]).unwrap().remove(0);
            for (own, wanted) in vector.iter().zip(case["start"].as_array().unwrap()) {
                assert!(
                    (f64::from(*own) - wanted.as_f64().unwrap()).abs() < 2e-4,
                    "{}: {own} is not {wanted}",
                    case["text"]
                );
            }
        }
    }
}
