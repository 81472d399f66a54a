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
const MAX_REDIRECTS: usize = 10;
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
            let address = format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/'));
            let (mut response, expected) = follow(address).await.map_err(failed)?;
            match response.status().as_u16() {
                200 => {}
                403 | 404 if file == FILES[2] => continue,
                status => return Err(failed(format!("the hub answered {status} for {file}"))),
            }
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

/// The SHA-256 that the hub gives for a large file. A tag of a storage server or a mirror may be anything.
fn checksum(response: &http::Response) -> Option<String> {
    let headers = response.headers();
    let tag = headers
        .get("x-linked-etag")
        .or(headers.get("etag").filter(|_| response.status().is_success() && headers.contains_key("x-repo-commit")));
    let tag = tag?.to_str().ok()?.trim_start_matches("W/").trim_matches('"');
    (tag.len() == 64 && tag.bytes().all(|digit| digit.is_ascii_hexdigit())).then(|| tag.to_lowercase())
}

/// The response at the end of the redirects, and the first checksum on the way, which is the hub's own.
async fn follow(mut address: String) -> std::result::Result<(http::Response, Option<String>), String> {
    let mut expected = None;
    for _ in 0..=MAX_REDIRECTS {
        let request = http::request(Method::GET, &address).map_err(|error| error.to_string())?;
        let response = with_timeout(request.send()).await?;
        expected = expected.or(checksum(&response));
        let location = response.headers().get("location").filter(|_| response.status().is_redirection());
        match location.and_then(|location| response.url().join(location.to_str().ok()?).ok()) {
            Some(next) => address = next.into(),
            None => return Ok((response, expected)),
        }
    }
    Err(format!("it is redirected more than {MAX_REDIRECTS} times"))
}
