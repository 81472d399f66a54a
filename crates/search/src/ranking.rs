//! Ranks tools by words and meaning together, and says how likely the best is to be what was asked for.
//! The weights were fitted on the development requests of ToolE; `docs/search.md` has the method.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::{Keywords, terms};

const KEYWORD_WEIGHT: f32 = 0.06;
/// In a tool's centroid, its description counts as this many uses.
const DESCRIPTION_WEIGHT: f32 = 3.0;
/// A centroid of requests is nearer to every request. This keeps such tools from crowding out those without uses.
const USES_OFFSET: f32 = 0.15;
/// A tool scores at most this much less than its nearest text, however unlike its other uses are.
const NEAREST_MARGIN: f32 = 0.3;
/// How far a function that is nearer than the tool's description pulls the score.
const FUNCTION_WEIGHT: f32 = 0.7;

pub struct Document {
    pub terms: Arc<Vec<String>>,
    pub vector: Option<Arc<Vec<f32>>>,
    /// The descriptions of its functions.
    pub functions: Vec<Arc<Vec<f32>>>,
    /// Requests that it meets: declared, documented or learned.
    pub uses: Vec<Arc<Vec<f32>>>,
    /// From -1 to 1.
    pub esteem: f32,
}

pub struct Index {
    keywords: Keywords,
    documents: Vec<Document>,
    centroid_lengths: Vec<f32>,
}

pub struct Ranking {
    /// Documents with their scores, best first.
    pub order: Vec<(usize, f32)>,
    /// What the scores of unrelated tools are like. It grows with the size of the library.
    background: f32,
    by_meaning: bool,
    query_terms: usize,
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Sums that do not depend on each other let the compiler use vector instructions.
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<16>(), b.as_chunks::<16>(), [0.0; 16]);
    for (a, b) in a.iter().zip(b) {
        (0..16).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

impl Document {
    /// The length of the weighted sum of its description and its uses.
    fn centroid_length(&self) -> f32 {
        let Some(vector) = self.vector.as_ref().filter(|_| !self.uses.is_empty()) else { return DESCRIPTION_WEIGHT };
        let mut sum: Vec<f32> = vector.iter().map(|part| DESCRIPTION_WEIGHT * part).collect();
        for one in &self.uses {
            sum.iter_mut().zip(one.iter()).for_each(|(total, part)| *total += part);
        }
        dot(&sum, &sum).sqrt().max(f32::EPSILON)
    }

    /// How near the query is in meaning. With no uses and no functions, that is the cosine of the description.
    fn similarity(&self, query: &[f32], description: &[f32], centroid_length: f32) -> f32 {
        let own = dot(query, description);
        let (mut sum, mut nearest) = (DESCRIPTION_WEIGHT * own, own);
        for one in &self.uses {
            let cosine = dot(query, one);
            sum += cosine;
            nearest = nearest.max(cosine);
        }
        let count = self.uses.len() as f32;
        let centroid = sum / centroid_length - USES_OFFSET * count / (count + DESCRIPTION_WEIGHT);
        let by_uses = centroid.max(nearest - NEAREST_MARGIN);
        let function = self.functions.iter().map(|one| dot(query, one)).fold(own, f32::max);
        if function > own { by_uses.max(own + FUNCTION_WEIGHT * (function - own)) } else { by_uses }
    }
}

impl Index {
    pub fn new(documents: Vec<Document>) -> Self {
        let mut keywords = Keywords::default();
        documents.iter().for_each(|document| keywords.add(&document.terms));
        let centroid_lengths = documents.iter().map(Document::centroid_length).collect();
        Self { keywords, documents, centroid_lengths }
    }

    /// `meaning` is the query's vector. Gives the best `limit` of the documents that are `wanted`, and at least ten.
    pub fn rank(&self, query: &str, meaning: Option<&[f32]>, limit: usize, wanted: impl Fn(usize) -> bool) -> Ranking {
        let query: BTreeSet<String> = terms(query).into_iter().take(200).collect();
        let score = |at: usize, document: &Document, words: f32| match (meaning, &document.vector) {
            (None, _) => words * (1.0 + 0.15 * document.esteem),
            // One that is not indexed yet is given the nearness that its words suggest.
            (Some(_), None) => (0.2 * words).min(0.5) + KEYWORD_WEIGHT * words,
            (Some(meaning), Some(vector)) => {
                let similarity = document.similarity(meaning, vector, self.centroid_lengths[at]);
                similarity + KEYWORD_WEIGHT * words + 0.05 * document.esteem
            }
        };
        let by_keyword = self.keywords.scores(&query).into_iter().enumerate();
        let scores = by_keyword.map(|(at, words)| (at, score(at, &self.documents[at], words)));
        let keep_best = |order: &mut Vec<(usize, f32)>| {
            order.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            order.truncate(limit.max(10));
        };
        // `wanted` costs more than a score, so it is asked only of those that can still be among the best.
        let (mut order, mut least) = (Vec::new(), 0.0);
        for (index, score) in scores {
            if score > least && wanted(index) {
                order.push((index, score));
            }
            if order.len() / 2 >= limit.max(10) {
                keep_best(&mut order);
                least = order[order.len() - 1].1;
            }
        }
        keep_best(&mut order);
        let background = order.iter().take(10).skip(2).map(|(_, score)| score).sum::<f32>() / 8.0;
        Ranking { order, background, by_meaning: meaning.is_some(), query_terms: query.len() }
    }

    pub fn vector(&self, document: usize) -> Option<&[f32]> {
        self.documents[document].vector.as_deref().map(Vec::as_slice)
    }
}

impl Ranking {
    /// The chance that a request with this best score has its tool in the library, if half of all requests do.
    pub fn likelihood(&self, score: f32) -> f64 {
        // The background is capped, since among many tools of one kind the runners-up are not unrelated.
        let odds = if self.by_meaning {
            9.54 * score - 6.32 * self.background.min(0.45) - 3.0
        } else {
            let per_term = score / (self.query_terms.max(1) as f32).sqrt();
            0.55 * score.min(4.0) + 2.15 * per_term.min(2.0) - 0.59 * self.background.min(2.0) - 1.97
        };
        1.0 / (1.0 + f64::from(-odds).exp())
    }
}
