//! Finds tools by their words and their meaning. With no model it goes by words alone, and says so.

pub(crate) mod index;
pub(crate) mod learning;
mod models;

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use toolcrib_format::document::clip;
use toolcrib_format::{FunctionCard, Runtime, SafetyLevel, Skill, Version};
use toolcrib_library::Entry;
use toolcrib_library::{Library, Result, effective_permissions};
use toolcrib_review::SimilarTool;
use toolcrib_search::{Ranking, dot};
use ts_rs::TS;

use self::index::{Built, card_terms};

const LONGEST_QUERY: usize = 2000;
const RERANKED: usize = 8;
/// By meaning, everything is a little near everything else.
const UNRELATED: f32 = 0.08;
const SIMILAR_FROM: f64 = 0.5;

/// The models and the index, which all searches of one process share.
#[derive(Default)]
pub(crate) struct SearchCache {
    models: models::Models,
    index: index::Cached,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct SearchFilter {
    pub tag: Option<String>,
    pub category: Option<String>,
    pub runtime: Option<Runtime>,
    /// The most that it may need.
    pub safety_level: Option<SafetyLevel>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SearchAnswer {
    pub tools: Vec<SearchHit>,
    /// Why meaning was left out, for all tools or for some.
    pub note: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SearchHit {
    pub name: String,
    /// From 0 to 1. It orders the hits, and is no probability.
    pub score: f64,
    /// `meaning` or `keyword`.
    pub matched_by: String,
    pub description: String,
    pub version: Version,
    pub functions: Vec<FunctionCard>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SearchStatus {
    /// Bytes so far and in all, while a model is downloading.
    pub download: Option<(u64, Option<u64>)>,
    /// Texts that are still to be embedded, while this process is at it.
    pub indexing: Option<u32>,
}

pub(crate) struct Ranked {
    pub built: Arc<Built>,
    pub ranking: Ranking,
    pub by_meaning: bool,
    pub note: Option<String>,
}

impl SearchFilter {
    fn allows(&self, Entry { card, tool, .. }: &Entry) -> bool {
        tool.enabled
            && self.tag.as_ref().is_none_or(|tag| card.tags.iter().any(|own| own.eq_ignore_ascii_case(tag)))
            && self
                .category
                .as_ref()
                .is_none_or(|wanted| card.category.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(wanted)))
            && self.runtime.is_none_or(|runtime| card.runtime == Some(runtime))
            && self
                .safety_level
                .is_none_or(|most| effective_permissions(&card.permissions, &tool.overrides).safety_level() <= most)
    }
}

/// The share of their words that two tools have in common, or 0 where it is plainly too small to count.
fn shared_words(own: &HashSet<&String>, theirs: &[String]) -> f64 {
    let share = |common: usize, theirs: usize| 2.0 * common as f64 / (theirs + own.len()).max(1) as f64;
    let at_most = theirs.iter().filter(|term| own.contains(term)).count();
    if share(at_most, at_most) < SIMILAR_FROM {
        return 0.0;
    }
    let theirs: HashSet<&String> = theirs.iter().collect();
    share(theirs.intersection(own).count(), theirs.len())
}

/// Finds and ranks tools, for one caller.
#[derive(Clone)]
pub struct Search {
    pub(crate) library: Library,
    pub(crate) cache: Arc<SearchCache>,
}

impl Search {
    pub(crate) async fn rank(&self, query: &str, filter: &SearchFilter, limit: usize) -> Result<Ranked> {
        let query = clip(query, LONGEST_QUERY);
        let (built, meaning, note) = match self.library.catalog()?.is_empty() || query.trim().is_empty() {
            true => (self.built(None)?, None, None),
            false => match self.ready_for(&query).await {
                Ok((built, meaning)) => {
                    let waiting = built.missing.len();
                    (
                        built,
                        Some(meaning),
                        (waiting > 0).then(|| {
                            format!(
                                "{waiting} texts are not indexed yet, and match by keyword only. `toolcrib index` \
                        finishes that."
                            )
                        }),
                    )
                }
                Err(error) => (self.built(None)?, None, Some(format!("Searched by keyword only: {error}"))),
            },
        };
        let shown = self.library.shown()?;
        let ranking = built.index.rank(&query, meaning.as_deref(), limit, |at| {
            filter.allows(&built.entries[at]) && shown(&built.entries[at])
        });
        Ok(Ranked { built, ranking, by_meaning: meaning.is_some(), note })
    }

    /// Enabled tools and skills, best first. With no query, in the order of their names.
    pub async fn find(&self, query: &str, filter: &SearchFilter, limit: usize) -> Result<SearchAnswer> {
        let Ranked { built, ranking, by_meaning, mut note } = self.rank(query, filter, limit).await?;
        let mut order = ranking.order;
        order.retain(|(_, score)| !by_meaning || *score > UNRELATED);
        if by_meaning && let Err(error) = self.rerank(query, &built, &mut order).await {
            note = note.or(Some(format!("Not reranked: {error}")));
        }
        let mut hits: Vec<(usize, f64)> = order
            .into_iter()
            .map(|(at, score)| (at, f64::from(if by_meaning { score.tanh() } else { score / (score + 1.0) }).max(0.0)))
            .collect();
        let shown = self.library.shown()?;
        let wanted = built.entries.iter().enumerate().filter(|(_, entry)| filter.allows(entry) && shown(entry));
        if query.trim().is_empty() {
            hits = wanted.map(|(at, _)| (at, 0.0)).collect();
        } else if let Some((named, _)) =
            wanted.filter(|_| !query.trim().contains(' ')).find(|(_, entry)| entry.card.skill.is(query.trim()))
        {
            hits.retain(|(at, _)| *at != named);
            hits.insert(0, (named, 1.0));
        }
        let hit = |(at, score): (usize, f64)| {
            let Entry { card, tool, .. } = &*built.entries[at];
            let matched_by =
                if by_meaning && built.index.vector(at).is_some() { "meaning" } else { "keyword" }.to_owned();
            SearchHit {
                name: card.name.clone(),
                score,
                matched_by,
                description: card.description.clone(),
                version: tool.version,
                functions: card.functions.clone(),
            }
        };
        Ok(SearchAnswer { tools: hits.into_iter().take(limit).map(hit).collect(), note })
    }

    /// As [`Search::find`], and learns from the request if the same caller then calls a hit.
    pub async fn find_and_learn(&self, query: &str, filter: &SearchFilter, limit: usize) -> Result<SearchAnswer> {
        let answer = self.find(query, filter, limit).await?;
        self.remember_search(query, answer.tools.iter().map(|hit| hit.name.as_str()))?;
        Ok(answer)
    }

    /// A cross-encoder reads the request beside each of the best few, and moves them up or down among themselves.
    async fn rerank(&self, query: &str, built: &Built, order: &mut [(usize, f32)]) -> Result<()> {
        let (model, few) = (self.library.config()?.rerank_model.clone(), RERANKED.min(order.len()));
        if model.is_empty() || few < 2 {
            return Ok(());
        }
        let (encoder, best) = (self.encoder(&model, false).await?, &mut order[..few]);
        let start = |half: &[(usize, f32)]| {
            let (encoder, query, texts): (_, _, Vec<_>) = (
                encoder.clone(),
                query.to_owned(),
                half.iter().map(|(at, _)| index::card_text(&built.entries[*at].card)).collect(),
            );
            tokio::task::spawn_blocking(move || encoder.relevance(&query, &texts))
        };
        let (first, second) = (start(&best[..few / 2]), start(&best[few / 2..]));
        let relevance = [first.await??, second.await??].concat();
        let lowest = relevance.iter().copied().fold(f32::MAX, f32::min);
        best.iter_mut().zip(relevance).for_each(|((_, score), relevance)| *score += 0.015 * (relevance - lowest));
        best.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(())
    }

    /// Other live tools that are like this skill: by meaning where a model is on the disk, else by the share of words in common.
    pub(crate) fn similar(&self, skill: &Skill) -> Result<Vec<SimilarTool>> {
        let card = skill.card();
        let meaning = self.meaning_at_hand(&index::card_text(&card));
        let built = self.built(meaning.as_ref().map(|(model, _)| model.as_str()))?;
        let own = card_terms(&card);
        let own: HashSet<&String> = own.iter().collect();
        let nearness = |(at, entry): (usize, &Arc<Entry>)| {
            let shared = shared_words(&own, entry.terms(card_terms));
            let score = meaning
                .as_ref()
                .zip(built.index.vector(at))
                .map_or(0.0, |((_, own), theirs)| f64::from(dot(own, theirs)))
                .max(shared)
                .min(1.0);
            (score >= SIMILAR_FROM && entry.card.skill != skill.name).then_some((score, at))
        };
        let mut near: Vec<(f64, usize)> = built.entries.iter().enumerate().filter_map(nearness).collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        let listed = |(score, at): (f64, usize)| SimilarTool {
            name: built.entries[at].card.name.clone(),
            description: built.entries[at].card.description.clone(),
            score,
        };
        Ok(near.into_iter().take(3).map(listed).collect())
    }

    /// Loads what `similar` needs. The model and the catalogue load side by side.
    pub(crate) fn warm_up(&self) -> Result<()> {
        std::thread::scope(|scope| {
            let meaning = scope.spawn(|| self.meaning_at_hand("tool"));
            self.built(None)?;
            let Ok(Some((model, _))) = meaning.join() else { return Ok(()) };
            self.built(Some(&model)).map(drop)
        })
    }

    pub fn similar_tools(&self, name: &str) -> Result<Vec<SimilarTool>> {
        let (skill, tool) = self.library.live(name)?;
        self.similar(&self.library.skill(&skill, &tool.digest)?)
    }

    /// In words, for `doctor`.
    pub(crate) async fn search_health(&self) -> Result<String> {
        let config = self.library.config()?;

        let files = toolcrib_search::ModelFiles::new(&config.search_model, self.library.cache());
        match files.is_ok_and(|files| files.need_download()) && config.embeddings_url.is_empty() {
            true => Ok(format!("{} is downloaded on first need", config.search_model)),
            false => self.ready_for("doctor").await.map(|_| "by meaning and keyword".to_owned()),
        }
    }
}
