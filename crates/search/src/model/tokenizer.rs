//! A model's own tokenizer, from its `tokenizer.json`.

use std::path::{Path, PathBuf};

use tokenizers::{EncodeInput, TruncationParams};

use super::unusable;
use crate::Result;

/// Hardly a token has more characters, so what follows so many for each token would be cut off anyway.
const CHARACTERS_PER_TOKEN: usize = 20;

pub(super) struct Tokenizer {
    inner: tokenizers::Tokenizer,
    path: PathBuf,
    max_tokens: usize,
}

impl Tokenizer {
    pub fn load(path: &Path, max_tokens: usize) -> Result<Self> {
        let mut inner = tokenizers::Tokenizer::from_file(path).map_err(|error| unusable(path, error))?;
        let truncation = TruncationParams { max_length: max_tokens, ..TruncationParams::default() };
        inner.with_padding(None).with_truncation(Some(truncation)).map_err(|error| unusable(path, error))?;
        Ok(Self { inner, path: path.to_owned(), max_tokens })
    }

    /// Each token with the number of the text that it is from.
    pub fn encode(&self, first: &str, second: Option<&str>) -> Result<Vec<(u32, usize)>> {
        let start = |text: &str| text.chars().take(self.max_tokens * CHARACTERS_PER_TOKEN).collect::<String>();
        let input: EncodeInput = match second {
            Some(second) => (start(first), start(second)).into(),
            None => start(first).into(),
        };
        let encoding = self.inner.encode_fast(input, true).map_err(|error| unusable(&self.path, error))?;
        let texts = encoding.get_type_ids().iter().map(|&text| usize::from(text > 0));
        Ok(encoding.get_ids().iter().copied().zip(texts).collect())
    }
}
