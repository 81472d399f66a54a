//! Knowledge collections that are kept in the library itself. A shelf is a collection's name and its vectors' model.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::columns::{Columns, Json, floats, from_floats};
use crate::{Db, Result, Tx};

impl Db<'_> {
    /// Each with its number of chunks.
    pub fn partitions(&self) -> Result<Vec<(String, String, u32)>> {
        self.all("SELECT collection, model, count(*) FROM chunks GROUP BY 1, 2", [], |row| {
            Ok((row.get(0)?, row.get(1)?, row.get(2)?))
        })
    }

    /// Each chunk, with what `measure` makes of its vector.
    pub fn chunks<T: DeserializeOwned>(
        &self,
        partition: [&str; 2],
        measure: impl Fn(&[f32]) -> f32,
    ) -> Result<Vec<(T, f32)>> {
        self.all("SELECT chunk, vector FROM chunks WHERE collection = ? AND model = ?", partition, |row| {
            Ok((row.json(0)?, measure(&floats(row, 1)?)))
        })
    }
}

impl Tx<'_> {
    pub fn put_chunk(&self, [collection, model]: [&str; 2], chunk: &impl Serialize, vector: &[f32]) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO chunks VALUES (?1, ?2, ?3 ->> 'entry', ?3 ->> 'position', ?3, ?4)";
        self.execute(sql, (collection, model, Json(chunk), from_floats(vector))).map(drop)
    }

    /// With no `entry`, the whole shelf.
    pub fn remove_chunks(&self, [collection, model]: [&str; 2], entry: Option<&str>) -> Result<()> {
        self.execute(
            "DELETE FROM chunks WHERE collection = ?1 AND model = ?2 AND (?3 IS NULL OR entry = ?3)",
            (collection, model, entry),
        )
        .map(drop)
    }
}
