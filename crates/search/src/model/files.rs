//! Where a model's files are: a folder of the user's, or the cache, filled from the Hugging Face hub.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::unusable;
use crate::{Error, Result};
use toolcrib_http::{self as http, Method, causes};

/// The weights come last, so that a model whose weights are there is whole.
const FILES: [&str; 4] = ["config.json", "tokenizer.json", "1_Pooling/config.json", "model.safetensors"];
const SILENCE: Duration = Duration::from_secs(60);

pub struct ModelFiles {
    pub folder: PathBuf,
    /// Its name on the hub; none for a folder of the user's.
    name: Option<String>,
}

/// Bytes of the weights so far, and in all if the hub says.
#[derive(Clone, Copy, Debug)]
pub struct Download(pub u64, pub Option<u64>);

impl ModelFiles {
    /// `model` is an absolute folder, or a name such as `sentence-transformers/all-MiniLM-L6-v2`.
    pub fn new(model: &str, cache: &Path) -> Result<Self> {
        let part = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        match model.split_once('/') {
            _ if Path::new(model).is_absolute() => Ok(Self { folder: model.into(), name: None }),
            Some((owner, name)) if part(owner) && part(name) => {
                Ok(Self { folder: cache.join("models").join(owner).join(name), name: Some(model.to_owned()) })
            }
            _ => Err(Error::Unusable(format!(
                "{model:?} is neither an absolute folder nor a model's name, such as owner/model"
            ))),
        }
    }

    pub fn need_download(&self) -> bool {
        self.name.is_some() && !self.folder.join(FILES[3]).exists()
    }

    /// So that a damaged download is fetched again. A folder of the user's is left alone.
    pub fn discard(&self) {
        if self.name.is_some() {
            let _ = std::fs::remove_file(self.folder.join(FILES[3]));
        }
    }

    /// Honours `HF_ENDPOINT` and `HF_HUB_OFFLINE`.
    pub async fn download(&self, progress: &(dyn Fn(Download) + Sync)) -> Result<()> {
        let Some(name) = self.name.as_ref().filter(|_| self.need_download()) else { return Ok(()) };
        let failed = |why: String| Error::Unavailable(format!("{name} could not be downloaded: {why}"));
        if std::env::var("HF_HUB_OFFLINE")
            .is_ok_and(|value| ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str()))
        {
            return Err(failed("HF_HUB_OFFLINE is set".to_owned()));
        }
        let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
        for file in FILES {
            let request =
                http::request(Method::GET, &format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/')))?;
            let mut response = with_timeout(request.send()).await.map_err(failed)?;
            match response.status().as_u16() {
                200 => {}
                403 | 404 if file == FILES[2] => continue,
                status => return Err(failed(format!("the hub answered {status} for {file}"))),
            }
            // For a large file the hub's tag is its SHA-256. A mirror's may be anything.
            let tag = response
                .headers()
                .get("etag")
                .and_then(|tag| tag.to_str().ok())
                .map(|tag| tag.trim_matches('"').to_owned());
            let expected = tag.filter(|tag| tag.len() == 64 && response.headers().contains_key("x-repo-commit"));
            let (path, size) = (self.folder.join(file), response.content_length());
            let (folder, disk) = (path.parent().unwrap_or(&self.folder), |error| unusable(&path, error));
            let mut staged =
                std::fs::create_dir_all(folder).and_then(|()| tempfile::NamedTempFile::new_in(folder)).map_err(disk)?;
            let (mut hash, mut done) = (Sha256::new(), 0);
            while let Some(chunk) = with_timeout(response.chunk()).await.map_err(failed)? {
                staged.write_all(&chunk).map_err(disk)?;
                hash.update(&chunk);
                done += chunk.len() as u64;
                if file == FILES[3] {
                    progress(Download(done, size));
                }
            }
            if expected.is_some_and(|expected| expected != format!("{:x}", hash.finalize())) {
                return Err(failed(format!("{file} does not match its checksum")));
            }
            staged.persist(&path).map_err(|error| disk(error.error))?;
        }
        Ok(())
    }
}

async fn with_timeout<T, E: std::error::Error>(
    step: impl Future<Output = std::result::Result<T, E>>,
) -> std::result::Result<T, String> {
    tokio::time::timeout(SILENCE, step)
        .await
        .map_err(|_| "the hub stopped answering".to_owned())?
        .map_err(|error| causes(&error))
}
