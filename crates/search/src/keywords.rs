//! BM25 over stemmed English words.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use rust_stemmers::{Algorithm, Stemmer};

/// Words that say nothing of what is wanted.
const IGNORED: &str = "a about all also am an and any are as at be been by can could do does for from get give has \
    have hello help hi how i if im in into is it its just know like looking m me my need of on or our please \
    provide s should so some such t tell thank thanks that the their them there these they this to us use \
    using want was we what when where which who will with would you your";

/// The words that carry meaning, in lower case. Chinese and Japanese have no spaces, so each of their characters is a word.
pub fn words(text: &str) -> Vec<String> {
    static IGNORED_SET: std::sync::LazyLock<BTreeSet<&str>> =
        std::sync::LazyLock::new(|| IGNORED.split_whitespace().collect());
    let spaced: String = text
        .chars()
        .flat_map(|c| if matches!(c, '\u{3040}'..='\u{9fff}') { [' ', c, ' '] } else { [c, '\0', '\0'] })
        .filter(|c| *c != '\0')
        .collect();
    spaced
        .split(|c: char| !c.is_alphanumeric())
        .map(str::to_lowercase)
        .filter(|word| !word.is_empty() && !IGNORED_SET.contains(word.as_str()))
        .collect()
}

/// A library says the same few thousand words over and over, so their stems are remembered.
pub fn stem(word: &str) -> String {
    const REMEMBERED: usize = 4096;
    const LONGEST: usize = 32;
    thread_local!(static STEMS: RefCell<HashMap<String, String>> = RefCell::default());
    STEMS.with_borrow_mut(|known| {
        known.get(word).cloned().unwrap_or_else(|| {
            let stem = Stemmer::create(Algorithm::English).stem(word).into_owned();
            if known.len() < REMEMBERED && word.len() <= LONGEST {
                known.insert(word.to_owned(), stem.clone());
            }
            stem
        })
    })
}

pub fn terms(text: &str) -> Vec<String> {
    words(text).iter().map(|word| stem(word)).collect()
}

#[derive(Default)]
pub struct Keywords {
    /// For each term, the documents that hold it and how often.
    postings: HashMap<String, Vec<(u32, f32)>>,
    lengths: Vec<f32>,
}

impl Keywords {
    pub fn add(&mut self, terms: &[String]) {
        let document = self.lengths.len() as u32;
        self.lengths.push(terms.len() as f32);
        for term in terms {
            let holders = self.postings.entry(term.clone()).or_default();
            match holders.last_mut() {
                Some((last, count)) if *last == document => *count += 1.0,
                _ => holders.push((document, 1.0)),
            }
        }
    }

    /// Each document's score. A word that only one document has is worth about 1, however many there are.
    pub fn scores(&self, query: &BTreeSet<String>) -> Vec<f32> {
        let all = self.lengths.len() as f32;
        let (mut scores, mean_length) = (vec![0.0; self.lengths.len()], self.lengths.iter().sum::<f32>() / all);
        let rarity = |holders: f32| (1.0 + (all - holders + 0.5) / (holders + 0.5)).ln();
        for holders in query.iter().filter_map(|term| self.postings.get(term)) {
            let weight = rarity(holders.len() as f32) / rarity(1.0);
            for &(document, count) in holders {
                scores[document as usize] += weight * count * 2.2
                    / (count + 1.2 * (0.25 + 0.75 * self.lengths[document as usize] / mean_length));
            }
        }
        scores
    }
}
