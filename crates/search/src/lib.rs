//! Keyword and vector search, for tools and for knowledge collections.

mod embedder;

mod keywords;
pub mod knowledge;
mod model;
mod ranking;

pub use embedder::{Embedder, Endpoint};
pub use keywords::{Keywords, stem, terms, words};
pub use model::{Download, Encoder, ModelFiles};
pub use ranking::{Document, Index, Ranking, dot};
pub use toolcrib_http::{Error, Result};
