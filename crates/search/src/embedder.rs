//! Turns texts into unit vectors, in this process or at an endpoint.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use toolcrib_format::Digest;

use crate::{Encoder, Error, Result, dot};
use toolcrib_http::{self as http, Method};

/// How many texts servers take at once. Each is tried when a larger batch is refused.
const BATCH_SIZES: [usize; 4] = [64, 32, 10, 1];

/// A server with OpenAI's `/embeddings`.
#[derive(Clone)]
pub struct Endpoint {
    pub url: String,
    pub model: String,
    pub key: Option<String>,
}

#[derive(Clone)]
pub enum Embedder {
    Local(Arc<Encoder>),
    Remote(Endpoint),
}

#[derive(Deserialize)]
struct Embedded {
    /// Gemini leaves out a 0.
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

pub(crate) fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|part| *part /= length);
    vector
}

impl Embedder {
    /// Vectors are compared only with those of the same id and length.
    pub fn id(&self) -> String {
        match self {
            Self::Local(encoder) => encoder.id.clone(),
            Self::Remote(endpoint) => Digest::of(endpoint.model.as_bytes()).short().to_owned(),
        }
    }

    pub async fn embed(&self, texts: Vec<String>) -> Result<Vec<Vec<f32>>> {
        match self.clone() {
            Self::Local(encoder) => {
                let share = texts.len().div_ceil(std::thread::available_parallelism().map_or(1, usize::from)).max(4);
                let start = |part: &[String]| {
                    let (encoder, part) = (encoder.clone(), part.to_vec());
                    tokio::task::spawn_blocking(move || encoder.embed(&part))
                };
                let mut vectors = Vec::new();
                for task in texts.chunks(share).map(start).collect::<Vec<_>>() {
                    vectors.extend(task.await.map_err(|error| Error::Unusable(error.to_string()))??);
                }
                Ok(vectors)
            }
            Self::Remote(endpoint) => {
                let mut vectors = Vec::new();
                let mut sizes = BATCH_SIZES.into_iter().peekable();
                while let Some(size) = sizes.peek().filter(|_| vectors.len() < texts.len()) {
                    let part = &texts[vectors.len()..texts.len().min(vectors.len() + size)];
                    match endpoint.embed(part).await {
                        Err(Error::Refused { status: 400 | 413 | 422, .. }) if part.len() > 1 => {
                            while sizes.next_if(|size| *size >= part.len()).is_some() {}
                        }
                        embedded => vectors.extend(embedded?),
                    }
                }
                match vectors.iter().all(|vector| !vector.is_empty() && vector.len() == vectors[0].len()) {
                    true => Ok(vectors),
                    false => {
                        Err(Error::Unusable("the embeddings endpoint gave vectors of different lengths".to_owned()))
                    }
                }
            }
        }
    }
}

impl Endpoint {
    async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        let request = http::request(Method::POST, &format!("{}/embeddings", self.url.trim_end_matches('/')))?;
        let request = self.key.iter().fold(request, |request, key| request.bearer_auth(key));
        let answer = http::exchange(
            "the embeddings endpoint",
            request,
            Some(&json!({"model": self.model, "input": texts})),
            Duration::from_secs(60),
        )
        .await?;
        let mut all = Vec::<Embedded>::deserialize(&answer["data"]).unwrap_or_default();
        all.sort_by_key(|one| one.index);
        match all.iter().map(|one| one.index).eq(0..texts.len()) {
            true => Ok(all.into_iter().map(|one| unit(one.embedding)).collect()),
            false => Err(Error::Unusable("the embeddings endpoint did not give one vector for each text".to_owned())),
        }
    }
}
