//! The live tools as a search index. Vectors are made when a search first needs them, never by a start or an approval.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use parking_lot::Mutex;
use toolcrib_format::{Card, Digest};
use toolcrib_library::Entry;
use toolcrib_library::{Entries, Result, log_failure};
use toolcrib_search::{Document, Embedder, Index, terms};

use crate::Search;

const BATCH: usize = 64;
/// A command waits for this many vectors. A server waits for one batch, and makes the rest meanwhile.
const WORTH_WAITING_FOR: usize = 400;

#[derive(Default)]
pub(super) struct Cached {
    /// With and without vectors.
    built: [Mutex<Option<Arc<Built>>>; 2],
    filling: tokio::sync::Mutex<()>,
    waiting: AtomicU32,
}

pub(crate) struct Built {
    pub entries: Vec<Arc<Entry>>,
    pub index: Index,
    /// Texts that have no vector yet.
    pub missing: Vec<String>,
    vectors: HashMap<String, Arc<Vec<f32>>>,
    made_from: (Arc<Entries>, [Option<i64>; 3], Option<String>),
}

impl Cached {
    pub fn waiting(&self) -> Option<u32> {
        Some(self.waiting.load(Ordering::Relaxed)).filter(|count| *count > 0)
    }
}

pub(super) fn card_text(card: &Card) -> String {
    format!("{}: {}", card.name.replace(['_', '-'], " "), card.description)
}

fn function_texts(card: &Card) -> impl Iterator<Item = String> {
    let own = card.functions.iter().filter(|function| function.description != card.description);
    own.map(|function| format!("{}: {}", function.name.replace('_', " "), function.description))
}

pub(crate) fn card_terms(card: &Card) -> Vec<String> {
    let labels = card.tags.iter().chain(&card.category).cloned();
    terms(&[card_text(card)].into_iter().chain(labels).chain(function_texts(card)).collect::<Vec<_>>().join("\n"))
}

impl Search {
    /// With vectors of `model`, or with none.
    pub(crate) fn built(&self, model: Option<&str>) -> Result<Arc<Built>> {
        let mut cached = self.cache.index.built[usize::from(model.is_some())].lock();
        let catalog = self.library.catalog()?;
        self.library.read(|db| {
            let mut stamp = db.learning_stamp()?;
            stamp[0] = stamp[0].filter(|_| model.is_some());
            let earlier = cached.take().filter(|built| built.made_from.2.as_deref() == model);
            if let Some(built) =
                earlier.clone().filter(|built| Arc::ptr_eq(&built.made_from.0, &catalog) && built.made_from.1 == stamp)
            {
                return Ok(cached.insert(built).clone());
            }
            let (lessons, mut ratings) = (db.lessons()?, HashMap::<_, Vec<f32>>::new());
            db.ratings(None)?.into_iter().for_each(|(skill, rating)| {
                ratings.entry(skill).or_default().push((f32::from(rating.rating) - 3.0) / 2.0)
            });
            let (mut vectors, mut missing, mut documents) = (HashMap::new(), Vec::new(), Vec::new());
            let mut vector = |text: String| -> Result<Option<Arc<Vec<f32>>>> {
                let Some(model) = model else { return Ok(None) };
                let found = match earlier.as_ref().and_then(|built| built.vectors.get(&text)) {
                    Some(known) => Some(known.clone()),
                    None => db.embedding(model, &Digest::of(text.as_bytes()))?.map(Arc::new),
                };
                match &found {
                    Some(found) => drop(vectors.insert(text, found.clone())),
                    None => missing.push(text),
                }
                Ok(found)
            };
            for (skill, entry) in catalog.iter() {
                let learned = lessons.get(skill).into_iter().flatten();
                let mut uses: Vec<String> =
                    entry.card.uses.iter().chain(learned).map(|text| text.trim().to_owned()).collect();
                uses.sort();
                uses.dedup();
                let words = match uses.is_empty() {
                    true => entry.terms(card_terms).clone(),
                    false => Arc::new([&entry.terms(card_terms)[..], &terms(&uses.join("\n"))].concat()),
                };
                let functions =
                    function_texts(&entry.card).filter_map(|text| vector(text).transpose()).collect::<Result<_>>()?;
                let uses = uses.into_iter().filter_map(|text| vector(text).transpose()).collect::<Result<_>>()?;
                // Two neutral votes are assumed, so that one rating cannot bury a tool.
                let esteem =
                    ratings.get(skill).map_or(0.0, |votes| votes.iter().sum::<f32>() / (votes.len() as f32 + 2.0));
                documents.push(Document {
                    terms: words,
                    vector: vector(card_text(&entry.card))?,
                    functions,
                    uses,
                    esteem,
                });
            }
            let (entries, made_from) =
                (catalog.values().cloned().collect(), (catalog.clone(), stamp, model.map(str::to_owned)));
            Ok(cached
                .insert(Arc::new(Built { entries, index: Index::new(documents), missing, vectors, made_from }))
                .clone())
        })
    }

