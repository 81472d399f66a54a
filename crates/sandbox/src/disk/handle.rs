//! An open file, wherever it lies.

use std::time::SystemTime;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use bytes::Bytes;
use toolcrib_staging::{OpenFile, Stat};

use super::database::Database;
use super::tree::Buffer;

#[derive(Clone)]
pub(crate) enum Handle {
    Null,
 Fixed(Bytes),
    Memory(Arc<Buffer>),
    Real(Arc<OpenFile>),
    /// A SQLite file, with the handle that it is read and written through.
    Database(Arc<Database>, Box<Handle>),
}

impl From<OpenFile> for Handle {
    fn from(file: OpenFile) -> Self {
        Self::Real(Arc::new(file))
    }
}

impl Handle {
    pub fn identity(&self) -> Option<(u64, u64)> {
        match self {
            Self::Real(file) => file.identity(),
            Self::Database(_, file) => file.identity(),
            Self::Null | Self::Fixed(_) | Self::Memory(_) => None,
        }
    }

    /// Whether [`Handle::prepare_write`] has to come before the next write.
    pub fn needs_preparing(&self) -> bool {
        matches!(self, Self::Database(database, _) if database.needs_preparing())
    }

    pub async fn prepare_write(&self) -> io::Result<()> {
        if let Self::Database(database, _) = self { database.prepare_write().await } else { Ok(()) }
    }

    /// Waits for the disk, if this is a real file. A staged one is not yet worth that.
    pub fn sync(&self) -> io::Result<()> {
        match self {
            Self::Real(file) => file.as_real().map_or(Ok(()), std::fs::File::sync_all),
            Self::Database(_, file) => file.sync(),
            Self::Null | Self::Fixed(_) | Self::Memory(_) => Ok(()),
        }
    }

    pub fn stat(&self) -> io::Result<Stat> {
        Ok(match self {
            Self::Null => Stat::file(0),
 Self::Fixed(bytes) => Stat::file(bytes.len() as u64),
            Self::Memory(buffer) => buffer.stat(),
            Self::Real(file) => file.stat()?,
            Self::Database(database, file) => database.current(file).stat()?,
        })
    }

    /// Empty at the end of the file.
    pub fn read_at(&self, offset: u64, most: usize) -> io::Result<Bytes> {
        let range = |size: usize| {
            offset.min(size as u64) as usize..offset.saturating_add(most as u64).min(size as u64) as usize
        };
        Ok(match self {
            Self::Null => Bytes::new(),
 Self::Fixed(bytes) => bytes.slice(range(bytes.len())),
            Self::Memory(buffer) => {
                let bytes = buffer.bytes.lock();
                Bytes::copy_from_slice(&bytes[range(bytes.len())])
            }
            Self::Real(file) => file.read_at(offset, most)?.into(),
            Self::Database(database, file) => {
                database.as_guest_reads(offset, database.current(file).read_at(offset, most)?)
            }
        })
    }

    /// With no offset, appends.
    pub fn write_at(&self, offset: Option<u64>, data: &[u8]) -> io::Result<()> {
        match self {
            Self::Null => Ok(()),
 Self::Fixed(_) => Err(ErrorKind::PermissionDenied.into()),
            Self::Memory(buffer) => {
                let mut bytes = buffer.bytes.lock();
                let start = offset.unwrap_or(bytes.len() as u64);
                let size = start.saturating_add(data.len() as u64).max(bytes.len() as u64);
                buffer.resize(&mut bytes, size)?;
                bytes[start as usize..][..data.len()].copy_from_slice(data);
                Ok(())
            }
            Self::Real(file) => file.write_at(offset, data),
            Self::Database(database, file) => database.for_writing(file)?.write_at(offset, data),
        }
    }

    /// With None, to the present. A database's date is left to SQLite.
    pub fn set_modified(&self, time: Option<SystemTime>) -> io::Result<()> {
        match self {
            Self::Memory(buffer) => buffer.set_modified(time),
            Self::Real(file) => file.set_modified(time.unwrap_or_else(SystemTime::now))?,
            Self::Null | Self::Fixed(_) | Self::Database(..) => {}
        }
        Ok(())
    }

    pub fn resize(&self, size: u64) -> io::Result<()> {
        match self {
            Self::Null => Ok(()),
 Self::Fixed(_) => Err(ErrorKind::PermissionDenied.into()),
            Self::Memory(buffer) => buffer.resize(&mut buffer.bytes.lock(), size),
            Self::Real(file) => file.resize(size),
            Self::Database(database, file) => database.for_writing(file)?.resize(size),
        }
    }
}
