//! Collections in Qdrant, over its REST API. Its vectors have one length, so each shelf is a collection of its own there.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use toolcrib_format::Digest;

use super::{Backend, Chunk, Filter, Partition, Removal};
use crate::{Error, Result};
use toolcrib_http::{self as http, Method};

pub struct Qdrant {
    pub url: String,
    pub key: Option<String>,
}

fn path(partition: &Partition, rest: &str) -> String {
    format!("/toolcrib.{}.{}{rest}", partition.collection, partition.model)
}

fn equals(key: &str, value: &str) -> Value {
    json!({"key": key, "match": {"value": value}})
}

fn points(answer: &Value) -> Result<Vec<(Chunk, f32)>> {
    let unreadable = |why: String| Error::Unusable(format!("Qdrant gave points that cannot be read: {why}"));
    let point = |point: &Value| {
        Ok((
            Chunk::deserialize(&point["payload"]).map_err(|error| unreadable(error.to_string()))?,
            point["score"].as_f64().unwrap_or(0.0) as f32,
        ))
    };
    answer["points"].as_array().ok_or_else(|| unreadable("there is no list".to_owned()))?.iter().map(point).collect()
}

impl Qdrant {
    async fn ask(&self, method: Method, path: &str, body: Option<Value>) -> Result<Value> {
        let request = http::request(method, &format!("{}/collections{path}", self.url.trim_end_matches('/')))?;
        let request = self.key.iter().fold(request, |request, key| request.header("api-key", key));
        Ok(http::exchange("Qdrant", request, body.as_ref(), Duration::from_secs(60)).await?["result"].clone())
    }

    async fn exists(&self, partition: &Partition) -> Result<bool> {
        Ok(self.ask(Method::GET, &path(partition, "/exists"), None).await?["exists"] == true)
    }

    async fn create(&self, partition: &Partition, size: usize) -> Result<()> {
        self.ask(Method::PUT, &path(partition, ""), Some(json!({"vectors": {"size": size, "distance": "Cosine"}})))
            .await?;
        // In its strict mode, Qdrant filters only on fields that are indexed.
        for field in ["entry", "type", "source_path", "places", "tags"] {
            self.ask(
                Method::PUT,
                &path(partition, "/index?wait=true"),
                Some(json!({"field_name": field, "field_schema": "keyword"})),
            )
            .await?;
        }
        Ok(())
    }
}

#[async_trait::async_trait]
impl Backend for Qdrant {
    async fn partitions(&self) -> Result<Vec<(Partition, u64)>> {
        let (listed, mut partitions) = (self.ask(Method::GET, "", None).await?, Vec::new());
        let collections = listed["collections"]
            .as_array()
            .ok_or_else(|| Error::Unusable(format!("{} is not a Qdrant server", self.url)))?;
        for (collection, model) in
            collections.iter().filter_map(|one| one["name"].as_str()?.strip_prefix("toolcrib.")?.split_once('.'))
        {
            let partition = Partition { collection: collection.to_owned(), model: model.to_owned() };
            let counted =
                self.ask(Method::POST, &path(&partition, "/points/count"), Some(json!({"exact": true}))).await?;
            partitions.extend(counted["count"].as_u64().filter(|count| *count > 0).map(|count| (partition, count)));
        }
        Ok(partitions)
    }

    async fn put(&self, partition: &Partition, chunks: &[(Chunk, Vec<f32>)]) -> Result<()> {
        if let Some((_, vector)) = chunks.first()
            && !self.exists(partition).await?
            && let Err(error) = self.create(partition, vector.len()).await
            && !self.exists(partition).await?
        {
            return Err(error);
        }
        let point = |(chunk, vector): &(Chunk, Vec<f32>)| {
            let (digest, mut payload) =
                (Digest::of(format!("{} {}", chunk.entry, chunk.position).as_bytes()), json!(chunk));
            payload["places"] = json!(chunk.places());
            json!({
                "id": ([0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &digest.as_str()[part]).join("-")),
                "vector": vector,
                "payload": payload,
            })
        };
        for part in chunks.chunks(256) {
            self.ask(
                Method::PUT,
                &path(partition, "/points?wait=true"),
                Some(json!({"points": part.iter().map(point).collect::<Vec<_>>()})),
            )
            .await?;
        }
        Ok(())
    }

    async fn nearest(
        &self,
        partition: &Partition,
        vector: &[f32],
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<(Chunk, f32)>> {
        let wanted = [("type", filter.kind.as_deref()), ("places", filter.place()), ("tags", filter.tag.as_deref())];
        let must: Vec<Value> = wanted.into_iter().filter_map(|(key, value)| Some(equals(key, value?))).collect();
        let query = json!({"query": vector, "filter": {"must": must}, "limit": limit, "with_payload": true});
        points(&self.ask(Method::POST, &path(partition, "/points/query"), Some(query)).await?)
    }

    async fn all(&self, partition: &Partition) -> Result<Vec<Chunk>> {
        let (mut chunks, mut offset) = (Vec::new(), Value::Null);
        loop {
            let page = self
                .ask(
                    Method::POST,
                    &path(partition, "/points/scroll"),
                    Some(json!({"offset": offset, "limit": 100, "with_payload": true})),
                )
                .await?;
            chunks.extend(points(&page)?.into_iter().map(|(chunk, _)| chunk));
            offset = page["next_page_offset"].clone();
            if offset.is_null() {
                return Ok(chunks);
            }
        }
    }

    async fn remove(&self, partition: &Partition, what: Removal<'_>) -> Result<()> {
        let filter = match what {
            Removal::Entry(entry) => json!({"must": [equals("entry", entry)]}),
            Removal::All => return self.ask(Method::DELETE, &path(partition, ""), None).await.map(drop),
        };
        self.ask(Method::POST, &path(partition, "/points/delete?wait=true"), Some(json!({"filter": filter})))
            .await
            .map(drop)
    }
}