    /// The index, as complete as is worth waiting for, and the query's vector.
    pub(super) async fn ready_for(&self, query: &str) -> Result<(Arc<Built>, Vec<f32>)> {
        let embedder = self.embedder(false).await?;
        let (model, meaning) = keyed(&embedder, query).await?;
        let built = self.built(Some(&model))?;
        let is_free = self.cache.index.filling.try_lock().is_ok();
        match built.missing.len() {
            0 => return Ok((built, meaning)),
            1..=BATCH if is_free => self.fill(&embedder, &model, usize::MAX).await?,
            _ if !self.library.is_long_lived() => self.fill(&embedder, &model, WORTH_WAITING_FOR).await?,
            _ if is_free => {
                let (search, model) = (self.clone(), model.clone());
                tokio::spawn(async move { log_failure("indexing", search.fill(&embedder, &model, usize::MAX).await) });
            }
            _ => {}
        }
        Ok((self.built(Some(&model))?, meaning))
    }

    async fn fill(&self, embedder: &Embedder, model: &str, most: usize) -> Result<()> {
        let cached = &self.cache.index;
        let _turn = cached.filling.lock().await;
        let missing: Vec<String> = self.built(Some(model))?.missing.iter().take(most).cloned().collect();
        let filled = async {
            for (done, texts) in (0..).step_by(BATCH).zip(missing.chunks(BATCH)) {
                cached.waiting.store((missing.len() - done) as u32, Ordering::Relaxed);
                let vectors = embedder.embed(texts.to_vec()).await?;
                let mut pairs = texts.iter().zip(&vectors);
                self.library.write_unsynced(|tx| {
                    Ok(pairs
                        .try_for_each(|(text, vector)| tx.put_embedding(model, &Digest::of(text.as_bytes()), vector))?)
                })?;
            }
            Ok(())
        };
        let filled = filled.await;
        cached.waiting.store(0, Ordering::Relaxed);
        filled
    }

    /// Fetches the models if need be, and waits until every tool is indexed. Answers with their number.
    pub async fn index(&self) -> Result<usize> {
        let config = self.library.config()?;
        if config.goes_by_keyword() {
            return Ok(self.library.catalog()?.len());
        }
        if !config.rerank_model.is_empty() {
            self.encoder(&config.rerank_model, true).await?;
        }
        let embedder = self.embedder(true).await?;
        let (model, _) = keyed(&embedder, "index").await?;
        self.fill(&embedder, &model, usize::MAX).await?;
        Ok(self.library.catalog()?.len())
    }
}

/// A text's vector, and the key of all vectors that it can be compared with.
pub(crate) async fn keyed(embedder: &Embedder, text: &str) -> Result<(String, Vec<f32>)> {
    let vector = embedder.embed(vec![text.to_owned()]).await?.pop().unwrap_or_default();
    Ok((format!("{}-{}", embedder.id(), vector.len()), vector))
}
