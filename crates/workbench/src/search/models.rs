//! The embedding model: fetched on first need, and loaded once in each process that uses it.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use toolcrib_format::Millis;
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_search::{Download, Embedder, Encoder, Endpoint, ModelFiles};

use super::SearchStatus;
use crate::Search;

/// After a download fails, searches do not wait for another for this long.
const REST_AFTER_FAILURE: Millis = 600_000;

#[derive(Default)]
pub(super) struct Models {
    loaded: Mutex<HashMap<String, Arc<Encoder>>>,
    fetching: tokio::sync::Mutex<()>,
    progress: Mutex<Option<Download>>,
}

impl Search {
    pub fn search_status(&self) -> SearchStatus {
        let search = &self.cache;
        SearchStatus {
            download: search.models.progress.lock().map(|Download(done, all)| (done, all)),
            indexing: search.index.waiting(),
        }
    }

    /// With `insist`, waits for a download even in a process that must stay responsive, and tries one that lately failed.
    pub(crate) async fn embedder(&self, insist: bool) -> Result<Embedder> {
        let config = self.library.config()?;
        if !config.embeddings_url.is_empty() {
            let key = self.library.named_secret(&config.embeddings_secret)?;
            return Ok(Embedder::Remote(Endpoint {
                url: config.embeddings_url.clone(),
                model: config.embeddings_model.clone(),
                key,
            }));
        }
        if config.goes_by_keyword() {
            return Err(Error::new(ErrorCode::Unavailable, "the setting search_model is none"));
        }
        self.encoder(&config.search_model, insist).await.map(Embedder::Local)
    }

    pub(super) async fn encoder(&self, model: &str, insist: bool) -> Result<Arc<Encoder>> {
        if ModelFiles::new(model, self.library.cache())?.need_download() {
            let failed: Option<(Millis, String)> = self.library.read(|db| Ok(db.download_failure(model)?))?;
            if let Some((_, why)) = failed.filter(|(at, _)| !insist && toolcrib_store::now() - at < REST_AFTER_FAILURE)
            {
                return Err(Error::new(ErrorCode::Unavailable, why).hint("`toolcrib index` tries again."));
            }
            let fetching = tokio::spawn(self.clone().fetch(model.to_owned(), insist));
            if !insist && self.library.is_long_lived() {
                return Err(Error::new(ErrorCode::Unavailable, format!("{model} is being downloaded")));
            }
            fetching.await??;
        }
        self.load_encoder(model)
    }

    async fn fetch(self, model: String, queue: bool) -> Result<()> {
        let models = &self.cache.models;
        let Some(_turn) = (if queue || !self.library.is_long_lived() {
            Some(models.fetching.lock().await)
        } else {
            models.fetching.try_lock().ok()
        }) else {
            return Ok(());
        };
        let fetched = ModelFiles::new(&model, self.library.cache())?
            .download(&|progress| *models.progress.lock() = Some(progress))
            .await;
        *models.progress.lock() = None;
        if let Err(error) = &fetched {
            self.library.write(|tx| Ok(tx.set_download_failure(&model, &error.to_string())?))?;
        }
        Ok(fetched?)
    }

    fn load_encoder(&self, model: &str) -> Result<Arc<Encoder>> {
        let mut loaded = self.cache.models.loaded.lock();
        if let Some(encoder) = loaded.get(model) {
            return Ok(encoder.clone());
        }
        let files = ModelFiles::new(model, self.library.cache())?;
        let encoder = Encoder::load(&files.folder).inspect_err(|error| {
            if !matches!(error, toolcrib_search::Error::Unsupported(_)) {
                files.discard();
            }
        })?;
        Ok(loaded.entry(model.to_owned()).or_insert(Arc::new(encoder)).clone())
    }

    /// A text's vector and its model's key, if tools have been indexed by a local model. Never downloads, and never waits for a server.
    pub(super) fn meaning_at_hand(&self, text: &str) -> Option<(String, Vec<f32>)> {
        let config = self.library.config().ok().filter(|config| config.embeddings_url.is_empty())?;
        self.library.read(|db| Ok(db.learning_stamp()?)).ok()?[0]?;
        ModelFiles::new(&config.search_model, self.library.cache()).ok().filter(|files| !files.need_download())?;
        let encoder = self.load_encoder(&config.search_model).ok()?;
        let vector = encoder.embed(&[text.to_owned()]).ok()?.pop()?;
        Some((format!("{}-{}", encoder.id, vector.len()), vector))
    }
}
