//! Collections in PostgreSQL with pgvector, all in one table.

use std::time::Duration;

use serde_json::json;
use tokio_postgres::config::SslMode;
use tokio_postgres::types::ToSql;
use tokio_postgres::{Client, Row};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::postgres_tls::TlsOptions;
use super::{Backend, Chunk, Filter, Partition, Removal};
use crate::{Error, Result};
use toolcrib_http::causes;

const TIMEOUT: Duration = Duration::from_secs(60);
const TABLE: &str = "SELECT pg_advisory_xact_lock(hashtext('toolcrib_chunks'));
    CREATE EXTENSION IF NOT EXISTS vector;
    CREATE TABLE IF NOT EXISTS toolcrib_chunks (
        collection text, model text, entry text, position integer, places text[] NOT NULL, chunk jsonb NOT NULL, embedding vector NOT NULL,
        PRIMARY KEY (collection, model, entry, position))";

pub struct Postgres(Client);

fn failed(error: tokio_postgres::Error) -> Error {
    Error::Unavailable(format!("PostgreSQL: {}", causes(&error)))
}

async fn with_timeout<T>(step: impl Future<Output = std::result::Result<T, tokio_postgres::Error>>) -> Result<T> {
    tokio::time::timeout(TIMEOUT, step)
        .await
        .map_err(|_| Error::Unavailable("PostgreSQL did not answer within a minute".to_owned()))?
        .map_err(failed)
}

fn chunk(row: &Row) -> Result<Chunk> {
    serde_json::from_str(row.get(0))
        .map_err(|error| Error::Unusable(format!("PostgreSQL holds a chunk that cannot be read: {error}")))
}

impl Postgres {
    pub async fn connect(url: &str, password: Option<&str>) -> Result<Self> {
        let (options, url) = TlsOptions::split(url);
        let (mode, tls) = options.client()?;
        let tls = MakeRustlsConnect::new(tls);
        let mut config: tokio_postgres::Config = url.parse().map_err(failed)?;
        password.into_iter().for_each(|password| _ = config.password(password));
        config.connect_timeout(Duration::from_secs(10)).ssl_mode(mode);
        let (client, connection) = match with_timeout(config.connect(tls.clone())).await {
            // The driver goes on without TLS only where a server has none, and libpq also where it fails.
            Err(first) if mode == SslMode::Prefer => {
                with_timeout(config.ssl_mode(SslMode::Disable).connect(tls)).await.map_err(|_| first)?
            }
            connected => connected?,
        };
        tokio::spawn(connection);
        // An account that may not create anything can still use a table that is there.
        if with_timeout(client.query_one("SELECT to_regclass('toolcrib_chunks') IS NULL", &[])).await?.get(0) {
            with_timeout(client.batch_execute(TABLE)).await?;
        }
        Ok(Self(client))
    }

    /// `$1` and `$2` are the shelf.
    async fn on(&self, partition: &Partition, sql: &str, more: &[&(dyn ToSql + Sync)]) -> Result<Vec<Row>> {
        let own: [&(dyn ToSql + Sync); 2] = [&partition.collection, &partition.model];
        with_timeout(self.0.query(sql, &[&own, more].concat())).await
    }
}

#[async_trait::async_trait]
impl Backend for Postgres {
    async fn partitions(&self) -> Result<Vec<(Partition, u64)>> {
        let rows =
            with_timeout(self.0.query("SELECT collection, model, count(*) FROM toolcrib_chunks GROUP BY 1, 2", &[]))
                .await?;
        Ok(rows
            .iter()
            .map(|row| (Partition { collection: row.get(0), model: row.get(1) }, row.get::<_, i64>(2) as u64))
            .collect())
    }

    async fn put(&self, partition: &Partition, chunks: &[(Chunk, Vec<f32>)]) -> Result<()> {
        let rows: Vec<_> = chunks
            .iter()
            .map(|(chunk, vector)| json!({"chunk": chunk, "places": chunk.places(), "embedding": vector}))
            .collect();
        let sql = "INSERT INTO toolcrib_chunks SELECT $1, $2, chunk ->> 'entry', (chunk ->> 'position')::integer, places, chunk, embedding::vector
            FROM jsonb_to_recordset($3::text::jsonb) AS given (chunk jsonb, places text[], embedding real[])
            ON CONFLICT (collection, model, entry, position) DO UPDATE SET chunk = excluded.chunk, embedding = excluded.embedding";
        self.on(partition, sql, &[&json!(rows).to_string()]).await.map(drop)
    }

    async fn nearest(
        &self,
        partition: &Partition,
        vector: &[f32],
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<(Chunk, f32)>> {
        let sql = "SELECT chunk::text, 1 - (embedding <=> $3::real[]::vector) FROM toolcrib_chunks
            WHERE collection = $1 AND model = $2 AND ($4::text IS NULL OR chunk ->> 'type' = $4)
            AND ($5::text IS NULL OR $5 = ANY (places)) AND ($6::text IS NULL OR chunk -> 'tags' ? $6)
            ORDER BY 2 DESC LIMIT $7";
        let rows =
            self.on(partition, sql, &[&vector, &filter.kind, &filter.place(), &filter.tag, &(limit as i64)]).await?;
        rows.iter().map(|row| Ok((chunk(row)?, row.get::<_, f64>(1) as f32))).collect()
    }

    async fn all(&self, partition: &Partition) -> Result<Vec<Chunk>> {
        self.on(partition, "SELECT chunk::text FROM toolcrib_chunks WHERE collection = $1 AND model = $2", &[])
            .await?
            .iter()
            .map(chunk)
            .collect()
    }

    async fn remove(&self, partition: &Partition, what: Removal<'_>) -> Result<()> {
        let sql =
            |condition| format!("DELETE FROM toolcrib_chunks WHERE collection = $1 AND model = $2 AND {condition}");
        match what {
            Removal::Entry(entry) => self.on(partition, &sql("entry = $3"), &[&entry]).await,
            Removal::All => self.on(partition, &sql("true"), &[]).await,
        }
        .map(drop)
    }
}
